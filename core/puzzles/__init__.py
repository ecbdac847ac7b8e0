"""Puzzles as people pass them on: by preset or seed, as a file, or as a link."""
