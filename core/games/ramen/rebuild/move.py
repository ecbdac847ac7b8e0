"""One move of the large-lot search: clear a window of the lot, and fill it again from the unplaced shops."""

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.compiled.random_numbers import below, uniform
from core.games.ramen.instance import MAX_SHOPS, MAX_SIDE
from core.games.ramen.packed import EMPTY, ONE, TURN, UNPLACED, Record, Spot, has, spot_at, spot_in
from core.games.ramen.rebuild.lanes import (
    ANY_LENGTH,
    OUT,
    build,
    column_and_row,
    connect,
    demolish,
    disconnect,
    door_of,
)
from core.games.ramen.rebuild.snug import NO_SPOT, measure, snuggest

AIM_AT_WASTE = 0.75  # the chance that the window is put over a cell of unused room
REROUTE = 0.17  # the chance that the lanes through the window may move too
MARGIN = 1  # of the site, round the cleared shops
ORDER_NOISE = 0.5  # shops are tried in order of appeal, each cut by up to this share
RIVALS = 2  # so many shops that fit compete for each placement
RIVAL_NOISE = 4.0
SIZE_CREDIT = 0.65  # against a rival's cost, for each cell of its width and height
APPEAL_CREDIT = 0.13  # and for each unit of its appeal
LONGEST_LANE = 7
HOPE = 1.04  # how much denser in weight than the cleared shops, or the usual, new ones may prove

MOVE = np.dtype(
    [
        ("reach", np.int64),  # a window's sides are from a quarter of this up to it
        ("kept", np.uint8, MAX_SHOPS),
        ("weight", np.float64, MAX_SHOPS),  # what the search takes a shop to be worth, about 1 a cell
        ("gain", np.float64),  # in weight, so far
        ("hope", np.float64),  # the most weight that a cell of the site is expected to bring
        ("pool_size", np.int64),
        ("pool", np.int64, MAX_SHOPS),  # the shops yet to try; the next is last
        ("priority", np.float64, MAX_SHOPS),  # by place in the pool
        ("rivals", np.int64, RIVALS),
        ("lifted_count", np.int64),
        ("lifted", np.int64, MAX_SHOPS),  # the door cells that await a lane
    ],
    align=True,
)


@kernel
def ruin(lot: Record, layout: Record, site: Record, move: Record, router: Record) -> None:
    """Clear the shops under a random window, and make the site their surroundings."""
    left, top, right, bottom = _window(lot, layout, move, router.chance)
    site.left, site.top, site.right, site.bottom = left, top, right, bottom
    move.gain, move.pool_size, cleared = 0.0, 0, 0
    for shop in range(lot.shops):
        if layout.spots[shop, TURN] != UNPLACED:
            spot = spot_in(lot, layout.spots, shop)
            misses = (spot.x >= right) | (spot.x + spot.width <= left)
            if misses | (spot.y >= bottom) | (spot.y + spot.height <= top) or move.kept[shop]:
                continue
            site.left, site.right = min(site.left, spot.x), max(site.right, spot.x + spot.width)
            site.top, site.bottom = min(site.top, spot.y), max(site.bottom, spot.y + spot.height)
            disconnect(layout, door_of(spot))
            demolish(lot, layout, shop)
            move.gain -= move.weight[shop]
            cleared += lot.area[shop]
        _enlist(move, shop, _appeal(lot, move, shop) * (1 - ORDER_NOISE * uniform(router.chance)))
    move.hope = HOPE * max(-move.gain / max(cleared, 1), 1.0)
    site.effort += move.pool_size**2 // 16  # for sorting
    if uniform(router.chance) < REROUTE:
        _lift_lanes(lot, layout, site, move)
    margin = MAX_SIDE if site.everywhere else MARGIN
    site.left, site.right = max(site.left - margin, 0), min(site.right + margin, lot.width)
    site.top, site.bottom = max(site.top - margin, 0), min(site.bottom + margin, lot.height)


