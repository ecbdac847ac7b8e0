"""Bottom-Left placement: a shop enters at the top right and slides down and left, always legally.

In the plain form, the shop slides down as far as it can, then left as far as it can, and repeats. In the
enhanced form, it tries to slide down again after every single step to the left. In both forms, a shop that
can move neither down nor left tries one diagonal step.
"""

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.games.ramen.instance import MAX_SHOPS, MAX_SIDE
from core.games.ramen.packed import EMPTY, ONE, ROWS, Record, Row, Spot, facing, has, save_spot, span, spot_at

DOWN, LEFT, DIAGONAL = (0, 1), (-1, 0), (-1, 1)

LAYOUT = np.dtype(
    [
        ("score", np.int64),
        ("work", np.int64),  # rows scanned, by which the work is cut into slices
        ("free", np.uint64, ROWS),  # [y] the cells that are neither blocked nor built on
        ("doors", np.uint64, ROWS),  # [y] the door cells
        ("reachable", np.uint64, ROWS),  # [y] the free cells that the last flood fill reached
        ("fits", np.uint64, ROWS),  # [y] top-left cells where the current shop fits with a reachable door
        ("position_count", np.int64),
        ("positions", np.int64, (2 * MAX_SIDE, 2)),  # [step, 2] each x and y of the last shop as it slid
        ("spots", np.int8, (MAX_SHOPS, 3)),  # [shop, 3] x, y and turn
    ],
    align=True,
)


@inlined
def put(lot: Record, layout: Record, spot: Spot) -> None:
    _flip(layout, spot)
    layout.doors[spot.door_y] |= ONE << spot.door_x
    layout.score += lot.worth[spot.shop]
    save_spot(layout.spots, spot)


@kernel
def slide_into_place(lot: Record, layout: Record, shop: int, turn: int, enhanced: bool) -> None:
    """Place a shop, and record its `positions`. It has none if there is no legal spot for it."""
    layout.position_count = 0
    shape = spot_at(lot, shop, turn, 0, 0)
    if not (_find_fits(lot, layout, shape) and _enter(lot, layout, shape)):
        return
    while True:
        before = layout.position_count
        while _slide(lot, layout, shape, DOWN):
            pass
        while _slide(lot, layout, shape, LEFT) and not enhanced:
            pass
        if layout.position_count == before and not _slide(lot, layout, shape, DIAGONAL):
            put(lot, layout, spot_at(lot, shop, turn, *_position(layout)))
            return


@inlined
def _find_fits(lot: Record, layout: Record, shape: Spot) -> bool:
    _flood(lot, layout)
    layout.fits[:] = anywhere = EMPTY
    for y in range(lot.height - shape.height + 1):
        clear = lot.floor[y]
        for row in range(y, y + shape.height):
            clear &= layout.free[row] & ~layout.doors[row]
        for _ in range(shape.width - 1):
            clear &= clear >> 1
        layout.fits[y] = clear & facing(layout.reachable[y + shape.door_y], shape.door_x)
        anywhere |= layout.fits[y]
    return anywhere != EMPTY


@inlined
def _enter(lot: Record, layout: Record, shape: Spot) -> bool:
    """Start at the legal spot that is fewest steps from the top right corner. Ties go to the highest."""
    right, bottom = lot.width - shape.width, lot.height - shape.height
    for distance in range(right + bottom + 1):
        layout.work += lot.height
        for y in range(max(distance - right, 0), min(distance, bottom) + 1):
            x = right - distance + y
            if has(layout.fits, x, y) and _visit(lot, layout, spot_at(lot, shape.shop, shape.turn, x, y)):
                return True
    return False


@inlined
def _position(layout: Record) -> tuple[int, int]:
    return layout.positions[layout.position_count - 1, 0], layout.positions[layout.position_count - 1, 1]


@kernel
def _slide(lot: Record, layout: Record, shape: Spot, move: tuple[int, int]) -> bool:
    x, y = _position(layout)
    x, y = x + move[0], y + move[1]
    return (
        x >= 0 and has(layout.fits, x, y) and _visit(lot, layout, spot_at(lot, shape.shop, shape.turn, x, y))
    )


@kernel
def _visit(lot: Record, layout: Record, spot: Spot) -> bool:
    """Add a spot that fits to `positions`, unless some door would then have no path."""
    if _may_divide(lot, layout, spot):
        _flip(layout, spot)
        _flood(lot, layout)
        _flip(layout, spot)
        shut_in = EMPTY
        for y in range(lot.height):
            shut_in |= layout.doors[y] & ~layout.reachable[y]
        if shut_in or not has(layout.reachable, spot.door_x, spot.door_y):
            return False
    layout.positions[layout.position_count, 0], layout.positions[layout.position_count, 1] = spot.x, spot.y
    layout.position_count += 1
    return True


@inlined
def _may_divide(lot: Record, layout: Record, spot: Spot) -> bool:
    """Whether the free cells around a spot form two or more pieces. If not, any path can go around it."""
    x, y, across, down = spot.x - 1, spot.y - 1, 1, 0
    changes, was_open = 0, _open(lot, layout, x, y)
    for length in (spot.width, spot.height, spot.width, spot.height):
        layout.work += length
        for _ in range(length + 1):
            x, y = x + across, y + down
            is_open = _open(lot, layout, x, y)
            changes, was_open = changes + (is_open != was_open), is_open
        across, down = -down, across
    return changes > 2


@inlined
def _open(lot: Record, layout: Record, x: int, y: int) -> bool:
    """Whether the cell is free. Cells outside the lot are the street, and count as free."""
    return not (0 <= x < lot.width and 0 <= y < lot.height) or has(layout.free, x, y)


@inlined
def _flip(layout: Record, spot: Spot) -> None:
    for y in range(spot.y, spot.y + spot.height):
        layout.free[y] ^= span(spot.x, spot.width)


@kernel
def _flood(lot: Record, layout: Record) -> None:
    """Flood fill from the ring to find the reachable cells. It passes down and up the rows in turn."""
    layout.reachable[:] = EMPTY
    y, direction, grew = 0, 1, True
    while grew:
        grew = False
        layout.work += 2 * lot.height
        for _ in range(lot.height):
            seeds = (
                (layout.reachable[y - 1] | layout.reachable[y + 1] | lot.ring[y])
                & layout.free[y]
                & ~layout.reachable[y]
            )
            if seeds:
                layout.reachable[y] |= _runs_through(seeds, layout.free[y])
                grew = True
            y += direction
        y, direction = y - direction, -direction


@inlined
def _runs_through(seeds: Row, free: Row) -> Row:
    """The runs of free cells that contain a seed. The shift doubles each time, so few steps are needed."""
    leftward = rightward = free
    shift = 1
    while leftward and shift < MAX_SIDE:
        seeds |= seeds << shift & rightward | seeds >> shift & leftward
        rightward &= rightward << shift
        leftward &= leftward >> shift
        shift *= 2
    return seeds
