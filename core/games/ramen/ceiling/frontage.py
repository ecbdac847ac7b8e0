"""An upper bound from how much of the shops a cell of lane can bring within reach.

Call the free cells that are joined to the ring the lanes. There are n of them, in k pieces, and
the shops' area plus n is at most the floor. Put a g × g window at a fixed offset round every lane
cell, and let a shop's *frontage* be its cells in the window round its own door. Frontages and lanes
are disjoint and lie in the windows. A piece's first window, at the ring, holds at most some R cells
of the lot, and each further cell of the piece brings at most g more. So:

1. **Wide windows.** First windows all lie in a band along the ring, which gives
   frontage + n ≤ min(band, R k) + g (n − k) ≤ band (1 − g / R) + g n.
   The middle of a large lot can only be served by lanes in proportion to its area.
2. **The centred 3 × 3 window.** A piece of m cells has frontage at most 2m + 3, which is at most 3m from
   m = 3 on. If no shop is one cell wide, smaller pieces obey 3m too. A lone ring cell cannot be
   enclosed: the shop behind it overhangs a ring cell that then nothing can cover. A piece of two cells
   exceeds 6 only with three doors, and then one of the shops has a front of exactly two cells; such
   shops are let off one cell. Pieces beside a blocked cell escape these arguments and get an allowance.

Each reads frontage ≤ allowance + rate × n, and putting floor − area for n makes it a knapsack.
A third knapsack holds the shops to the cells that any of them can still cover.
"""

from typing import NamedTuple

import numpy as np

from core.contract.game import Plan
from core.games.ramen.grid import grid_of
from core.games.ramen.instance import Ramen
from core.games.ramen.prospects import prospects

WINDOW_SIZES = range(3, 13)
TYPICAL_COVER = 0.95  # of the floor; it only guides the choice of a window


class _Demand(NamedTuple):
    """The placed shops' frontage is at most allowance + rate × the lane cells."""

    frontage: np.ndarray  # by shop
    allowance: int
    rate: int


class _Knapsack(NamedTuple):
    loads: np.ndarray
    worths: np.ndarray
    capacity: int

    def estimate(self) -> float:
        """The most worth if a shop may be cut."""
        order = np.argsort(self.loads / self.worths)
        return float(np.interp(self.capacity, self.loads[order].cumsum(), self.worths[order].cumsum()))

    def most(self) -> int:
        if self.loads.sum() <= self.capacity:
            return int(self.worths.sum())
        most = np.zeros(self.capacity + 1, np.int64)  # by load
        for load, worth in zip(self.loads.tolist(), self.worths.tolist(), strict=True):
            np.maximum(most[load:], most[:-load] + worth, out=most[load:])
        return int(most[-1])


def frontage_ceiling(instance: Ramen, keep: Plan) -> int:
    left = prospects(instance, keep)
    score = sum(instance.shops[step["shop"]].worth for step in keep)
    if not left.fitting:
        return score
    shops = [instance.shops[index] for index in (*(step["shop"] for step in keep), *left.fitting)]
    shapes = np.array([[shop.turned(turn) for turn in range(instance.rotations)] for shop in shops], np.int16)
    area, worth = np.array([(shop.area, shop.worth) for shop in shops]).T
    grid = grid_of(instance)
    floor = (grid.lot ^ grid.blocked).bit_count()
    share = min(1.0, TYPICAL_COVER * floor / area.sum())
    kept, rest = slice(len(keep)), slice(len(keep), None)

    def knapsack_of(demand: _Demand) -> _Knapsack:
        load = demand.rate * area + demand.frontage
        return _Knapsack(load[rest], worth[rest], demand.allowance + demand.rate * floor - load[kept].sum())

    wide = (knapsack_of(_wide_demand(instance, shapes, size, share)) for size in WINDOW_SIZES)
    knapsacks = (
        min(wide, key=_Knapsack.estimate),
        knapsack_of(_close_demand(instance, shapes)),
        _Knapsack(area[rest], worth[rest], left.usable),
    )
    return score + min(knapsack.most() for knapsack in knapsacks)


def _frontages(shapes: np.ndarray, size: int) -> np.ndarray:
    """By the window's reach to the left, its reach upwards, and shop: the least over the shop's turns."""
    width, height, door_x, door_y = shapes.T
    back = np.arange(size, dtype=np.int16)[:, None, None]
    across = np.minimum(width, door_x - back + size) - np.maximum(door_x - back, 0)
    down = np.minimum(height, door_y - back + size) - np.maximum(door_y - back, 0)
    return (across[:, None] * down[None, :]).min(axis=2)


def _wide_demand(instance: Ramen, shapes: np.ndarray, size: int, share: float) -> _Demand:
    """With the window at the offset that asks for most lane cells, if that share of the shops is placed."""
    frontages = _frontages(shapes, size)
    middle = max(instance.width - 1 - size, 0) * max(instance.height - 1 - size, 0)
    band = instance.width * instance.height - middle
    reach = np.maximum(np.arange(size), np.arange(size)[::-1])
    reach = np.maximum.outer(reach, reach)  # R is size × (reach + 1)
    allowances = band * reach // (reach + 1)
    best = np.unravel_index((share * frontages.sum(axis=2) - allowances).argmax(), allowances.shape)
    return _Demand(frontages[best], int(allowances[best]), size - 1)


def _close_demand(instance: Ramen, shapes: np.ndarray) -> _Demand:
    frontage = _frontages(shapes, 3)[1, 1]
    width, height, _door_x, door_y = shapes[:, 0].T
    if min(width.min(), height.min()) == 1:
        return _Demand(frontage, 0, 5)
    front = np.where((door_y == -1) | (door_y == height), width, height)
    grid = grid_of(instance)
    beside_blocked = grid.around(grid.blocked) & grid.lot & ~grid.blocked
    # A piece of one cell may exceed 3m by 2, and a piece of two cells by 1.
    allowance = sum((beside_blocked & cells).bit_count() for cells in (grid.ring, grid.around(grid.ring)))
    return _Demand(frontage - (front == 2), allowance, 3)
