"""The cheapest walk round a shop, where every stride from one edge to the next has a price."""

import numpy as np

from core.compiled.kernels import inlined
from core.games.ramen.instance import MAX_SIDE
from core.games.ramen.packed import whole

TOP, RIGHT, BOTTOM, LEFT = SIDES = 0, 1, 2, 3
LANE, SHOP, BORDER = FACINGS = 0, 1, 2  # what an edge faces
# A stride is numbered by the side that it ends on, whether it turns a corner, and the two edges' facings.
STRIDES = (len(SIDES), 2, len(FACINGS), len(FACINGS))
TRAIL = (4 * MAX_SIDE, len(FACINGS))  # by edge and facing, the last stride of the cheapest way there


@inlined
def cheapest_walk(shape: np.ndarray, prices: np.ndarray, trail: np.ndarray) -> float:
    """From the door clockwise round to the door. Fills in the trail, and returns the price."""
    lengths = (whole(shape[0]), whole(shape[1]))
    side, place = _door_edge(shape)
    spent = (0.0, np.inf, np.inf)  # by facing
    for edge in range(2 * sum(lengths)):
        place += 1
        if place == lengths[side % 2]:
            side, place = (side + 1) % 4, 0
        spent = (
            _stride(spent, prices, side, place == 0, LANE, trail[edge]),
            _stride(spent, prices, side, place == 0, SHOP, trail[edge]),
            _stride(spent, prices, side, place == 0, BORDER, trail[edge]),
        )
    return spent[LANE]


@inlined
def count_strides(shape: np.ndarray, trail: np.ndarray, counts: np.ndarray) -> None:
    facing = LANE
    for edge in range(2 * (whole(shape[0]) + shape[1]) - 1, -1, -1):
        stride = trail[edge, facing]
        counts[stride] += 1
        facing = stride // len(FACINGS) % len(FACINGS)


@inlined
def _stride(
    spent: tuple[float, ...], prices: np.ndarray, side: int, at_corner: bool, after: int, trail: np.ndarray
) -> float:
    least = np.inf
    for before in FACINGS:
        stride = ((side * 2 + at_corner) * len(FACINGS) + before) * len(FACINGS) + after
        # A side is on the border all along, or not at all.
        if (at_corner or (before == BORDER) == (after == BORDER)) and spent[before] + prices[stride] < least:
            least, trail[after] = spent[before] + prices[stride], stride
    return least


@inlined
def _door_edge(shape: np.ndarray) -> tuple[int, int]:
    """Its side, and its place along that side, clockwise."""
    width, height, x, y = whole(shape[0]), whole(shape[1]), whole(shape[2]), whole(shape[3])
    if y == -1:
        return TOP, x
    if x == width:
        return RIGHT, y
    return (BOTTOM, width - 1 - x) if y == height else (LEFT, height - 1 - y)
