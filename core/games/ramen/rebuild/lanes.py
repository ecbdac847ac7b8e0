"""A layout that carries its own proof of legality: a forest of lanes from the doors to the outer ring.

Shops are built only on `room`, the free cells that are no lane, so a new shop cannot shut another in
and only its own door needs a search. Here a cell is the number y × MAX_SIDE + x.
"""

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.compiled.random_numbers import below
from core.games.ramen.instance import MAX_SHOPS, MAX_SIDE
from core.games.ramen.packed import ONE, ROWS, TURN, UNPLACED, Record, Spot, has, note, span, spot_in, whole

CELLS = MAX_SIDE**2
MOVES = np.array([1, MAX_SIDE, -1, -MAX_SIDE])
ANY_LENGTH = whole(CELLS)  # no literal, for which numba would compile `connect` once more
OUT = 0  # where a lane leaves the lot

LAYOUT = np.dtype(
    [
        ("score", np.int64),
        ("lane_cells", np.int64),
        ("room", np.uint64, ROWS),
        ("room_columns", np.uint64, ROWS),  # the same cells, transposed
        ("lanes", np.uint64, ROWS),
        ("spots", np.int8, (MAX_SHOPS, 3)),
        ("users", np.int8, CELLS),  # the doors on a lane cell, and the lane cells that lead into it
        ("onward", np.int8, CELLS),  # from a lane cell, the move towards the street, or OUT
    ],
    align=True,
)

# The scratch space of a breadth-first search, and its random numbers.
ROUTER = np.dtype(
    [
        ("chance", np.uint64, 1),
        ("searches", np.int64),
        ("seen_in", np.int64, CELLS),  # the last search that met the cell
        ("queue", np.int16, CELLS),
        ("arrival", np.int8, CELLS),  # the move that reached the cell
    ],
    align=True,
)


@kernel
def copy(lot: Record, source: Record, target: Record) -> None:
    """Only as much as the lot uses. Assigning so large a record would take LLVM seconds to compile."""
    target.score, target.lane_cells = source.score, source.lane_cells
    for shop in range(lot.shops):
        for field in range(3):
            target.spots[shop, field] = source.spots[shop, field]
    for cell in range(lot.height * MAX_SIDE):
        target.users[cell], target.onward[cell] = source.users[cell], source.onward[cell]
    for line in range(MAX_SIDE):
        target.room[line], target.lanes[line] = source.room[line], source.lanes[line]
        target.room_columns[line] = source.room_columns[line]


@inlined
def door_of(spot: Spot) -> int:
    return spot.door_y * MAX_SIDE + spot.door_x


@inlined
def column_and_row(cell: int) -> tuple[int, int]:
    return cell & MAX_SIDE - 1, cell >> 6


@inlined
def flip(layout: Record, x: int, y: int, width: int, height: int) -> None:
    """Take a rectangle out of the room, or give it back."""
    for row in range(y, y + height):
        layout.room[row] ^= span(x, width)
    for column in range(x, x + width):
        layout.room_columns[column] ^= span(y, height)


@inlined
def flip_lane(layout: Record, cell: int) -> None:
    x, y = column_and_row(cell)
    flip(layout, x, y, 1, 1)
    layout.lanes[y] ^= ONE << x


@inlined
def build(lot: Record, layout: Record, spot: Spot) -> None:
    """Put a shop down. Its door has yet to be connected."""
    flip(layout, spot.x, spot.y, spot.width, spot.height)
    note(layout.spots, spot)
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
    """Give back the lane cells that only this door used."""
    cell = door
    layout.users[cell] -= 1
    while layout.users[cell] == 0:
        flip_lane(layout, cell)
        layout.lane_cells -= 1
        if layout.onward[cell] == OUT:
            return
        cell += layout.onward[cell]
        layout.users[cell] -= 1


@kernel
def connect(lot: Record, layout: Record, router: Record, door: int, longest: int) -> bool:
    """Lay the shortest lane from a door to another lane or the ring, if it takes `longest` cells at most."""
    if layout.users[door]:
        layout.users[door] += 1
        return True
    if not has(layout.room, *column_and_row(door)):
        return False
    router.searches += 1
    router.seen_in[door], router.queue[0] = router.searches, door
    first_move, sense = below(router.chance, 4), 1 + 2 * below(router.chance, 2)
    head, tail = 0, 1
    while longest and head < tail:
        longest -= 1
        level, head = range(head, tail), tail
        for index in level:
            cell = whole(router.queue[index])
            if has(lot.ring, *column_and_row(cell)):
                _pave(layout, router, door, cell, OUT)
                return True
            for quarter in range(4):  # off the ring, all four neighbours are in the lot
                move = MOVES[first_move + quarter * sense & 3]
                ahead = cell + move
                if layout.users[ahead]:
                    layout.users[ahead] += 1
                    _pave(layout, router, door, cell, move)
                    return True
                if router.seen_in[ahead] != router.searches and has(layout.room, *column_and_row(ahead)):
                    router.seen_in[ahead], router.arrival[ahead] = router.searches, move
                    router.queue[tail] = ahead
                    tail += 1
    return False


@inlined
def _pave(layout: Record, router: Record, door: int, cell: int, move: int) -> None:
    """Turn the search's trail into a lane, from its last cell back to the door."""
    while True:
        layout.onward[cell], layout.users[cell] = move, 1
        flip_lane(layout, cell)
        layout.lane_cells += 1
        if cell == door:
            return
        move = router.arrival[cell]
        cell -= move
