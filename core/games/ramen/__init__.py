"""Ramen: lay out shops in a hall so that every door has a path to the street."""
