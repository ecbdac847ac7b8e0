"""The class page: its door, and the views of the host, the projector and a player."""
