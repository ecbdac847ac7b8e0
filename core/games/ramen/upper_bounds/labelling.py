"""The cheapest way to label the edges of one shop, by dynamic programming (the Viterbi algorithm).

An *edge* is one cell's length of a shop's side. Its *label* says what is beside it: a path, the lot's border,
or a shop. (Free cells that are not connected to the street count as a shop.) A *transition* is the step from
one edge to the next, clockwise. Every kind of transition has a price, and a labelling costs the sum of its
transitions' prices. The edge at the door is always labelled PATH.
"""

import numpy as np

from core.compiled.kernels import inlined
from core.games.ramen.instance import MAX_SIDE
from core.games.ramen.packed import as_int64

TOP, RIGHT, BOTTOM, LEFT = SIDES = 0, 1, 2, 3
PATH, SHOP, BORDER = LABELS = 0, 1, 2
# A transition's number is its flat index in [side that it ends on, at a corner, label before, label after].
TRANSITIONS = (len(SIDES), 2, len(LABELS), len(LABELS))
CHOICES = (4 * MAX_SIDE, len(LABELS))  # [edge, label] the last transition of the cheapest way there


@inlined
def cheapest_labelling(shape: np.ndarray, prices: np.ndarray, choices: np.ndarray) -> float:
    """The lowest cost, going clockwise from the door back to the door. It fills in `choices`.

    `shape` holds the fields of a Shape, and `prices` is [transition].
    """
    lengths = (as_int64(shape[0]), as_int64(shape[1]))
    side, place = _door_edge(shape)
    costs = (0.0, np.inf, np.inf)  # [label of the last edge]
    for edge in range(2 * sum(lengths)):
        place += 1
        if place == lengths[side % 2]:
            side, place = (side + 1) % 4, 0
        costs = (
            _best_transition(costs, prices, side, place == 0, PATH, choices[edge]),
            _best_transition(costs, prices, side, place == 0, SHOP, choices[edge]),
            _best_transition(costs, prices, side, place == 0, BORDER, choices[edge]),
        )
    return costs[PATH]


@inlined
def count_transitions(shape: np.ndarray, choices: np.ndarray, counts: np.ndarray) -> None:
    """Follow `choices` backwards, and add the cheapest labelling's transitions to `counts` [transition]."""
    label = PATH
    for edge in range(2 * (as_int64(shape[0]) + shape[1]) - 1, -1, -1):
        transition = choices[edge, label]
        counts[transition] += 1
        label = transition // len(LABELS) % len(LABELS)


@inlined
def _best_transition(
    costs: tuple[float, ...], prices: np.ndarray, side: int, at_corner: bool, after: int, choices: np.ndarray
) -> float:
    """The lowest cost of giving the next edge the label `after`."""
    least = np.inf
    for before in LABELS:
        transition = ((side * 2 + at_corner) * len(LABELS) + before) * len(LABELS) + after
        # Either the whole of a side is on the border, or none of it is.
        if (at_corner or (before == BORDER) == (after == BORDER)) and costs[before] + prices[
            transition
        ] < least:
            least, choices[after] = costs[before] + prices[transition], transition
    return least


@inlined
def _door_edge(shape: np.ndarray) -> tuple[int, int]:
    """The side that the door is on, and the door's place along that side, counted clockwise."""
    width, height, x, y = as_int64(shape[0]), as_int64(shape[1]), as_int64(shape[2]), as_int64(shape[3])
    if y == -1:
        return TOP, x
    if x == width:
        return RIGHT, y
    return (BOTTOM, width - 1 - x) if y == height else (LEFT, height - 1 - y)
