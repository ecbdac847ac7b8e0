"""What a server needs to know about its network and its callers."""
