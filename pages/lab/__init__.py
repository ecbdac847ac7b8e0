"""The solver lab: watch a textbook method work, and race it."""
