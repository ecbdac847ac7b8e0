"""The built-in puzzles, and random halls dealt from a seed."""

import random
import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from core.contract.game import Preset
from core.games.ramen.instance import Cell, Ramen, Shop
from core.i18n import N_
from core.i18n.names import SHOPS

CROWDING = (0.9, 1.3)  # the range of the shops' total area divided by the lot's area
BOTTOM_DOORS = 0.75  # the chance that a door is put on the bottom side; otherwise any side is drawn
PRICE_PER_CELL = (6, 14)
PILLARS = 3
LARGE_CROWDING = 1.08  # the expected crowding of a large hall, near the middle of CROWDING
LARGE_ASPECT = 1.15  # a large hall's width over its height


class Recipe(NamedTuple):
    """The ranges, with both ends included, of a random hall. They must allow shops that meet CROWDING."""

    shops: tuple[int, int] = (12, 12)
    width: tuple[int, int] = (12, 16)
    height: tuple[int, int] = (10, 13)
    largest: tuple[int, int] = (6, 5)  # a shop's width and height; the least is 2 × 2
    valued: float = 0.25  # the chance that shops have values
    pillared: float = 0.25  # the chance of blocked cells


HALL = Recipe()
BIG_HALL = Recipe(shops=(14, 16), width=(15, 20), height=(12, 16))


def large_hall(shops: int) -> Recipe:
    """For 20 to 200 shops, on a lot about as large as they are together."""
    largest = (6, 5) if shops < 40 else (7, 6)
    cells = shops * (2 + largest[0]) * (2 + largest[1]) / 4 / LARGE_CROWDING
    width, height = min(round((cells * LARGE_ASPECT) ** 0.5), 63), round((cells / LARGE_ASPECT) ** 0.5)
    return Recipe((shops, shops), (width - 1, width + 1), (height - 1, height + 1), largest)


def random_hall(seed: int, recipe: Recipe = HALL) -> Ramen:
    rng = random.Random(seed)
    count, width, height = (rng.randint(*ends) for ends in (recipe.shops, recipe.width, recipe.height))
    valued, pillared = rng.random() < recipe.valued, rng.random() < recipe.pillared
    shops: list[Shop] = []
    while not CROWDING[0] <= sum(shop.area for shop in shops) / (width * height) <= CROWDING[1]:
        shops = [_random_shop(rng, index, recipe.largest, valued) for index in range(count)]
    pillars = sorted(rng.sample(range(width * height), PILLARS)) if pillared else []
    return Ramen(
        width=width,
        height=height,
        rotations=rng.choice((1, 2, 4)),
        blocked=tuple(divmod(cell, height) for cell in pillars),
        shops=tuple(shops),
    )


def _random_shop(rng: random.Random, index: int, largest: tuple[int, int], valued: bool) -> Shop:
    width, height = rng.randint(2, largest[0]), rng.randint(2, largest[1])
    x, y = rng.randrange(width), rng.randrange(height)
    doors = ((x, height), (x, -1), (-1, y), (width, y))
    door = doors[0] if rng.random() < BOTTOM_DOORS else rng.choice(doors)
    value = round(width * height * rng.uniform(*PRICE_PER_CELL)) if valued else None
    return Shop(name=_shop_name(index), width=width, height=height, door=door, value=value)


def _shop_name(index: int) -> str:
    lap, dish = divmod(index, len(SHOPS))
    return f"{SHOPS[dish]} {lap + 1}" if lap else SHOPS[dish]


def _written(width: int, height: int, rotations: int, shops: str, blocked: Sequence[Cell] = ()) -> Ramen:
    """A puzzle whose shops are each written WIDTHxHEIGHT@DOOR_X,DOOR_Y and perhaps =VALUE."""
    parsed = []
    for index, word in enumerate(shops.split()):
        across, down, x, y, *value = map(int, re.split("[x@,=]", word))
        parsed.append(
            Shop(name=_shop_name(index), width=across, height=down, door=(x, y), value=sum(value) or None)
        )
    return Ramen(width=width, height=height, rotations=rotations, blocked=tuple(blocked), shops=tuple(parsed))


