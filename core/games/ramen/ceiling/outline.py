"""An upper bound from the outline of the lanes, which is made of the shops' sides and the lot's border.

Clear the blocked cells, which keeps every layout legal, and call the free cells that are joined to the ring
the lanes. Walk clockwise round a shop: each edge of it faces a lane, another shop, or the border, and the
edge at the door faces a lane. Summed over the placed shops, such walks obey these laws:

1. **Pieces.** Every piece of lane meets the border, so there are no more pieces than stretches of lane
   along it. A stretch ends at two shops, unless no shop touches the border.
2. **Cells.** A piece has at least as many cells as it has runs across and runs down, less one. Each run has
   two ends, so its kind can be counted from either.
3. **Turns.** A piece has at most four more corners that hold it in than corners that jut into it, and only
   a shop's corner can jut in.
4. **Meetings.** Where a lane leaves a side short of its end, another shop stands against that side, and the
   lane goes on along that shop from its corner. So shops that all face one way cannot all hide their fronts.
5. **The border** has its length, and four corners.

Put a toll on each law, and let every shop take its cheapest walk, or stay out if that costs more than it is
worth. The shops' profits and the laws' allowances add up to a bound, whatever the tolls: a Lagrangian
relaxation. The ellipsoid method looks for the tolls that make it least.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.contract.game import Plan
from core.games.ramen.ceiling.ellipsoid import Ellipsoid, dot, halve
from core.games.ramen.ceiling.walks import (
    BORDER,
    BOTTOM,
    LANE,
    LEFT,
    RIGHT,
    SHOP,
    SIDES,
    STRIDES,
    TOP,
    TRAIL,
    cheapest_walk,
    count_strides,
)
from core.games.ramen.instance import Ramen
from core.games.ramen.packed import Record, pack

FIRST_RADIUS = 3.0  # of the ellipsoid, where a cell of floor is worth about 1
ROUNDS = 2_500
SLICE_EDGES = 200_000  # about a millisecond of walking
ROUNDING = 1 + 1e-9  # far above the error of the sums


class Laws(NamedTuple):
    """Each reads: the sum over the placed shops, of their area and of their strides, is at most a limit."""

    per_cell: np.ndarray  # by law
    per_stride: np.ndarray  # by stride and law
    limits: np.ndarray


def outline_ceilings(instance: Ramen, keep: Plan) -> Iterator[int]:
    """The least bound so far, after each slice of work. Kept shops are placed, but anywhere."""
    lot, laws = pack(instance), laws_of(instance.width, instance.height)
    worth, area = lot["worth"][: lot["shops"]], lot["area"][: lot["shops"]]
    cell_worth = _marginal_worth(worth, area, instance.width * instance.height)
    least_profits = np.zeros(len(worth))
    least_profits[[step["shop"] for step in keep]] = -np.inf
    size = len(laws.limits)
    ellipsoid = Ellipsoid(np.full(size, 0.25), FIRST_RADIUS * np.eye(size))
    edges = instance.rotations * sum(2 * (shop.width + shop.height) for shop in instance.shops)
    rounds, least = max(1, SLICE_EDGES // (edges + size**2)), np.inf
    for _slice in range(0, ROUNDS, rounds):
        least = _descend(lot, worth / cell_worth, least_profits, laws, ellipsoid, rounds, least)
        yield int(least * cell_worth * ROUNDING)


def _marginal_worth(worth: np.ndarray, area: np.ndarray, cells: int) -> float:
    """For each cell, of the last shop that a greedy knapsack takes."""
    order = np.argsort(area / worth)
    last = order[np.searchsorted(area[order][:-1].cumsum(), cells)]
    return float(worth[last] / area[last])


def laws_of(width: int, height: int) -> Laws:
    side, at_corner, before, after = np.indices(STRIDES).reshape(4, -1)

    def by_side(strides: np.ndarray, shift: int = 0) -> np.ndarray:
        return np.array([strides & (side == (each + shift) % 4) for each in SIDES], float)

    def changes(first: int, second: int, corner: bool) -> np.ndarray:
        return (before == first) & (after == second) & (at_corner == corner)

    on_lane, on_border = by_side(after == LANE), by_side(after == BORDER)
    mid_starts, mid_ends = by_side(changes(SHOP, LANE, False)), by_side(changes(LANE, SHOP, False))
    corner_starts, corner_ends = by_side(changes(SHOP, LANE, True)), by_side(changes(LANE, SHOP, True), 1)
    stretch_ends = by_side(changes(LANE, BORDER, True)) + by_side(changes(BORDER, LANE, True), 1)
    lengths = (width, height, width, height)
    pieces = stretch_ends.sum(0) / 2 - on_border.sum(0) / sum(lengths)  # and one more
    run_ends = on_lane - np.roll(on_border, 2, axis=0)  # and the length of the border opposite
    in_corner = changes(BORDER, BORDER, True)
    turns = (mid_starts + mid_ends + stretch_ends).sum(0) - changes(LANE, LANE, True) - in_corner
    laws = [
        *(
            (1, run_ends[down] + run_ends[across] - pieces, (width - 1) * (height - 1))
            for down, across in product((TOP, BOTTOM), (LEFT, RIGHT))
        ),
        (0, turns - 4 * pieces, 0),
        *((0, mid_starts[each - 1] - corner_ends[each], 0) for each in SIDES),
        *((0, mid_ends[each] - corner_starts[each - 1], 0) for each in SIDES),
        *((0, on_border[each] + stretch_ends[each] / 2, lengths[each]) for each in SIDES),
        (0, in_corner, 4),
    ]
    per_cell, per_stride, limits = (np.array(column, float) for column in zip(*laws, strict=True))
    return Laws(per_cell, per_stride.T.copy(), limits)


@kernel
def _descend(
    lot: Record,
    worths: np.ndarray,
    least_profits: np.ndarray,
    laws: Laws,
    ellipsoid: Ellipsoid,
    rounds: int,
    least: float,
) -> float:
    """Shrink the ellipsoid so many times, and return the least bound that has been met."""
    tolls = ellipsoid.centre
    for _round in range(rounds):
        slope, lowest = np.zeros(len(tolls)), tolls.argmin()
        if tolls[lowest] < 0:
            slope[lowest] = -1
        else:
            least = min(least, _relax(lot, worths, least_profits, laws, tolls, slope))
        halve(ellipsoid, slope)
    return least


@inlined
def _relax(
    lot: Record,
    worths: np.ndarray,
    least_profits: np.ndarray,
    laws: Laws,
    tolls: np.ndarray,
    slope: np.ndarray,
) -> float:
    """The bound at these tolls. Its slope is what is left of each law's limit."""
    prices = np.empty(len(laws.per_stride))
    for stride in range(len(prices)):
        prices[stride] = dot(laws.per_stride[stride], tolls)
    bound, cell_price = dot(laws.limits, tolls), dot(laws.per_cell, tolls)
    strides, cells = np.zeros(len(prices)), 0
    trails = np.empty((lot.rotations, *TRAIL), np.int64)
    for shop in range(lot.shops):
        cheapest, best_turn = np.inf, 0
        for turn in range(lot.rotations):
            price = cheapest_walk(lot.shapes[shop, turn], prices, trails[turn])
            if price < cheapest:
                cheapest, best_turn = price, turn
        profit = worths[shop] - cell_price * lot.area[shop] - cheapest
        if profit > least_profits[shop]:
            bound, cells = bound + profit, cells + lot.area[shop]
            count_strides(lot.shapes[shop, best_turn], trails[best_turn], strides)
    for law in range(len(tolls)):
        slope[law] = laws.limits[law] - cells * laws.per_cell[law] - dot(laws.per_stride[:, law], strides)
    return bound