@kernel
def recreate(lot: Record, layout: Record, site: Record, move: Record, router: Record, needed: float) -> bool:
    """Fill the site. If it gives up, for a door shut in or too little gain, the layout is spoilt."""
    measure(lot, layout, site)
    while move.pool_size and move.gain + move.hope * site.cells >= needed:
        spot = _next_spot(lot, layout, site, move, router.chance)
        if spot.shop == UNPLACED:
            break
        build(lot, layout, spot)
        if not relay_lanes(lot, layout, site, move, router):
            return False
        if connect(lot, layout, router, door_of(spot), ANY_LENGTH if site.everywhere else LONGEST_LANE):
            move.gain += move.weight[spot.shop]
        else:
            demolish(lot, layout, spot.shop)
        measure(lot, layout, site)
    return relay_lanes(lot, layout, site, move, router) and move.gain + move.hope * site.cells >= needed


@kernel
def relay_lanes(lot: Record, layout: Record, site: Record, move: Record, router: Record) -> bool:
    """Connect the lifted doors in a random order, and say whether all could be."""
    connected = True
    while move.lifted_count:
        index = below(router.chance, move.lifted_count)
        move.lifted_count -= 1
        door, move.lifted[index] = move.lifted[index], move.lifted[move.lifted_count]
        site.promised[column_and_row(door)[1]] = EMPTY
        connected = connected and connect(lot, layout, router, door, ANY_LENGTH)
    return connected


@inlined
def _window(lot: Record, layout: Record, move: Record, chance: np.ndarray) -> tuple[int, int, int, int]:
    """Its left, top, right and bottom. It holds a cell of the lot, and may reach beyond."""
    tries = 30 if uniform(chance) < AIM_AT_WASTE else 0
    x, y = below(chance, lot.width), below(chance, lot.height)
    while tries and not has(layout.room, x, y):
        x, y, tries = below(chance, lot.width), below(chance, lot.height), tries - 1
    least = (move.reach + 1) // 4 + 1
    width = least + below(chance, move.reach - least + 1)
    height = least + below(chance, move.reach - least + 1)
    left, top = x - below(chance, width), y - below(chance, height)
    return left, top, left + width, top + height


@inlined
def _appeal(lot: Record, move: Record, shop: int) -> float:
    """A shop's weight, with what it has above the usual for its area counted twice."""
    return 2 * move.weight[shop] - lot.area[shop]


@inlined
def _enlist(move: Record, shop: int, priority: float) -> None:
    place = move.pool_size
    while place and move.priority[place - 1] > priority:
        move.pool[place], move.priority[place] = move.pool[place - 1], move.priority[place - 1]
        place -= 1
    move.pool[place], move.priority[place] = shop, priority
    move.pool_size += 1


@inlined
def _lift_lanes(lot: Record, layout: Record, site: Record, move: Record) -> None:
    """Disconnect the doors whose lanes touch the site. They are connected again round the first new shop."""
    for shop in range(lot.shops):
        if layout.spots[shop, TURN] != UNPLACED:
            spot = spot_in(lot, layout.spots, shop)
            if _passes(layout, site, door_of(spot)):
                disconnect(layout, door_of(spot))
                site.promised[spot.door_y] |= ONE << spot.door_x
                move.lifted[move.lifted_count] = door_of(spot)
                move.lifted_count += 1


@inlined
def _passes(layout: Record, site: Record, cell: int) -> bool:
    while True:
        x, y = column_and_row(cell)
        if site.left - 1 <= x <= site.right and site.top - 1 <= y <= site.bottom:
            return True
        if layout.onward[cell] == OUT:
            return False
        cell += layout.onward[cell]


@inlined
def _next_spot(lot: Record, layout: Record, site: Record, move: Record, chance: np.ndarray) -> Spot:
    """The best spot of the next few shops that fit. Misfits leave the pool, and so does the winner."""
    least, best = NO_SPOT, spot_at(lot, UNPLACED, 0, 0, 0)
    rivals = 0
    while move.pool_size and rivals < RIVALS:
        move.pool_size -= 1
        shop = move.pool[move.pool_size]
        if lot.area[shop] > site.cells:
            continue
        cost, spot = snuggest(lot, layout, site, chance, shop)
        if cost == NO_SPOT:
            continue
        move.rivals[rivals] = shop
        rivals += 1
        cost += RIVAL_NOISE * uniform(chance)
        cost -= SIZE_CREDIT * (spot.width + spot.height) + APPEAL_CREDIT * _appeal(lot, move, shop)
        if cost < least:
            least, best = cost, spot
    for rival in range(rivals - 1, -1, -1):
        if move.rivals[rival] != best.shop:
            move.pool[move.pool_size] = move.rivals[rival]
            move.pool_size += 1
    return best
