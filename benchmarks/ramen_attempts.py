"""Ramen layouts such as a person might make, for the suites that time a review."""

import random
from itertools import product

from core.games.ramen.game import GAME
from core.games.ramen.instance import Ramen, Step
from core.games.ramen.rules import is_legal

SHORT_OF_PAR = (0.10, 0.25)  # the share of par that a plausible attempt loses


def plausible_attempt(hall: Ramen, par: int, rng: random.Random) -> list[Step]:
    """Pack shops towards one corner, roughly largest first. Repeat until the loss is in SHORT_OF_PAR."""
    while True:
        plan: list[Step] = []
        across, down = rng.choice((-1, 1)), rng.choice((-1, 1))
        cells = list(product(range(hall.height)[::down], range(hall.width)[::across]))
        order = sorted(range(len(hall.shops)), key=lambda shop: -hall.shops[shop].area * rng.uniform(0.3, 1))
        for shop in order:
            turn = rng.randrange(hall.rotations)
            steps = (Step(shop=shop, x=x, y=y, turn=turn) for y, x in cells)
            if step := next((step for step in steps if is_legal(hall, [*plan, step])), None):
                plan.append(step)
        if SHORT_OF_PAR[0] <= 1 - (GAME.referee(hall, plan).score or 0) / par <= SHORT_OF_PAR[1]:
            return plan
