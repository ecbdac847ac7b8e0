"""Where the other shops could still stand, once some are placed."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from core.games.ramen.grid import grid_of
from core.games.ramen.instance import Ramen, Shape, Step
from core.games.ramen.rules import place


class Prospects(NamedTuple):
    """A spot counts if it is free and its door reaches the street, even where it would wall a door in."""

    fitting: set[int]  # the unplaced shops that have a spot
    usable: int  # how many cells some spot covers
    wasted: int  # how many other cells are free and no door


def prospects(instance: Ramen, plan: Sequence[Step]) -> Prospects:
    grid = grid_of(instance)
    free, doors = grid.lot ^ grid.blocked, 0
    for number, step in enumerate(plan, 1):
        placed = place(instance, step, number)
        free &= ~grid.rectangle(placed.x, placed.y, placed.width, placed.height)
        doors |= grid.cell(*placed.door)
    street, floor = grid.flood(grid.ring, free), free & ~doors

    @cache
    def coverable(shape: Shape) -> int:
        shifts = [*_doublings(shape.width), *(rows * grid.stride for rows in _doublings(shape.height))]
        to_door = shape.door_y * grid.stride + shape.door_x
        cells = floor
        for shift in shifts:
            cells &= cells >> shift
        cells &= street >> to_door if to_door >= 0 else street << -to_door
        for shift in shifts:
            cells |= cells << shift
        return cells

    fitting, usable = set(), 0
    for shop in set(range(len(instance.shops))) - {step["shop"] for step in plan}:
        for turn in range(instance.rotations):
            if cells := coverable(instance.shops[shop].turned(turn)):
                fitting.add(shop)
                usable |= cells
    return Prospects(fitting, usable.bit_count(), (floor & ~usable).bit_count())


def _doublings(length: int) -> Iterator[int]:
    """The shifts that stretch one cell into a run of that length."""
    reached = 1
    while reached < length:
        yield (shift := min(reached, length - reached))
        reached += shift
