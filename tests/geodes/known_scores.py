"""Every blueprint within the puzzle's ranges, with its best scores."""

import csv

from core.games.geodes.instance import Blueprint
from tests.reference import CASES


def best_scores(minutes):
    """By blueprint, at 24 or 32 minutes."""
    with (CASES / "geodes-all.csv").open(newline="") as file:
        return {
            Blueprint(*(int(row[cost]) for cost in Blueprint._fields)): int(row[f"best_{minutes}"])
            for row in csv.DictReader(file)
        }
