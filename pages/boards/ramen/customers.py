"""The routes that customers walk. They follow the survey's paths, and the style sheet moves them."""

from collections.abc import Sequence
from itertools import pairwise
from math import dist
from typing import NamedTuple

from core.games.ramen.instance import Ramen
from core.games.ramen.rules import Placed

MOST_WALKING = 8  # so that a slow phone keeps up; with more shops than this, each visits several in turn
MOST_STOPPED = 4
LEAST_SPEED = 1.3  # cells a second
CROSSING_SECONDS = 14  # in a large hall they hurry, and would cross it in this time
CELL = 40  # units of the drawing

Point = tuple[float, float]  # in cells; a whole number is the middle of one


class Customer(NamedTuple):
    route: str  # an SVG path, with one part for each shop
    seconds: float
    rest: int  # how far along the route to stand, in units, when nothing may move


class Crowd(NamedTuple):
    walking: list[Customer | None]  # a shop keeps its place in this list, so other moves do not disturb it
    stopped: list[Customer]  # as near as they can get to a door that has no path


def crowd(instance: Ramen, layout: Sequence[Placed]) -> Crowd:
    walks: list[list[list[Point]]] = [[] for _customer in range(MOST_WALKING)]
    for placed in layout:
        if placed.path:
            walks[placed.shop % MOST_WALKING].append(_from_street(instance, placed.path) + _indoors(placed))
    approaches = [placed.fault.approach for placed in layout if placed.fault and placed.fault.approach]
    return Crowd(
        [_customer(instance, visits) if visits else None for visits in walks],
        [_customer(instance, [_from_street(instance, path)]) for path in approaches[-MOST_STOPPED:]],
    )


def _from_street(instance: Ramen, path: Sequence[Point]) -> list[Point]:
    """A path to the lot's edge, reversed. It starts beyond the street, outside the picture."""
    x, y = path[-1]
    beyond = 2 + max(instance.width, instance.height) // 16
    if x in (0, instance.width - 1):
        start = (x + beyond if x else -beyond, y)
    else:
        start = (x, y + beyond if y else -beyond)
    return [start, *reversed(path)]


def _indoors(placed: Placed) -> list[Point]:
    """Through the door, and on to the middle of the shop, under its roof."""
    right, bottom = placed.x + placed.width - 1, placed.y + placed.height - 1
    x, y = placed.door
    inside = min(max(x, placed.x), right), min(max(y, placed.y), bottom)
    return [inside, ((placed.x + right) / 2, (placed.y + bottom) / 2)]


def _customer(instance: Ramen, walks: Sequence[Sequence[Point]]) -> Customer:
    speed = max(LEAST_SPEED, max(instance.width, instance.height) / CROSSING_SECONDS)
    route = "".join(
        "M" + " ".join(f"{(x + 0.5) * CELL:g},{(y + 0.5) * CELL:g}" for x, y in walk) for walk in walks
    )
    before_door = _length(walks[0][:-2]) - 0.5
    return Customer(route, round(sum(map(_length, walks)) / speed, 1), round(before_door * CELL))


def _length(points: Sequence[Point]) -> float:
    return sum(dist(start, end) for start, end in pairwise(points))
