"""What is saved, and how: SQLite in the user's data folder, or PostgreSQL by URL."""
