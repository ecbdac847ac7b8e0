"""The class page: the ways in, and the views of the host, the projector and a player."""