PRESETS: dict[str, Preset[Ramen]] = {
    "first-shops": Preset(
        N_("Three shops, three doors"), 1, partial(_written, 5, 4, 2, "3x2@1,2 3x2@0,2 4x2@1,2")
    ),
    "courtyard": Preset(
        N_("The sealed courtyard"), 1, partial(_written, 6, 5, 2, "2x2@1,2 2x3@0,3 4x2@0,2 2x3@1,3")
    ),
    "pillar": Preset(
        N_("Around the pillar"),
        1,
        partial(_written, 6, 6, 4, "4x2@1,2 4x2@3,2 4x3@1,3 4x2@3,2", blocked=[(3, 2)]),
    ),
    "tight-corner": Preset(
        N_("Corners are not enough"), 2, partial(_written, 5, 6, 2, "3x3@2,3 3x2@0,2 3x2@1,2")
    ),
    "alley": Preset(
        N_("Noodle alley"),
        2,
        partial(_written, 7, 7, 4, "3x3@1,3 3x4@1,4 3x4@2,4 2x2@0,2 3x3@2,3 2x4@0,4"),
        partial(
            random_hall, recipe=Recipe(shops=(6, 6), width=(7, 8), height=(6, 7), largest=(4, 4), valued=0)
        ),
    ),
    "food-court": Preset(
        N_("Food court"),
        3,
        partial(_written, 9, 8, 2, "5x4@1,4 3x4@1,4 2x4@0,4 3x4@1,4 2x4@1,4 2x4@0,4 3x3@-1,0"),
        partial(
            random_hall, recipe=Recipe(shops=(7, 8), width=(9, 10), height=(7, 8), largest=(5, 4), valued=0)
        ),
    ),
    "night-market": Preset(
        N_("Night market: every shop has its price"),
        3,
        partial(
            _written,
            11,
            10,
            2,
            "3x3@1,3=99 4x2@0,2=71 2x5@0,5=67 5x4@0,4=231 3x4@-1,2=113 5x5@4,5=329 5x4@3,4=252 "
            "4x2@4,1=79 5x2@0,2=79 2x5@2,4=64",
        ),
        partial(random_hall, recipe=Recipe(shops=(9, 10), width=(10, 12), height=(9, 10), valued=1)),
    ),
    "hall": Preset(
        N_("The great hall"),
        4,
        partial(
            _written,
            14,
            12,
            2,
            "3x5@1,5 6x4@4,4 2x5@0,-1 2x4@1,4 5x5@5,0 2x3@2,0 6x2@1,2 2x5@1,5 4x3@0,3 6x5@3,5 "
            "2x3@1,3 4x3@0,3",
        ),
        random_hall,
    ),
    "old-station": Preset(
        N_("Old station: prices and pillars"),
        4,
        partial(
            _written,
            15,
            13,
            4,
            "3x3@0,3=118 2x4@1,4=67 5x4@1,4=210 5x4@1,4=201 5x4@5,0=267 6x5@3,5=305 4x3@0,3=128 "
            "5x5@0,5=309 4x3@1,3=139 3x2@2,2=58 4x5@1,5=277 6x4@1,4=203",
            blocked=[(1, 2), (1, 11), (6, 4)],
        ),
        partial(random_hall, recipe=Recipe(valued=1, pillared=1)),
    ),
    "stadium": Preset(
        N_("Ramen stadium"),
        5,
        partial(
            _written,
            22,
            20,
            4,
            "5x2@0,2 4x3@3,3 2x5@1,5 6x4@2,4 4x3@2,3 6x5@4,5 5x4@2,4 4x2@2,2 6x4@-1,1 2x2@0,2 "
            "4x4@3,4 5x4@4,4 6x4@5,4 6x4@0,4 4x4@0,4 6x5@2,5 3x4@1,4 4x3@2,3 6x2@3,2 5x3@3,3 "
            "6x5@0,5 4x4@0,4 5x2@0,2 6x3@4,3 4x5@2,5 5x3@4,3 4x2@-1,1 6x2@1,2 3x2@2,2 4x3@0,3",
            blocked=[(6, 7), (11, 17), (14, 19), (16, 4), (17, 5), (17, 7)],
        ),
        partial(random_hall, recipe=Recipe(shops=(30, 30), width=(21, 23), height=(19, 21))),
    ),
}
