"""An upper bound by Lagrangian relaxation, from the shape of the paths' outline.

First remove the blocked cells, which keeps every layout legal. The *paths* are the free cells that are
connected to the outer ring. Their outline is made of the shops' sides and the lot's border. So we label each
edge of each placed shop with what is beside it: a path, a shop or the border (labelling.py).

The labels also limit the number of connected components of the paths. Every component touches the border,
so there are no more components than *openings*, which are runs of path along the border. Each opening ends
at two shops, unless no shop touches the border.

In every legal layout, the labels obey 18 linear inequalities, which we call laws:

- **The area laws** (4). A component has at least as many cells as it has horizontal runs and vertical runs
  together, less one. These cells and the shops must fit in the lot. Runs can be counted at their top or
  bottom ends, and at their left or right ends, which gives four laws.
- **The turning law** (1). A component has at most four more convex corners than concave corners. A concave
  corner is always a shop's corner with a path on both sides.
- **The contact laws** (8). If a path starts or ends in the middle of a shop's side, then another shop touches
  that side, and the path continues along that other shop from its corner. So there are at least as many
  such corners as such starts, or ends, for each of the four sides.
- **The border laws** (4). The shops and the openings along a side of the lot must fit in its length.
- **The corner law** (1). At most four shops stand in a corner of the lot.

The relaxation replaces each law with a price, its Lagrange multiplier. The shops are then independent. Each
takes its cheapest labelling, or is left out if that costs more than it is worth. The shops' profits, plus
each law's limit times its multiplier, are an upper bound for any multipliers that are not negative. The
ellipsoid method (ellipsoid.py) searches for the multipliers that give the lowest bound.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.contract.game import Plan
from core.games.ramen.instance import Ramen
from core.games.ramen.packed import Record, pack
from core.games.ramen.upper_bounds.ellipsoid import Ellipsoid, cut_in_half, dot
from core.games.ramen.upper_bounds.labelling import (
    BORDER,
    BOTTOM,
    CHOICES,
    LEFT,
    PATH,
    RIGHT,
    SHOP,
    SIDES,
    TOP,
    TRANSITIONS,
    cheapest_labelling,
    count_transitions,
)

# Worths are scaled so that a cell of floor is worth about 1, and good multipliers are of that size too.
FIRST_MULTIPLIER = 0.25  # the first ellipsoid's centre, in every dimension
FIRST_RADIUS = 3.0  # large enough to hold good multipliers; if it does not, the bound is only weaker
ROUNDS = 2_500  # the method needs several times 18² rounds for 18 multipliers
SLICE_EDGES = 200_000  # edges labelled in one slice, which takes about a millisecond
ROUNDING = 1 + 1e-9  # keeps floating-point error from rounding a bound down too far


class Laws(NamedTuple):
    """Linear inequalities: per_cell × the placed area + per_transition · the transition counts ≤ limit."""

    per_cell: np.ndarray  # [law]
    per_transition: np.ndarray  # [transition, law]
    limits: np.ndarray  # [law]


def outline_bounds(instance: Ramen, keep: Plan) -> Iterator[int]:
    """The lowest bound so far, after each slice of work. Kept shops must be placed, but may be anywhere."""
    lot, laws = pack(instance), laws_of(instance.width, instance.height)
    worth, area = lot["worth"][: lot["shops"]], lot["area"][: lot["shops"]]
    cell_worth = _marginal_worth(worth, area, instance.width * instance.height)
    least_profits = np.zeros(len(worth))
    least_profits[[step["shop"] for step in keep]] = -np.inf
    size = len(laws.limits)
    ellipsoid = Ellipsoid(np.full(size, FIRST_MULTIPLIER), FIRST_RADIUS * np.eye(size))
    edges = instance.rotations * sum(2 * (shop.width + shop.height) for shop in instance.shops)
    rounds, least = max(1, SLICE_EDGES // (edges + size**2)), np.inf
    for _slice in range(0, ROUNDS, rounds):
        least = _minimise(lot, worth / cell_worth, least_profits, laws, ellipsoid, rounds, least)
        yield int(least * cell_worth * ROUNDING)


def _marginal_worth(worth: np.ndarray, area: np.ndarray, cells: int) -> float:
    """The worth per cell of the last shop that the greedy knapsack algorithm takes."""
    order = np.argsort(area / worth)
    last = order[np.searchsorted(area[order][:-1].cumsum(), cells)]
    return float(worth[last] / area[last])


def laws_of(width: int, height: int) -> Laws:
    """The laws of a lot. Each count here is an array [transition] or [side, transition] of coefficients."""
    side, at_corner, before, after = np.indices(TRANSITIONS).reshape(4, -1)

    def by_side(transitions: np.ndarray, shift: int = 0) -> np.ndarray:
        """With a shift of 1, a transition at a corner counts for the side that it leaves."""
        return np.array([transitions & (side == (each + shift) % 4) for each in SIDES], float)

    def changes(first: int, second: int, corner: bool) -> np.ndarray:
        return (before == first) & (after == second) & (at_corner == corner)

    on_path, on_border = by_side(after == PATH), by_side(after == BORDER)
    # Where a path starts or ends beside a shop: in the middle of a side, or at a corner.
    mid_starts, mid_ends = by_side(changes(SHOP, PATH, False)), by_side(changes(PATH, SHOP, False))
    corner_starts, corner_ends = by_side(changes(SHOP, PATH, True)), by_side(changes(PATH, SHOP, True), 1)
    opening_ends = by_side(changes(PATH, BORDER, True)) + by_side(changes(BORDER, PATH, True), 1)
    in_corner = changes(BORDER, BORDER, True)
    lengths = (width, height, width, height)
    # The next three leave out a constant, which is moved into the limits: 1, a side's length, and 4.
    components = opening_ends.sum(0) / 2 - on_border.sum(0) / sum(lengths)
    run_ends = on_path - np.roll(on_border, 2, axis=0)
    net_convex = (mid_starts + mid_ends + opening_ends).sum(0) - changes(PATH, PATH, True) - in_corner

    # A law is (per_cell, per_transition, limit).
    area_laws = [
        (1, run_ends[down] + run_ends[across] - components, (width - 1) * (height - 1))
        for down, across in product((TOP, BOTTOM), (LEFT, RIGHT))
    ]
    turning_law = (0, net_convex - 4 * components, 0)
    contact_laws = [
        *((0, mid_starts[each - 1] - corner_ends[each], 0) for each in SIDES),
        *((0, mid_ends[each] - corner_starts[each - 1], 0) for each in SIDES),
    ]
    border_laws = [(0, on_border[each] + opening_ends[each] / 2, lengths[each]) for each in SIDES]
    corner_law = (0, in_corner, 4)
    laws = [*area_laws, turning_law, *contact_laws, *border_laws, corner_law]
    per_cell, per_transition, limits = (np.array(column, float) for column in zip(*laws, strict=True))
    return Laws(per_cell, per_transition.T.copy(), limits)


@kernel
def _minimise(
    lot: Record,
    worths: np.ndarray,
    least_profits: np.ndarray,
    laws: Laws,
    ellipsoid: Ellipsoid,
    rounds: int,
    least: float,
) -> float:
    """Do that many rounds of the ellipsoid method, and return the lowest bound found so far."""
    multipliers = ellipsoid.centre
    for _round in range(rounds):
        subgradient, lowest = np.zeros(len(multipliers)), multipliers.argmin()
        if multipliers[lowest] < 0:  # this gives no bound, so cut towards positive values
            subgradient[lowest] = -1
        else:
            least = min(least, _lagrangian(lot, worths, least_profits, laws, multipliers, subgradient))
        cut_in_half(ellipsoid, subgradient)
    return least


@inlined
def _lagrangian(
    lot: Record,
    worths: np.ndarray,
    least_profits: np.ndarray,
    laws: Laws,
    multipliers: np.ndarray,
    subgradient: np.ndarray,
) -> float:
    """The bound at these multipliers. It also fills in `subgradient` [law] with each law's unused limit.

    `worths` is [shop]. So is `least_profits`: a shop is placed only if its profit is above that.
    """
    prices = np.empty(len(laws.per_transition))
    for transition in range(len(prices)):
        prices[transition] = dot(laws.per_transition[transition], multipliers)
    bound, cell_price = dot(laws.limits, multipliers), dot(laws.per_cell, multipliers)
    transitions, cells = np.zeros(len(prices)), 0
    choices = np.empty((lot.rotations, *CHOICES), np.int64)
    for shop in range(lot.shops):
        cheapest, best_turn = np.inf, 0
        for turn in range(lot.rotations):
            price = cheapest_labelling(lot.shapes[shop, turn], prices, choices[turn])
            if price < cheapest:
                cheapest, best_turn = price, turn
        profit = worths[shop] - cell_price * lot.area[shop] - cheapest
        if profit > least_profits[shop]:
            bound, cells = bound + profit, cells + lot.area[shop]
            count_transitions(lot.shapes[shop, best_turn], choices[best_turn], transitions)
    for law in range(len(multipliers)):
        subgradient[law] = (
            laws.limits[law] - cells * laws.per_cell[law] - dot(laws.per_transition[:, law], transitions)
        )
    return bound
