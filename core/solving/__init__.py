"""Solving and reviewing any game, and the queue that all solving shares."""
