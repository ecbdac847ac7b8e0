"""One move of ruin and recreate.

Ruin removes the shops under a random window. The *region* is the rectangle around the window and those shops.
Recreate fills the region greedily from the *pool* of unplaced shops: the next few shops that fit each find
their best spot, and the one with the lowest cost is placed. Random noise makes each move different.
"""

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.compiled.random_numbers import below, uniform
from core.games.ramen.instance import MAX_SHOPS, MAX_SIDE
from core.games.ramen.packed import EMPTY, ONE, TURN, UNPLACED, Record, Spot, has, spot_at, spot_in
from core.games.ramen.rebuild.best_fit import NO_SPOT, best_fit, update_tables
from core.games.ramen.rebuild.paths import (
    ANY_LENGTH,
    OUT,
    build,
    column_and_row,
    connect,
    demolish,
    disconnect,
    door_of,
)

# These numbers were tuned by experiment. They affect how soon good layouts are found, never their legality.
AIM_AT_WASTE = 0.75  # the chance that the window is put over a spare cell, since only there can area be won
AIM_TRIES = 30  # random cells to try for that; a full lot may have no spare cell
REROUTE = 0.17  # the chance that paths through the region may move too; low, since it takes more searches
MARGIN = 1  # cells added around the region, so that new shops can use the gaps beside the old ones
ORDER_NOISE = 0.5  # shops are tried in order of merit, each reduced at random by up to this share
CANDIDATES = 2  # shops that compete for each placement; each one costs a scan of the region
CANDIDATE_NOISE = 4.0  # the most that is added at random to a candidate's cost
SIZE_CREDIT = 0.65  # taken off that cost for each cell of width and height, since large shops have more edges
MERIT_CREDIT = 0.13  # taken off that cost for each unit of merit
LONGEST_PATH = 7  # new path cells for one door; a longer path wastes more than a shop is likely to gain
DENSITY_MARGIN = 1.04  # new shops may weigh this many times as much per cell as the removed or typical ones

MOVE = np.dtype(
    [
        ("longest_side", np.int64),  # of a window; the shortest is about a quarter of this
        ("kept", np.uint8, MAX_SHOPS),  # [shop] whether it must stay where it is
        ("weight", np.float64, MAX_SHOPS),  # [shop] its worth in the objective, about 1 for each cell
        ("gain", np.float64),  # the weight placed so far, less the weight removed
        ("best_density", np.float64),  # the most weight that a cell of the region is expected to bring
        ("pool_size", np.int64),
        ("pool", np.int64, MAX_SHOPS),  # the shops yet to try; the next is last
        ("priority", np.float64, MAX_SHOPS),  # [place in the pool] in increasing order
        ("candidates", np.int64, CANDIDATES),  # the shops that compete for the next placement
        ("disconnected_count", np.int64),
        ("disconnected", np.int64, MAX_SHOPS),  # the door cells that need a new path
    ],
    align=True,
)


@kernel
def ruin(lot: Record, layout: Record, region: Record, move: Record, bfs: Record) -> None:
    """Remove the shops under a random window, set the region around them, and fill the pool."""
    left, top, right, bottom = _window(lot, layout, move, bfs.rng)
    region.left, region.top, region.right, region.bottom = left, top, right, bottom
    move.gain, move.pool_size, cleared = 0.0, 0, 0
    for shop in range(lot.shops):
        if layout.spots[shop, TURN] != UNPLACED:
            spot = spot_in(lot, layout.spots, shop)
            misses = (spot.x >= right) | (spot.x + spot.width <= left)
            if misses | (spot.y >= bottom) | (spot.y + spot.height <= top) or move.kept[shop]:
                continue
            region.left, region.right = min(region.left, spot.x), max(region.right, spot.x + spot.width)
            region.top, region.bottom = min(region.top, spot.y), max(region.bottom, spot.y + spot.height)
            disconnect(layout, door_of(spot))
            demolish(lot, layout, shop)
            move.gain -= move.weight[shop]
            cleared += lot.area[shop]
        _add_to_pool(move, shop, _merit(lot, move, shop) * (1 - ORDER_NOISE * uniform(bfs.rng)))
    move.best_density = DENSITY_MARGIN * max(-move.gain / max(cleared, 1), 1.0)
    region.work += move.pool_size**2 // 16  # for sorting
    if uniform(bfs.rng) < REROUTE:
        _disconnect_doors(lot, layout, region, move)
    margin = MAX_SIDE if region.everywhere else MARGIN
    region.left, region.right = max(region.left - margin, 0), min(region.right + margin, lot.width)
    region.top, region.bottom = max(region.top - margin, 0), min(region.bottom + margin, lot.height)


