import random
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.games import instance_from
from core.games.ramen.ceiling import ceilings
from core.games.ramen.ceiling.outline import laws_of
from core.games.ramen.ceiling.walks import BORDER, LANE, SHOP, STRIDES
from core.games.ramen.game import GAME
from core.games.ramen.instance import Ramen, Shop
from core.games.ramen.presets import large_hall, random_hall
from core.solving.solve import Budget, solve
from tests.ramen import checker
from tests.ramen.extremes import EXTREMES
from tests.ramen.oracle import best_score
from tests.ramen.strategies import positions
from tests.reference import cases


def ceiling(instance, keep=()):
    return min(ceilings(instance, keep))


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


def strides_round(cells, lot, lanes):
    (left, top), (right, bottom) = min(cells), max(cells)
    across, down = range(left, right + 1), range(top, bottom + 1)
    sides = (
        [(x, top - 1) for x in across],
        [(right + 1, y) for y in down],
        [(x, bottom + 1) for x in reversed(across)],
        [(left - 1, y) for y in reversed(down)],
    )
    edges = [
        (side, int(place == 0), LANE if cell in lanes else SHOP if cell in lot else BORDER)
        for side, beside in enumerate(sides)
        for place, cell in enumerate(beside)
    ]
    return [(side, first, edges[index - 1][2], facing) for index, (side, first, facing) in enumerate(edges)]


@given(st.integers())
def test_real_layouts_obey_every_law_of_the_outline(seed):
    chance = random.Random(seed)
    for _ in range(5):
        instance, plan = snug_hall(chance)
        lot = set(product(range(instance.width), range(instance.height)))
        kept = plan if chance.random() < 0.5 else chance.sample(plan, chance.randint(0, len(plan)))
        shops = [checker.cells_and_door(instance, step)[0] for step in kept]
        lanes, counts = checker.distances(instance, lot.difference(*shops)), np.zeros(STRIDES)
        for cells in shops:
            for stride in strides_round(cells, lot, lanes):
                counts[stride] += 1
        laws = laws_of(instance.width, instance.height)
        used = sum(map(len, shops)) * laws.per_cell + counts.ravel() @ laws.per_stride
        assert all(used <= laws.limits + 1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_the_outline_is_tight_where_shops_cannot_turn(seed):
    hall = random_hall(seed, large_hall(30)._replace(pillared=0, valued=0))
    instance = instance_from(hall.to_json() | {"rotations": 1})
    frontage, *_, outline = ceilings(instance)
    assert solve(instance, budget=Budget(iterations=60)).score <= outline < 0.98 * frontage


@pytest.mark.parametrize("case", cases("ramen"), ids=lambda case: case["name"])
def test_reference_cases(case):
    instance, plan = instance_from(case["instance"]), case["plan"]
    assert all(ceiling(instance, plan[:kept]) >= case["best"] for kept in (0, 1, len(plan) // 2, len(plan)))
    if "bound" in case:
        assert ceiling(instance) < min(case["bound"], 1.06 * case["best"])


@pytest.mark.parametrize("name", EXTREMES)
def test_extremes(name):
    assert 0 <= ceiling(EXTREMES[name]) <= GAME.bound(EXTREMES[name])
