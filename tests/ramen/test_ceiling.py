import random
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.games import instance_from
from core.games.ramen.ceiling import ceiling
from core.games.ramen.game import GAME
from core.games.ramen.instance import Ramen, Shop
from tests.ramen import checker
from tests.ramen.extremes import EXTREMES
from tests.ramen.oracle import best_score
from tests.ramen.strategies import positions
from tests.reference import cases


def snug_hall(chance):
    """A lot tiled almost to the last cell, with shops where tiles touch the street and walls elsewhere."""
    bare = Ramen(width=chance.randint(2, 12), height=chance.randint(2, 12), rotations=1, shops=())
    least, most, gaps = chance.choice([1, 2, 2, 2]), chance.randint(2, 6), chance.choice([0, 0.1, 0.3])
    free, tiles = checker.floor(bare), []
    for x, y in sorted(free):
        for width, height in product(
            (chance.randint(least, most), least), (chance.randint(least, most), least)
        ):
            cells = {(x + across, y + down) for across in range(width) for down in range(height)}
            if cells <= free and chance.random() >= gaps:
                free -= cells
                tiles.append((x, y, width, height, cells))
    street = checker.distances(bare, free).keys()
    shops, plan, blocked = [], [], free - street
    for x, y, width, height, cells in tiles:
        if doors := sorted(set().union(*map(checker.neighbours, cells)) & street):
            door_x, door_y = chance.choice(doors)
            plan.append({"shop": len(shops), "x": x, "y": y, "turn": 0})
            shops.append(Shop(width=width, height=height, door=(door_x - x, door_y - y)))
        else:
            blocked |= cells
    return Ramen(
        width=bare.width, height=bare.height, rotations=1, blocked=sorted(blocked), shops=shops
    ), plan


@given(positions())
def test_both_bounds_admit_the_brute_force_best(position):
    instance, keep = position
    assert best_score(instance, keep) <= min(ceiling(instance, keep), GAME.bound(instance))


@given(st.integers())
def test_the_ceiling_admits_halls_with_hardly_a_cell_to_spare(seed):
    chance = random.Random(seed)
    for _ in range(5):
        instance, plan = snug_hall(chance)
        assert ceiling(instance, plan[: chance.randrange(3)]) == GAME.referee(instance, plan).score


@pytest.mark.parametrize("case", cases("ramen"), ids=lambda case: case["name"])
def test_reference_cases(case):
    instance, plan = instance_from(case["instance"]), case["plan"]
    assert all(ceiling(instance, plan[:kept]) >= case["best"] for kept in (0, 1, len(plan) // 2, len(plan)))
    if "bound" in case:
        assert ceiling(instance) < min(case["bound"], 1.06 * case["best"])


@pytest.mark.parametrize("name", EXTREMES)
def test_extremes(name):
    assert 0 <= ceiling(EXTREMES[name]) <= GAME.bound(EXTREMES[name])
