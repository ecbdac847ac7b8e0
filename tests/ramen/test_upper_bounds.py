import random
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.contract.search import Progress, Request
from core.games import instance_from
from core.games.ramen.game import GAME
from core.games.ramen.instance import Ramen, Shop
from core.games.ramen.presets import large_hall, random_hall
from core.games.ramen.rebuild import improve
from core.games.ramen.upper_bounds import upper_bounds
from core.games.ramen.upper_bounds.labelling import BORDER, PATH, SHOP, TRANSITIONS
from core.games.ramen.upper_bounds.outline import laws_of
from core.solving.solve import Budget, solve
from tests.ramen import checker
from tests.ramen.extremes import EXTREMES
from tests.ramen.oracle import best_score
from tests.ramen.strategies import positions
from tests.reference import cases


def lowest_bound(instance, keep=()):
    return min(upper_bounds(instance, keep))


def tight_hall(rng):
    """An almost full lot and its plan. Rectangles beside a path become shops, and the others are blocked."""
    bare = Ramen(width=rng.randint(2, 12), height=rng.randint(2, 12), rotations=1, shops=())
    least, most, gaps = rng.choice([1, 2, 2, 2]), rng.randint(2, 6), rng.choice([0, 0.1, 0.3])
    free, tiles = checker.floor(bare), []
    for x, y in sorted(free):
        for width, height in product((rng.randint(least, most), least), (rng.randint(least, most), least)):
            cells = {(x + across, y + down) for across in range(width) for down in range(height)}
            if cells <= free and rng.random() >= gaps:
                free -= cells
                tiles.append((x, y, width, height, cells))
    street = checker.distances(bare, free).keys()
    shops, plan, blocked = [], [], free - street
    for x, y, width, height, cells in tiles:
        if doors := sorted(set().union(*map(checker.neighbours, cells)) & street):
            door_x, door_y = rng.choice(doors)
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
    assert best_score(instance, keep) <= min(lowest_bound(instance, keep), GAME.bound(instance))


@given(st.integers())
def test_the_bound_is_exact_on_almost_full_halls(seed):
    rng = random.Random(seed)
    for _ in range(5):
        instance, plan = tight_hall(rng)
        assert lowest_bound(instance, plan[: rng.randrange(3)]) == GAME.referee(instance, plan).score


def transitions_around(cells, lot, paths):
    (left, top), (right, bottom) = min(cells), max(cells)
    across, down = range(left, right + 1), range(top, bottom + 1)
    sides = (
        [(x, top - 1) for x in across],
        [(right + 1, y) for y in down],
        [(x, bottom + 1) for x in reversed(across)],
        [(left - 1, y) for y in reversed(down)],
    )
    edges = [
        (side, int(place == 0), PATH if cell in paths else SHOP if cell in lot else BORDER)
        for side, beside in enumerate(sides)
        for place, cell in enumerate(beside)
    ]
    return [(side, first, edges[index - 1][2], label) for index, (side, first, label) in enumerate(edges)]


@given(st.integers())
def test_real_layouts_obey_every_law_of_the_outline(seed):
    rng = random.Random(seed)
    for _ in range(5):
        instance, plan = tight_hall(rng)
        lot = set(product(range(instance.width), range(instance.height)))
        kept = plan if rng.random() < 0.5 else rng.sample(plan, rng.randint(0, len(plan)))
        shops = [checker.cells_and_door(instance, step)[0] for step in kept]
        paths, counts = checker.distances(instance, lot.difference(*shops)), np.zeros(TRANSITIONS)
        for cells in shops:
            for transition in transitions_around(cells, lot, paths):
                counts[transition] += 1
        laws = laws_of(instance.width, instance.height)
        used = sum(map(len, shops)) * laws.per_cell + counts.ravel() @ laws.per_transition
        assert all(used <= laws.limits + 1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_the_outline_is_tight_where_shops_cannot_turn(seed):
    hall = random_hall(seed, large_hall(30)._replace(pillared=0, valued=0))
    instance = instance_from(hall.to_json() | {"rotations": 1})
    frontage, *_, outline = upper_bounds(instance)
    assert solve(instance, budget=Budget(iterations=60)).score <= outline < 0.98 * frontage


@pytest.mark.parametrize("case", cases("ramen"), ids=lambda case: case["name"])
def test_reference_cases(case):
    instance, plan = instance_from(case["instance"]), case["plan"]
    assert all(
        lowest_bound(instance, plan[:kept]) >= case["best"] for kept in (0, 1, len(plan) // 2, len(plan))
    )
    if "bound" in case:
        assert lowest_bound(instance) < min(case["bound"], 1.06 * case["best"])


@pytest.mark.parametrize("name", EXTREMES)
def test_the_bound_of_an_extreme_lot_admits_a_legal_layout(name):
    instance = EXTREMES[name]
    # The heuristic's first slice runs before any bound is computed, so the bound cannot have shaped it.
    plan = next(improve(Request(instance)), Progress()).plan or []
    assert bool(plan) == (name not in ("no shops", "one cell", "all blocked"))
    assert GAME.referee(instance, plan).score <= lowest_bound(instance) <= GAME.bound(instance)
