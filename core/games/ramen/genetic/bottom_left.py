"""Bottom-Left placement: a shop enters at the top right, and slides down and left while it legally can.

The plain form slides all the way down and all the way left by turns. In the enhanced form a shop
that moves left drops as soon as it can. Both step diagonally where nothing else moves the shop.
"""

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.games.ramen.instance import MAX_SHOPS, MAX_SIDE
from core.games.ramen.packed import EMPTY, ONE, ROWS, Record, Row, Spot, facing, has, note, span, spot_at

DOWN, LEFT, DIAGONAL = (0, 1), (-1, 0), (-1, 1)

HALL = np.dtype(
    [
        ("score", np.int64),
        ("effort", np.int64),  # rows scanned, by which the work is cut into slices
        ("free", np.uint64, ROWS),
        ("doors", np.uint64, ROWS),
        ("street", np.uint64, ROWS),  # the free cells that the last flood reached
        ("fits", np.uint64, ROWS),  # top-left cells where the shop in hand is clear and its door reachable
        ("trail_length", np.int64),
        ("trail", np.int64, (2 * MAX_SIDE, 2)),  # the x and y of the last shop, from its entry to its rest
        ("spots", np.int8, (MAX_SHOPS, 3)),
    ],
    align=True,
)


@inlined
def put(lot: Record, hall: Record, spot: Spot) -> None:
    _flip(hall, spot)
    hall.doors[spot.door_y] |= ONE << spot.door_x
    hall.score += lot.worth[spot.shop]
    note(hall.spots, spot)


@kernel
def settle(lot: Record, hall: Record, shop: int, turn: int, enhanced: bool) -> None:
    """Slide a shop into place. Its trail is empty if it has no legal spot."""
    hall.trail_length = 0
    shape = spot_at(lot, shop, turn, 0, 0)
    if not (_find_fits(lot, hall, shape) and _enter(lot, hall, shape)):
        return
    while True:
        before = hall.trail_length
        while _slide(lot, hall, shape, DOWN):
            pass
        while _slide(lot, hall, shape, LEFT) and not enhanced:
            pass
        if hall.trail_length == before and not _slide(lot, hall, shape, DIAGONAL):
            put(lot, hall, spot_at(lot, shop, turn, *_position(hall)))
            return


@inlined
def _find_fits(lot: Record, hall: Record, shape: Spot) -> bool:
    _flood(lot, hall)
    hall.fits[:] = anywhere = EMPTY
    for y in range(lot.height - shape.height + 1):
        clear = lot.floor[y]
        for row in range(y, y + shape.height):
            clear &= hall.free[row] & ~hall.doors[row]
        for _ in range(shape.width - 1):
            clear &= clear >> 1
        hall.fits[y] = clear & facing(hall.street[y + shape.door_y], shape.door_x)
        anywhere |= hall.fits[y]
    return anywhere != EMPTY


@inlined
def _enter(lot: Record, hall: Record, shape: Spot) -> bool:
    """Take the legal spot that is fewest steps from the top right corner; of equal ones, the highest."""
    right, bottom = lot.width - shape.width, lot.height - shape.height
    for distance in range(right + bottom + 1):
        hall.effort += lot.height
        for y in range(max(distance - right, 0), min(distance, bottom) + 1):
            x = right - distance + y
            if has(hall.fits, x, y) and _visit(lot, hall, spot_at(lot, shape.shop, shape.turn, x, y)):
                return True
    return False


@inlined
def _position(hall: Record) -> tuple[int, int]:
    return hall.trail[hall.trail_length - 1, 0], hall.trail[hall.trail_length - 1, 1]


@kernel
def _slide(lot: Record, hall: Record, shape: Spot, move: tuple[int, int]) -> bool:
    x, y = _position(hall)
    x, y = x + move[0], y + move[1]
    return x >= 0 and has(hall.fits, x, y) and _visit(lot, hall, spot_at(lot, shape.shop, shape.turn, x, y))


@kernel
def _visit(lot: Record, hall: Record, spot: Spot) -> bool:
    """Add a spot that fits to the trail, unless it would shut a door in."""
    if _may_divide(lot, hall, spot):
        _flip(hall, spot)
        _flood(lot, hall)
        _flip(hall, spot)
        shut_in = EMPTY
        for y in range(lot.height):
            shut_in |= hall.doors[y] & ~hall.street[y]
        if shut_in or not has(hall.street, spot.door_x, spot.door_y):
            return False
    hall.trail[hall.trail_length, 0], hall.trail[hall.trail_length, 1] = spot.x, spot.y
    hall.trail_length += 1
    return True


@inlined
def _may_divide(lot: Record, hall: Record, spot: Spot) -> bool:
    """Whether the walk round a spot is broken twice. If not, any path across the spot can go round it."""
    x, y, across, down = spot.x - 1, spot.y - 1, 1, 0
    changes, was_open = 0, _open(lot, hall, x, y)
    for length in (spot.width, spot.height, spot.width, spot.height):
        hall.effort += length
        for _ in range(length + 1):
            x, y = x + across, y + down
            is_open = _open(lot, hall, x, y)
            changes, was_open = changes + (is_open != was_open), is_open
        across, down = -down, across
    return changes > 2


@inlined
def _open(lot: Record, hall: Record, x: int, y: int) -> bool:
    """Off the lot is the street."""
    return not (0 <= x < lot.width and 0 <= y < lot.height) or has(hall.free, x, y)


@inlined
def _flip(hall: Record, spot: Spot) -> None:
    for y in range(spot.y, spot.y + spot.height):
        hall.free[y] ^= span(spot.x, spot.width)


@kernel
def _flood(lot: Record, hall: Record) -> None:
    """Find the street, by sweeps down and up the rows."""
    hall.street[:] = EMPTY
    y, direction, grew = 0, 1, True
    while grew:
        grew = False
        hall.effort += 2 * lot.height
        for _ in range(lot.height):
            seeds = (hall.street[y - 1] | hall.street[y + 1] | lot.ring[y]) & hall.free[y] & ~hall.street[y]
            if seeds:
                hall.street[y] |= _runs_through(seeds, hall.free[y])
                grew = True
            y += direction
        y, direction = y - direction, -direction


@inlined
def _runs_through(seeds: Row, free: Row) -> Row:
    """The runs of free cells that hold a seed, by strides that double."""
    leftward = rightward = free
    stride = 1
    while leftward and stride < MAX_SIDE:
        seeds |= seeds << stride & rightward | seeds >> stride & leftward
        rightward &= rightward << stride
        leftward &= leftward >> stride
        stride *= 2
    return seeds
