"""An instance as one flat record, for the kernels that work on lots of any size.

A set of cells is an array of ROWS 64-bit words, where bit x of word y stands for cell (x, y). The last two
words stay empty. So a kernel may read two rows past either end of the lot, and finds no cell there:
the indices -2 and -1 wrap around to those words.

A layout is an array `spots` [shop, 3] of each shop's x, y and turn. A shop left out has the turn UNPLACED.
"""

from typing import Any, NamedTuple

import numpy as np

from core.compiled.kernels import inlined
from core.contract.game import Plan
from core.games.ramen.grid import grid_of
from core.games.ramen.instance import MAX_SHOPS, MAX_SIDE, Ramen, Step

Record = Any  # an element of a structured array; kernels pass it by pointer, with no reference counts
Row = Any  # np.uint64

ROWS = MAX_SIDE + 2
EMPTY, ONE, FULL = np.uint64(0), np.uint64(1), np.uint64(2**64 - 1)
X, Y, TURN = range(3)
UNPLACED = -1
as_int64: Any = np.int64  # in a kernel, `int` would leave a narrow or unsigned number as it is

LOT = np.dtype(
    [
        ("width", np.int64),
        ("height", np.int64),
        ("rotations", np.int64),
        ("shops", np.int64),
        ("floor", np.uint64, ROWS),  # [y] the cells that are not blocked
        ("ring", np.uint64, ROWS),  # [y] the outermost cells, which touch the street
        ("worth", np.int64, MAX_SHOPS),  # [shop]
        ("area", np.int64, MAX_SHOPS),  # [shop]
        ("shapes", np.int8, (MAX_SHOPS, 4, 4)),  # [shop, turn, 4] the fields of a Shape
    ],
    align=True,
)


class Spot(NamedTuple):
    """A shop in one position. The door is a cell of the lot."""

    shop: int
    turn: int
    x: int
    y: int
    width: int
    height: int
    door_x: int
    door_y: int


def record(fields: np.dtype) -> Record:
    return np.zeros(1, fields)[0]


def pack(instance: Ramen) -> Record:
    grid, shops, turns = grid_of(instance), instance.shops, range(instance.rotations)
    lot = record(LOT)
    lot["width"], lot["height"] = instance.width, instance.height
    lot["rotations"], lot["shops"] = instance.rotations, len(shops)
    for field, cells in (("floor", grid.lot ^ grid.blocked), ("ring", grid.ring)):
        lot[field][: grid.height] = [
            cells >> y * grid.stride & (1 << grid.width) - 1 for y in range(grid.height)
        ]
    lot["worth"][: len(shops)] = [shop.worth for shop in shops]
    lot["area"][: len(shops)] = [shop.area for shop in shops]
    shapes = [number for shop in shops for turn in turns for number in shop.turned(turn)]
    lot["shapes"][: len(shops), : len(turns)] = np.reshape(shapes, (len(shops), len(turns), 4))
    return lot


def spots_of(plan: Plan) -> np.ndarray:
    spots = np.full((MAX_SHOPS, 3), UNPLACED, np.int8)
    for step in plan:
        spots[step["shop"]] = step["x"], step["y"], step.get("turn") or 0
    return spots


def plan_of(spots: np.ndarray, keep: Plan, order: list[int]) -> list[Step]:
    """The kept steps, then the other placed shops in that order."""
    kept = {step["shop"] for step in keep}
    rest = zip(order, spots[order].tolist(), strict=True)
    return [
        *keep,
        *(
            Step(shop=shop, x=x, y=y, turn=turn)
            for shop, (x, y, turn) in rest
            if turn != UNPLACED and shop not in kept
        ),
    ]


@inlined
def spot_at(lot: Record, shop: int, turn: int, x: int, y: int) -> Spot:
    shapes = lot.shapes
    width, height = as_int64(shapes[shop, turn, 0]), as_int64(shapes[shop, turn, 1])
    return Spot(shop, turn, x, y, width, height, x + shapes[shop, turn, 2], y + shapes[shop, turn, 3])


@inlined
def spot_in(lot: Record, spots: np.ndarray, shop: int) -> Spot:
    return spot_at(lot, shop, as_int64(spots[shop, TURN]), as_int64(spots[shop, X]), as_int64(spots[shop, Y]))


@inlined
def save_spot(spots: np.ndarray, spot: Spot) -> None:
    spots[spot.shop, X], spots[spot.shop, Y], spots[spot.shop, TURN] = spot.x, spot.y, spot.turn


@inlined
def span(start: int, length: int) -> Row:
    """A row with `length` adjacent bits set, from bit `start`. The length is from 1 to 64."""
    return FULL >> 64 - length << start


@inlined
def has(rows: np.ndarray, x: int, y: int) -> bool:
    return rows[y] >> x & ONE != EMPTY


@inlined
def facing(row: Row, door_x: int) -> Row:
    """The values of x, as bits, at which a shop's door at offset `door_x` is on one of the row's cells."""
    if door_x < 0:
        return row << 1
    return row >> door_x if door_x < MAX_SIDE else EMPTY


@inlined
def count_cells(row: Row) -> int:
    count = 0
    while row:  # LLVM turns this loop into one instruction
        row &= row - ONE
        count += 1
    return count
