"""An upper bound from the fact that one cell of path can serve only a limited amount of shop.

The *paths* are the free cells that are connected to the outer ring. Say that there are n path cells, in k
connected components. The shops' area plus n is at most the area of the floor.

Put a g × g window around every path cell, always at the same offset. A shop's *frontage* is the number of its
cells that are in the window around its own door cell. All frontage cells and path cells are different
cells, and all lie in some window. So we can limit them by counting the cells that the windows cover.

1. **Wide windows.** Each component starts at the ring, where its first window covers at most some R cells
   of the lot. Each further cell moves the window by one step, which covers at most g new cells. All first
   windows lie in a band along the ring. With `band` for the area of that band,

       frontage + n ≤ min(band, R k) + g (n − k) ≤ band (1 − g / R) + g n.

   So the middle of a large lot needs path cells in proportion to its area.
2. **The centred 3 × 3 window.** A component of m cells has a frontage of at most 2m + 3. For m ≥ 3, that is
   at most 3m. If no shop is one cell wide, the limit 3m also holds for smaller components:
   - A single cell on the ring cannot be closed in on all sides. The shop behind it also stands behind a
     neighbouring ring cell, and no shop is thin enough to cover that cell.
   - Two cells have a frontage above 6 only with three doors. One of those shops then has its door on a side
     of exactly two cells, so we count one cell less of frontage for every such shop.
   - These two arguments fail beside a blocked cell, so the limit is raised for each such place.

Both limits have the form frontage ≤ allowance + rate × n. Since n ≤ floor − area, each is a 0/1 knapsack
problem in which a shop weighs rate × area + frontage. A third knapsack problem says that the shops must fit
in the cells that some shop can still cover. The bound is the smallest of the three optima.
"""

from typing import NamedTuple

import numpy as np

from core.contract.game import Plan
from core.games.ramen.free_space import free_space
from core.games.ramen.grid import grid_of
from core.games.ramen.instance import Ramen

WINDOW_SIZES = range(3, 13)  # the values of g to try; each gives a true bound
TYPICAL_COVER = 0.95  # the share of the floor under shops; it only guides the choice of a window


class _FrontageLimit(NamedTuple):
    """The placed shops' frontage is at most allowance + rate × the number of path cells."""

    frontage: np.ndarray  # [shop]
    allowance: int
    rate: int


class _Knapsack(NamedTuple):
    weights: np.ndarray  # [shop]
    worths: np.ndarray  # [shop]
    capacity: int

    def fractional_bound(self) -> float:
        """The optimum of the fractional knapsack problem, which is quick to find."""
        order = np.argsort(self.weights / self.worths)
        return float(np.interp(self.capacity, self.weights[order].cumsum(), self.worths[order].cumsum()))

    def most(self) -> int:
        """The optimum, by dynamic programming."""
        if self.weights.sum() <= self.capacity:
            return int(self.worths.sum())
        most = np.zeros(self.capacity + 1, np.int64)  # [capacity] the most worth that fits
        for weight, worth in zip(self.weights.tolist(), self.worths.tolist(), strict=True):
            np.maximum(most[weight:], most[:-weight] + worth, out=most[weight:])
        return int(most[-1])


def frontage_bound(instance: Ramen, keep: Plan) -> int:
    left = free_space(instance, keep)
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

    def knapsack_of(limit: _FrontageLimit) -> _Knapsack:
        weight = limit.rate * area + limit.frontage
        return _Knapsack(weight[rest], worth[rest], limit.allowance + limit.rate * floor - weight[kept].sum())

    wide = (knapsack_of(_wide_window_limit(instance, shapes, size, share)) for size in WINDOW_SIZES)
    knapsacks = (
        min(wide, key=_Knapsack.fractional_bound),
        knapsack_of(_small_window_limit(instance, shapes)),
        _Knapsack(area[rest], worth[rest], left.usable),
    )
    return score + min(knapsack.most() for knapsack in knapsacks)


def _frontages(shapes: np.ndarray, size: int) -> np.ndarray:
    """[cells left of the door, cells above the door, shop] the frontage in a window at that offset.

    It is the least over the shop's turns. `shapes` is [shop, turn, 4], with the fields of a Shape.
    """
    width, height, door_x, door_y = shapes.T
    back = np.arange(size, dtype=np.int16)[:, None, None]
    across = np.minimum(width, door_x - back + size) - np.maximum(door_x - back, 0)
    down = np.minimum(height, door_y - back + size) - np.maximum(door_y - back, 0)
    return (across[:, None] * down[None, :]).min(axis=2)


def _wide_window_limit(instance: Ramen, shapes: np.ndarray, size: int, share: float) -> _FrontageLimit:
    """The limit at the window offset that needs the most path cells, if that share of the shops is placed."""
    frontages = _frontages(shapes, size)
    middle = max(instance.width - 1 - size, 0) * max(instance.height - 1 - size, 0)
    band = instance.width * instance.height - middle
    extent = np.maximum(np.arange(size), np.arange(size)[::-1])
    extent = np.maximum.outer(extent, extent)  # R is size × (extent + 1)
    allowances = band * extent // (extent + 1)
    best = np.unravel_index((share * frontages.sum(axis=2) - allowances).argmax(), allowances.shape)
    return _FrontageLimit(frontages[best], int(allowances[best]), size - 1)


def _small_window_limit(instance: Ramen, shapes: np.ndarray) -> _FrontageLimit:
    frontage = _frontages(shapes, 3)[1, 1]
    width, height, _door_x, door_y = shapes[:, 0].T
    if min(width.min(), height.min()) == 1:
        return _FrontageLimit(frontage, 0, 5)
    front = np.where((door_y == -1) | (door_y == height), width, height)
    grid = grid_of(instance)
    beside_blocked = grid.around(grid.blocked) & grid.lot & ~grid.blocked
    # Beside a blocked cell, a component of one cell may exceed 3m by 2, and one of two cells by 1.
    allowance = sum((beside_blocked & cells).bit_count() for cells in (grid.ring, grid.around(grid.ring)))
    return _FrontageLimit(frontage - (front == 2), allowance, 3)
