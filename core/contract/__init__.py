"""What a game, a solver and an instance are, and the errors that a user can meet."""
