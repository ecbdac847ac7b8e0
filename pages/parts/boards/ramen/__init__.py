"""The ramen board."""
