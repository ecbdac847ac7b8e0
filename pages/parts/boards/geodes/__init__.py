"""The geodes board."""
