"""For the tests that check each sentence of a review."""

import re

from core.contract.errors import IllegalStep
from core.games import game_of
from core.play import advice
from core.play.solver_jobs import prospects
from core.solving.causes import diagnose
from core.solving.solve import solve


def causes_of(instance, plan):
    """By name, and checked to add up to the gap."""
    best, score = solve(instance, near=plan), game_of(instance).referee(instance, plan).score
    found = diagnose(instance, plan, best)
    assert found.proven and all(cause.amount >= 0 for cause in found.causes)
    gap = best.score - (solve(instance, plan).score if score is None else score)
    assert sum(cause.amount for cause in found.causes) == gap
    return {cause.name: cause for cause in found.causes}, best


def hint_for(instance, plan):
    return advice.hint(instance, plan, prospects(instance, plan, lambda so_far: True))


def is_legal(instance, plan):
    try:
        game_of(instance).referee(instance, plan)
    except IllegalStep:
        return False
    return True


def read(pattern, text):
    """The parts of a sentence, with numbers as numbers, or None if the text does not have it."""
    found = re.search(pattern, text)
    return found and [int(part) if part and part.isdigit() else part for part in found.groups() or [""]]
