"""The part of the lot that is being rebuilt, and the choice of the snuggest spot in it for a shop."""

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
    count_cells,
    facing,
    span,
    spot_at,
    whole,
)

NEAR = 4  # a door may be this many cells from a lane or the street, except on a site that is the whole lot
# A spot's cost counts the edges of the shop that face open room, and then:
SLIVER_COST = 0.75  # more for such an edge, if the gap is one cell wide
LANE_COST = 1.0  # for each cell of lane that the door seems to need
SPOT_NOISE = 2.0
NO_SPOT = np.inf

SITE = np.dtype(
    [
        ("left", np.int64),
        ("right", np.int64),  # exclusive, as is the bottom
        ("top", np.int64),
        ("bottom", np.int64),
        ("everywhere", np.bool_),  # the site is the whole lot, and lanes may be of any length
        ("effort", np.int64),  # rows scanned, by which the work is cut into slices
        ("cells", np.int64),  # of room
        ("widest", np.int64),  # how far `runs` is filled in
        ("promised", np.uint64, ROWS),  # doors whose lanes have been lifted, and will be laid again
        ("runs", np.uint64, (MAX_SIDE + 1, ROWS)),  # by width, the cells that start so long a run of room
        ("near", np.uint64, (NEAR + 1, ROWS)),  # by distance, the free cells so near a lane or the street
        ("run_rows", np.uint64, MAX_SIDE + 1),  # by width, a bit for each row that has such a run
        ("fits", np.uint64, ROWS),  # top-left cells for the shape in hand
    ],
    align=True,
)


@kernel
def measure(lot: Record, layout: Record, site: Record) -> None:
    """Bring the site's tables up to date with the layout."""
    columns = span(site.left, site.right - site.left)
    site.cells, site.widest, site.run_rows[1] = 0, 1, span(site.top, site.bottom - site.top)
    for y in range(site.top, site.bottom):
        site.runs[1, y] = layout.room[y] & columns & ~site.promised[y]
        site.cells += count_cells(site.runs[1, y])
    top, bottom = site.top - 1, site.bottom + 1
    site.effort += bottom - top
    for y in range(top, bottom):
        site.near[0, y] = layout.lanes[y] | site.promised[y]
    for distance in range(NEAR):
        above, here = layout.lanes[top - 1], site.near[distance, top]
        for y in range(top, bottom):
            below = site.near[distance, y + 1] if y + 1 < bottom else layout.lanes[y + 1]
            reached = here | here << 1 | here >> 1 | above | below | lot.ring[y]
            site.near[distance + 1, y] = reached & layout.room[y] | here
            above, here = here, below
    if site.everywhere:
        for y in range(top, bottom):
            site.near[NEAR, y] |= layout.room[y]


@kernel
def snuggest(lot: Record, layout: Record, site: Record, chance: np.ndarray, shop: int) -> tuple[float, Spot]:
    """The shop's cheapest spot and its cost, which is NO_SPOT if it has none."""
    least, best = NO_SPOT, spot_at(lot, shop, 0, 0, 0)
    for turn in range(lot.rotations):
        shape = spot_at(lot, shop, turn, 0, 0)
        rows = found = _find_fits(site, shape)
        while rows:
            y = trailing_zeros(rows)
            rows &= rows - ONE
            corners = _corners(site, y, found)
            while corners:
                spot = spot_at(lot, shop, turn, trailing_zeros(corners), y)
                corners &= corners - ONE
                cost = _cost(layout, site, spot)
                if cost < least and (cost := cost + SPOT_NOISE * uniform(chance)) < least:
                    least, best = cost, spot
    return least, best


@inlined
def _find_runs(site: Record, width: int) -> None:
    while site.widest < width:
        rows = EMPTY
        for y in range(site.top, site.bottom):
            starts = site.runs[site.widest, y] & site.runs[1, y] >> site.widest
            site.runs[site.widest + 1, y] = starts
            rows |= np.uint64(starts != EMPTY) << y
        site.widest += 1
        site.run_rows[site.widest] = rows


@inlined
def _find_fits(site: Record, shape: Spot) -> Row:
    """Fill in `fits`, and return a bit for each of its rows that holds any."""
    _find_runs(site, shape.width)
    rows, found = site.run_rows[shape.width], EMPTY
    for _ in range(shape.height - 1):
        rows &= rows >> 1
    while rows:
        y = trailing_zeros(rows)
        rows &= rows - ONE
        fits = facing(site.near[NEAR, y + shape.door_y], shape.door_x)
        for row in range(y, y + shape.height):
            fits &= site.runs[shape.width, row]
        site.fits[y] = fits
        found |= np.uint64(fits != EMPTY) << y
        site.effort += 1
    return found


@inlined
def _corners(site: Record, y: int, rows: Row) -> Row:
    """The fits of a row that are stopped on one side across, and on one side up or down."""
    fits = site.fits[y]
    between = site.fits[y - 1] & site.fits[y + 1] if (rows << 1 & rows >> 1) >> y & ONE else EMPTY
    return fits & ~(fits << 1 & fits >> 1) & ~between


@inlined
def _cost(layout: Record, site: Record, spot: Spot) -> float:
    across, down = span(spot.x, spot.width), span(spot.y, spot.height)
    cost = (
        _exposure(layout.room, across, spot.y - 1, -1)
        + _exposure(layout.room, across, spot.y + spot.height, 1)
        + _exposure(layout.room_columns, down, spot.x - 1, -1)
        + _exposure(layout.room_columns, down, spot.x + spot.width, 1)
    )
    distance = NEAR
    for steps in range(NEAR):
        distance -= whole(site.near[steps, spot.door_y] >> spot.door_x & ONE)
    return cost + LANE_COST * distance


@inlined
def _exposure(room: np.ndarray, side: Row, line: int, outward: int) -> float:
    open_edges = room[line] & side
    return count_cells(open_edges) + SLIVER_COST * count_cells(open_edges & ~room[line + outward])
