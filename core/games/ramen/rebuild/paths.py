"""A layout that stores a path from each door to the outer ring, so that it is always legal.

Paths may join, so together they form a forest whose roots are on the ring. A free cell that is on no path is
*spare*. Shops are built only on spare cells. So a new shop cannot block another shop's path, and only its own
door needs a breadth-first search. Each path cell has a reference count, and becomes spare again at 0.

In this file, cell (x, y) has the number y × MAX_SIDE + x.
"""

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.compiled.random_numbers import below
from core.games.ramen.instance import MAX_SHOPS, MAX_SIDE
from core.games.ramen.packed import (
    ONE,
    ROWS,
    TURN,
    UNPLACED,
    Record,
    Spot,
    as_int64,
    has,
    save_spot,
    span,
    spot_in,
)

CELLS = MAX_SIDE**2
MOVES = np.array([1, MAX_SIDE, -1, -MAX_SIDE])
ANY_LENGTH = as_int64(CELLS)  # numba would compile `connect` a second time for a plain int constant
OUT = 0  # in `to_street`: the path leaves the lot here

LAYOUT = np.dtype(
    [
        ("score", np.int64),
        ("path_cells", np.int64),
        ("spare", np.uint64, ROWS),  # [y] the free cells that are on no path
        ("spare_columns", np.uint64, ROWS),  # [x] the same cells, transposed
        ("paths", np.uint64, ROWS),  # [y] the path cells
        ("spots", np.int8, (MAX_SHOPS, 3)),  # [shop, 3] x, y and turn
        ("references", np.int8, CELLS),  # [cell] the doors on it, plus the path cells that lead into it
        ("to_street", np.int8, CELLS),  # [cell] the move towards the street, or OUT
    ],
    align=True,
)

# The scratch space of a breadth-first search, and its random numbers.
BFS = np.dtype(
    [
        ("rng", np.uint64, 1),
        ("searches", np.int64),
        ("seen_in", np.int64, CELLS),  # [cell] the last search that visited it
        ("queue", np.int16, CELLS),  # cells, in the order of their visits
        ("reached_by", np.int8, CELLS),  # [cell] the move that reached it
    ],
    align=True,
)


@kernel
def copy(lot: Record, source: Record, target: Record) -> None:
    """Copy the part of a layout that the lot uses. Assigning the whole record takes seconds to compile."""
    target.score, target.path_cells = source.score, source.path_cells
    for shop in range(lot.shops):
        for field in range(3):
            target.spots[shop, field] = source.spots[shop, field]
    for cell in range(lot.height * MAX_SIDE):
        target.references[cell], target.to_street[cell] = source.references[cell], source.to_street[cell]
    for line in range(MAX_SIDE):
        target.spare[line], target.paths[line] = source.spare[line], source.paths[line]
        target.spare_columns[line] = source.spare_columns[line]


@inlined
def door_of(spot: Spot) -> int:
    return spot.door_y * MAX_SIDE + spot.door_x


@inlined
def column_and_row(cell: int) -> tuple[int, int]:
    return cell & MAX_SIDE - 1, cell >> 6


@inlined
def flip(layout: Record, x: int, y: int, width: int, height: int) -> None:
    """Toggle a rectangle of cells between spare and not spare."""
    for row in range(y, y + height):
        layout.spare[row] ^= span(x, width)
    for column in range(x, x + width):
        layout.spare_columns[column] ^= span(y, height)


@inlined
def flip_path(layout: Record, cell: int) -> None:
    x, y = column_and_row(cell)
    flip(layout, x, y, 1, 1)
    layout.paths[y] ^= ONE << x


@inlined
def build(lot: Record, layout: Record, spot: Spot) -> None:
    """Put a shop down. Its door has yet to be connected."""
    flip(layout, spot.x, spot.y, spot.width, spot.height)
    save_spot(layout.spots, spot)
    layout.score += lot.worth[spot.shop]


@inlined
def demolish(lot: Record, layout: Record, shop: int) -> None:
    """Take away a shop whose door is not connected."""
    spot = spot_in(lot, layout.spots, shop)
    flip(layout, spot.x, spot.y, spot.width, spot.height)
    layout.spots[shop, TURN] = UNPLACED
    layout.score -= lot.worth[shop]


@inlined
def disconnect(layout: Record, door: int) -> None:
    """Give back the path cells that only this door used."""
    cell = door
    layout.references[cell] -= 1
    while layout.references[cell] == 0:
        flip_path(layout, cell)
        layout.path_cells -= 1
        if layout.to_street[cell] == OUT:
            return
        cell += layout.to_street[cell]
        layout.references[cell] -= 1


@kernel
def connect(lot: Record, layout: Record, bfs: Record, door: int, longest: int) -> bool:
    """Add a shortest path from the door to another path or the ring. False if it is over `longest` cells."""
    if layout.references[door]:
        layout.references[door] += 1
        return True
    if not has(layout.spare, *column_and_row(door)):
        return False
    bfs.searches += 1
    bfs.seen_in[door], bfs.queue[0] = bfs.searches, door
    first_move, rotation = below(bfs.rng, 4), 1 + 2 * below(bfs.rng, 2)
    head, tail = 0, 1
    while longest and head < tail:
        longest -= 1
        level, head = range(head, tail), tail
        for index in level:
            cell = as_int64(bfs.queue[index])
            if has(lot.ring, *column_and_row(cell)):
                _mark_path(layout, bfs, door, cell, OUT)
                return True
            for quarter in range(4):  # off the ring, all four neighbours are in the lot
                move = MOVES[first_move + quarter * rotation & 3]
                ahead = cell + move
                if layout.references[ahead]:
                    layout.references[ahead] += 1
                    _mark_path(layout, bfs, door, cell, move)
                    return True
                if bfs.seen_in[ahead] != bfs.searches and has(layout.spare, *column_and_row(ahead)):
                    bfs.seen_in[ahead], bfs.reached_by[ahead] = bfs.searches, move
                    bfs.queue[tail] = ahead
                    tail += 1
    return False


@inlined
def _mark_path(layout: Record, bfs: Record, door: int, cell: int, move: int) -> None:
    """Store the path that the search found, from its last cell back to the door."""
    while True:
        layout.to_street[cell], layout.references[cell] = move, 1
        flip_path(layout, cell)
        layout.path_cells += 1
        if cell == door:
            return
        move = bfs.reached_by[cell]
        cell -= move