@kernel
def recreate(lot: Record, layout: Record, region: Record, move: Record, bfs: Record, needed: float) -> bool:
    """Fill the region. False if a door has no path, or the gain cannot reach `needed`.

    After False, the layout may be illegal, and the caller must restore it.
    """
    update_tables(lot, layout, region)
    while move.pool_size and move.gain + move.best_density * region.cells >= needed:
        spot = _next_spot(lot, layout, region, move, bfs.rng)
        if spot.shop == UNPLACED:
            break
        build(lot, layout, spot)
        if not reconnect_doors(lot, layout, region, move, bfs):
            return False
        if connect(lot, layout, bfs, door_of(spot), ANY_LENGTH if region.everywhere else LONGEST_PATH):
            move.gain += move.weight[spot.shop]
        else:
            demolish(lot, layout, spot.shop)
        update_tables(lot, layout, region)
    return (
        reconnect_doors(lot, layout, region, move, bfs)
        and move.gain + move.best_density * region.cells >= needed
    )


@kernel
def reconnect_doors(lot: Record, layout: Record, region: Record, move: Record, bfs: Record) -> bool:
    """Connect the disconnected doors in a random order. Returns whether all of them found a path."""
    connected = True
    while move.disconnected_count:
        index = below(bfs.rng, move.disconnected_count)
        move.disconnected_count -= 1
        door, move.disconnected[index] = move.disconnected[index], move.disconnected[move.disconnected_count]
        region.waiting_doors[column_and_row(door)[1]] = EMPTY
        connected = connected and connect(lot, layout, bfs, door, ANY_LENGTH)
    return connected


@inlined
def _window(lot: Record, layout: Record, move: Record, rng: np.ndarray) -> tuple[int, int, int, int]:
    """A random window's left, top, right and bottom. It may lie partly outside the lot."""
    tries = AIM_TRIES if uniform(rng) < AIM_AT_WASTE else 0
    x, y = below(rng, lot.width), below(rng, lot.height)
    while tries and not has(layout.spare, x, y):
        x, y, tries = below(rng, lot.width), below(rng, lot.height), tries - 1
    least = (move.longest_side + 1) // 4 + 1
    width = least + below(rng, move.longest_side - least + 1)
    height = least + below(rng, move.longest_side - least + 1)
    left, top = x - below(rng, width), y - below(rng, height)
    return left, top, left + width, top + height


@inlined
def _merit(lot: Record, move: Record, shop: int) -> float:
    """A shop's weight, plus the amount by which that exceeds its area. This favours large and dense shops."""
    return 2 * move.weight[shop] - lot.area[shop]


@inlined
def _add_to_pool(move: Record, shop: int, priority: float) -> None:
    """Insert the shop so that the pool stays sorted by priority."""
    place = move.pool_size
    while place and move.priority[place - 1] > priority:
        move.pool[place], move.priority[place] = move.pool[place - 1], move.priority[place - 1]
        place -= 1
    move.pool[place], move.priority[place] = shop, priority
    move.pool_size += 1


@inlined
def _disconnect_doors(lot: Record, layout: Record, region: Record, move: Record) -> None:
    """Remove the paths that touch the region. They are found again after the first new shop is placed."""
    for shop in range(lot.shops):
        if layout.spots[shop, TURN] != UNPLACED:
            spot = spot_in(lot, layout.spots, shop)
            if _touches_region(layout, region, door_of(spot)):
                disconnect(layout, door_of(spot))
                region.waiting_doors[spot.door_y] |= ONE << spot.door_x
                move.disconnected[move.disconnected_count] = door_of(spot)
                move.disconnected_count += 1


@inlined
def _touches_region(layout: Record, region: Record, cell: int) -> bool:
    """Whether the path from this cell to the street passes through or beside the region."""
    while True:
        x, y = column_and_row(cell)
        if region.left - 1 <= x <= region.right and region.top - 1 <= y <= region.bottom:
            return True
        if layout.to_street[cell] == OUT:
            return False
        cell += layout.to_street[cell]


@inlined
def _next_spot(lot: Record, layout: Record, region: Record, move: Record, rng: np.ndarray) -> Spot:
    """The best spot of the next few shops that fit.

    The chosen shop leaves the pool, and so do the shops that were found not to fit.
    """
    least, best = NO_SPOT, spot_at(lot, UNPLACED, 0, 0, 0)
    candidates = 0
    while move.pool_size and candidates < CANDIDATES:
        move.pool_size -= 1
        shop = move.pool[move.pool_size]
        if lot.area[shop] > region.cells:
            continue
        cost, spot = best_fit(lot, layout, region, rng, shop)
        if cost == NO_SPOT:
            continue
        move.candidates[candidates] = shop
        candidates += 1
        cost += CANDIDATE_NOISE * uniform(rng)
        cost -= SIZE_CREDIT * (spot.width + spot.height) + MERIT_CREDIT * _merit(lot, move, shop)
        if cost < least:
            least, best = cost, spot
    for candidate in range(candidates - 1, -1, -1):
        if move.candidates[candidate] != best.shop:
            move.pool[move.pool_size] = move.candidates[candidate]
            move.pool_size += 1
    return best
