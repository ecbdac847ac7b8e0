"""Geodes: a build-order game, after Advent of Code 2022, day 19."""
