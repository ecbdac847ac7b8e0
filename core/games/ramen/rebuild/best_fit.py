"""The best-fit rule: where in the region a shop leaves the fewest gaps.

A spot's cost is the number of the shop's edges that face a spare cell. So a shop prefers to touch other
shops, paths and the border. Gaps of one cell, and the path that the door needs, cost extra. Only spots in a
corner are compared. The tables of REGION find them with a few bit operations for each row.
"""

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.compiled.random_numbers import uniform
from core.compiled.simd import trailing_zeros
from core.games.ramen.instance import MAX_SIDE
from core.games.ramen.packed import (
    EMPTY,
    ONE,
    ROWS,
    Record,
    Row,
    Spot,
    as_int64,
    count_cells,
    facing,
    span,
    spot_at,
)

# These numbers were tuned by experiment. Costs are in units of one edge that faces a spare cell.
NEAR = 4  # the farthest that a door may be from a path or the street, unless the region is the whole lot
NARROW_GAP_COST = 0.75  # added for an edge beside a gap of one cell, which few shops can fill
PATH_COST = 1.0  # for each new path cell that the door seems to need
SPOT_NOISE = 2.0  # the most that is added at random, so that the same region is filled in different ways
NO_SPOT = np.inf

REGION = np.dtype(
    [
        ("left", np.int64),
        ("right", np.int64),  # exclusive, as is the bottom
        ("top", np.int64),
        ("bottom", np.int64),
        ("everywhere", np.bool_),  # the region is the whole lot, and paths may be of any length
        ("work", np.int64),  # rows scanned, by which the work is cut into slices
        ("cells", np.int64),  # how many spare cells it has
        ("widest", np.int64),  # how far `runs` is filled in
        ("waiting_doors", np.uint64, ROWS),  # [y] disconnected door cells, which must stay free
        ("runs", np.uint64, (MAX_SIDE + 1, ROWS)),  # [width, y] left ends of spare runs of that width
        ("near", np.uint64, (NEAR + 1, ROWS)),  # [distance, y] cells within it of a path or the street
        ("run_rows", np.uint64, MAX_SIDE + 1),  # [width] a bit for each row that has such a run
        ("fits", np.uint64, ROWS),  # [y] the top-left cells where the current shape fits
    ],
    align=True,
)


@kernel
def update_tables(lot: Record, layout: Record, region: Record) -> None:
    """Bring the region's tables up to date with the layout."""
    columns = span(region.left, region.right - region.left)
    region.cells, region.widest, region.run_rows[1] = 0, 1, span(region.top, region.bottom - region.top)
    for y in range(region.top, region.bottom):
        region.runs[1, y] = layout.spare[y] & columns & ~region.waiting_doors[y]
        region.cells += count_cells(region.runs[1, y])
    top, bottom = region.top - 1, region.bottom + 1
    region.work += bottom - top
    for y in range(top, bottom):
        region.near[0, y] = layout.paths[y] | region.waiting_doors[y]
    for distance in range(NEAR):
        above, here = layout.paths[top - 1], region.near[distance, top]
        for y in range(top, bottom):
            below = region.near[distance, y + 1] if y + 1 < bottom else layout.paths[y + 1]
            reached = here | here << 1 | here >> 1 | above | below | lot.ring[y]
            region.near[distance + 1, y] = reached & layout.spare[y] | here
            above, here = here, below
    if region.everywhere:
        for y in range(top, bottom):
            region.near[NEAR, y] |= layout.spare[y]


@kernel
def best_fit(lot: Record, layout: Record, region: Record, rng: np.ndarray, shop: int) -> tuple[float, Spot]:
    """The shop's cheapest spot and its cost, which is NO_SPOT if it has none."""
    least, best = NO_SPOT, spot_at(lot, shop, 0, 0, 0)
    for turn in range(lot.rotations):
        shape = spot_at(lot, shop, turn, 0, 0)
        rows = found = _find_fits(region, shape)
        while rows:
            y = trailing_zeros(rows)
            rows &= rows - ONE
            corners = _corners(region, y, found)
            while corners:
                spot = spot_at(lot, shop, turn, trailing_zeros(corners), y)
                corners &= corners - ONE
                cost = _cost(layout, region, spot)
                if cost < least and (cost := cost + SPOT_NOISE * uniform(rng)) < least:
                    least, best = cost, spot
    return least, best


@inlined
def _find_runs(region: Record, width: int) -> None:
    """Fill in `runs` and `run_rows` up to that width."""
    while region.widest < width:
        rows = EMPTY
        for y in range(region.top, region.bottom):
            starts = region.runs[region.widest, y] & region.runs[1, y] >> region.widest
            region.runs[region.widest + 1, y] = starts
            rows |= np.uint64(starts != EMPTY) << y
        region.widest += 1
        region.run_rows[region.widest] = rows


@inlined
def _find_fits(region: Record, shape: Spot) -> Row:
    """Fill in `fits`, and return a bit for each of its rows that holds any."""
    _find_runs(region, shape.width)
    rows, found = region.run_rows[shape.width], EMPTY
    for _ in range(shape.height - 1):
        rows &= rows >> 1
    while rows:
        y = trailing_zeros(rows)
        rows &= rows - ONE
        fits = facing(region.near[NEAR, y + shape.door_y], shape.door_x)
        for row in range(y, y + shape.height):
            fits &= region.runs[shape.width, row]
        region.fits[y] = fits
        found |= np.uint64(fits != EMPTY) << y
        region.work += 1
    return found


@inlined
def _corners(region: Record, y: int, rows: Row) -> Row:
    """The fits in row y that are in a corner: blocked to the left or right, and blocked above or below."""
    fits = region.fits[y]
    between = region.fits[y - 1] & region.fits[y + 1] if (rows << 1 & rows >> 1) >> y & ONE else EMPTY
    return fits & ~(fits << 1 & fits >> 1) & ~between


@inlined
def _cost(layout: Record, region: Record, spot: Spot) -> float:
    across, down = span(spot.x, spot.width), span(spot.y, spot.height)
    cost = (
        _open_edge_cost(layout.spare, across, spot.y - 1, -1)
        + _open_edge_cost(layout.spare, across, spot.y + spot.height, 1)
        + _open_edge_cost(layout.spare_columns, down, spot.x - 1, -1)
        + _open_edge_cost(layout.spare_columns, down, spot.x + spot.width, 1)
    )
    distance = NEAR
    for steps in range(NEAR):
        distance -= as_int64(region.near[steps, spot.door_y] >> spot.door_x & ONE)
    return cost + PATH_COST * distance


@inlined
def _open_edge_cost(spare: np.ndarray, side: Row, line: int, outward: int) -> float:
    """The cost of one side of a spot. `line` is the row or column just outside that side."""
    open_edges = spare[line] & side
    return count_cells(open_edges) + NARROW_GAP_COST * count_cells(open_edges & ~spare[line + outward])
