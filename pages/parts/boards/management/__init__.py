"""The management board."""
