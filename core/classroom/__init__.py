"""Rooms, rounds and tables. All state is in the database, so any server can answer for any room."""
