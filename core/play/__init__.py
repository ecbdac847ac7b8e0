"""One person's games: attempts, the moves made on them, and help from the solver."""
