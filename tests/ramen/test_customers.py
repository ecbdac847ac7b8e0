"""The customers that a board draws walk the survey's paths, over free cells only."""

import random
import re
from itertools import pairwise

import pytest

from core.games.ramen.game import GAME
from core.games.ramen.instance import Ramen
from core.games.ramen.presets import large_hall, random_hall
from core.games.ramen.rules import is_legal, survey
from pages.boards import BOARDS
from pages.boards.contract import Scene
from pages.boards.ramen.customers import MOST_STOPPED, MOST_WALKING

HALLS = {name: GAME.new(name) for name in GAME.presets} | {
    "largest": Ramen.model_validate(random_hall(1, large_hall(200)).to_json() | {"width": 64, "height": 64})
}


def scattered(hall, legal):
    rng, plan = random.Random(0), []
    for shop in range(len(hall.shops)):
        for _try in range(40):
            step = {"shop": shop, "x": rng.randrange(hall.width), "y": rng.randrange(hall.height)}
            step["turn"] = rng.randrange(hall.rotations)
            if not legal or is_legal(hall, [*plan, step]):
                plan.append(step)
                break
    return plan


def routes(hall, plan, kind):
    """For each customer in the board's HTML, its walks as lists of cells."""
    html = BOARDS["ramen"].play(Scene(hall, plan))
    found = re.findall(rf'class="{kind}"[^>]*offset-path: path\(\'(.*?)\'\)', html)
    return [
        [
            [tuple(float(unit) / 40 - 0.5 for unit in point.split(",")) for point in walk.split()]
            for walk in route.split("M")[1:]
        ]
        for route in found
    ]


def cells_of(placed):
    return {(placed.x + x, placed.y + y) for x in range(placed.width) for y in range(placed.height)}


def check_walkable(hall, layout, street, cells):
    assert not hall.holds(*street) and (street[0] == cells[0][0] or street[1] == cells[0][1])
    assert all(abs(x - u) + abs(y - v) == 1 for (x, y), (u, v) in pairwise(cells))
    assert set(hall.blocked).union(*map(cells_of, layout)).isdisjoint(cells)


@pytest.mark.parametrize("hall", HALLS.values(), ids=HALLS)
def test_a_few_customers_visit_every_open_door_by_its_path(hall):
    plan = scattered(hall, legal=True)
    layout, customers = survey(hall, plan), routes(hall, plan, "customer")
    walks = [walk for customer in customers for walk in customer]
    assert 0 < len(customers) <= MOST_WALKING and len(walks) == len(plan)
    for placed in layout:
        [(street, *cells, _inside, _middle)] = [walk for walk in walks if walk[-2] in cells_of(placed)]
        assert cells[::-1] == placed.path
        check_walkable(hall, layout, street, cells)
    assert routes(hall, plan, "customer stopped") == []


@pytest.mark.parametrize("hall", HALLS.values(), ids=HALLS)
def test_nobody_walks_through_a_shop_in_a_draft(hall):
    plan = scattered(hall, legal=False)
    layout, stopped = survey(hall, plan), routes(hall, plan, "customer stopped")
    assert len(stopped) <= MOST_STOPPED
    for [(street, *cells)] in stopped:
        check_walkable(hall, layout, street, cells)
    assert sum(map(len, routes(hall, plan, "customer"))) == sum(not placed.fault for placed in layout)


def test_a_customer_stops_as_near_as_possible_to_a_walled_in_door():
    # The door opens on (2, 2). Blocked cells shut it in, and are two deep on every side but the right.
    walls = [(1, 2), (0, 2), (3, 2), (1, 3), (2, 3), (3, 3), (2, 4)]
    shop = {"width": 3, "height": 2, "door": (1, 2)}
    hall = Ramen.model_validate({"width": 6, "height": 6, "rotations": 1, "blocked": walls, "shops": [shop]})
    plan = [{"shop": 0, "x": 1, "y": 0, "turn": 0}]
    assert routes(hall, plan, "customer") == []
    assert routes(hall, plan, "customer stopped") == [[[(7, 2), (5, 2), (4, 2)]]]
