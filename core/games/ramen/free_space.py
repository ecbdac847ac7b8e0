"""Where the other shops could still stand, once some are placed."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from core.games.ramen.grid import Grid, grid_of
from core.games.ramen.instance import Ramen, Shape, Step
from core.games.ramen.rules import place


class FreeSpace(NamedTuple):
    """What is left for the unplaced shops.

    A spot counts if it is free and its door reaches the street, even if it would block another door's path.
    """

    fitting: set[int]  # the unplaced shops that have a spot
    usable: int  # how many cells some spot covers
    wasted: int  # how many other cells are free and are not a door cell


def free_space(instance: Ramen, plan: Sequence[Step]) -> FreeSpace:
    grid = grid_of(instance)
    free, doors = grid.lot ^ grid.blocked, 0
    for number, step in enumerate(plan, 1):
        placed = place(instance, step, number)
        free &= ~grid.rectangle(placed.x, placed.y, placed.width, placed.height)
        doors |= grid.cell(*placed.door)
    reachable, floor = grid.flood(grid.ring, free), free & ~doors

    @cache
    def coverable(shape: Shape) -> int:
        cells = corners(grid, shape, floor, reachable)
        for shift in _shifts(grid, shape):
            cells |= cells << shift
        return cells

    fitting, usable = set(), 0
    for shop in set(range(len(instance.shops))) - {step["shop"] for step in plan}:
        for turn in range(instance.rotations):
            if cells := coverable(instance.shops[shop].turned(turn)):
                fitting.add(shop)
                usable |= cells
    return FreeSpace(fitting, usable.bit_count(), (floor & ~usable).bit_count())


def corners(grid: Grid, shape: Shape, floor: int, reachable: int) -> int:
    """The top-left cells at which the shape stands on the floor, and its door on a reachable cell."""
    for shift in _shifts(grid, shape):
        floor &= floor >> shift
    to_door = shape.door_y * grid.stride + shape.door_x
    return floor & (reachable >> to_door if to_door >= 0 else reachable << -to_door)


def _shifts(grid: Grid, shape: Shape) -> list[int]:
    return [*_doublings(shape.width), *(rows * grid.stride for rows in _doublings(shape.height))]


def _doublings(length: int) -> Iterator[int]:
    """The bit shifts that grow one cell into a run of that length. Each shift at most doubles the run."""
    reached = 1
    while reached < length:
        yield (shift := min(reached, length - reached))
        reached += shift
