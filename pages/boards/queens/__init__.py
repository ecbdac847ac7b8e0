"""The queens board."""
