"""The editor of custom puzzles."""
