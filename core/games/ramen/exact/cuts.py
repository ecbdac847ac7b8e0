"""Whether a node can still lead to a better layout. exact.py argues each cut."""

from core.compiled.kernels import inlined
from core.compiled.simd import Vector, any_set, count_set, from_next, from_previous, load, store
from core.games.ramen.exact.bitboard import around, first_cell, in_squares, run_starts, runs_from
from core.games.ramen.exact.records import MEMO_BITS, NO_SHOP, Record

FAR = 4  # with this much slack, hardly any cell is too far for a door
FEW_KINDS = 20  # with more, the exact knapsack takes longer than it saves
SCRAMBLE = 0x2545F4914F6CDD1D


@inlined
def is_promising(tree: Record, node: Record) -> bool:
    """Apply every cut. A node that passes has its remaining shops' positions in `tree.spots`."""
    if not tree.any_thin:
        store(node.usable, in_squares(load(node.usable)))
    while True:
        slack, beyond = _slack(tree, node)
        if slack < 0:
            return False
        slack, paid = _pay_tolls(tree, node, beyond, slack)
        if slack < 0:
            return False
        usable, key = load(node.usable), node.key
        if not _find_spots(tree, node, _porches(tree, load(node.free), paid, beyond, slack)):
            return False
        if key == node.key and not any_set(usable ^ load(node.usable)):
            return True


@inlined
def is_sweeping(tree: Record, node: Record) -> bool:
    return any_set(load(node.usable) & load(tree.half))


@inlined
def flood(tree: Record, cells: Vector, within: Vector) -> Vector:
    while True:
        tree.work += 1
        grown = around(around(cells) & within) & within
        if not any_set(grown ^ cells):
            return cells
        cells = grown


@inlined
def give_up(node: Record, head: Record) -> None:
    """Leave out a shop and its later twins."""
    node.hoped_worth -= head.kind_worth
    node.hoped_area -= head.kind_area
    node.key -= head.kind_key


@inlined
def _slack(tree: Record, node: Record) -> tuple[int, Vector]:
    """How many more cells may be wasted, and the cells that do not count against that."""
    half = load(tree.half)
    nowhere = half & 0
    dead = load(node.free) & ~load(node.usable)
    inside, outside = count_set(dead & half), count_set(dead & ~half)
    if inside > tree.most_waste or node.hoped_worth <= tree.best:
        return -1, nowhere
    least_area = max(tree.least_area, node.hoped_area - _dispensable_area(tree, node, node.kinds, node.key))
    allowed = tree.cells - least_area
    if is_sweeping(tree, node):
        return min(tree.most_waste, allowed - max(outside, tree.waste_beyond)) - inside, ~half
    if inside < tree.least_waste or inside + tree.waste_beyond > allowed:
        return -1, nowhere
    return allowed - inside - outside, nowhere


@inlined
def _pay_tolls(tree: Record, node: Record, beyond: Vector, slack: int) -> tuple[int, Vector]:
    """The slack less one for each barrier round a door, and the cells that then cost a path nothing."""
    free, usable, ring = load(node.free), load(node.usable), load(tree.ring)
    paid, exits = free & (~usable | beyond), ring | beyond
    waiting = load(node.doors)
    while any_set(waiting):
        yard = first_cell(waiting)
        while not any_set(yard & exits):
            tree.work += 1
            barrier = around(yard) & free & ~yard
            if any_set(barrier & paid):
                yard |= barrier & paid
                continue
            slack -= 1
            if slack < 0 or not any_set(barrier):
                return -1, paid
            paid |= barrier
            yard |= barrier
        waiting &= ~yard
        if any_set(yard & ring) and not any_set(yard & usable):
            store(node.doors, load(node.doors) & ~yard)
    return slack, paid


@inlined
def _porches(tree: Record, free: Vector, paid: Vector, beyond: Vector, slack: int) -> Vector:
    """The cells from which a new door's path would cost no more than the slack."""
    if slack >= FAR:
        return free
    exits = load(tree.ring) | beyond
    reached = flood(tree, exits & paid, paid)
    for _ in range(slack):
        reached = (around(reached) | exits) & free
        reached = flood(tree, reached, reached | paid)
    return reached


@inlined
def _find_spots(tree: Record, node: Record, porches: Vector) -> bool:
    """Drop the shops that fit nowhere, and the cells that none can cover. False if that loses too much."""
    _fill_tables(tree, load(node.usable), porches)
    sweeping = is_sweeping(tree, node)
    kinds = area = key = 0
    for slot in range(node.kinds):
        head = node.heads[slot]
        if head == NO_SHOP:
            continue
        shop = tree.shops[head]
        if not _find_shop_spots(tree, shop, kinds):
            give_up(node, shop)
            if node.hoped_worth <= tree.best:
                return False
            continue
        node.heads[kinds] = head
        kinds, area, key = kinds + 1, area + shop.kind_area, key + shop.kind_key
        if not sweeping and kinds > 1:
            excess = area - count_set(_covered(tree))
            if excess > 0 and excess > _dispensable_area(tree, node, kinds, key):
                return False
    node.kinds = kinds
    store(node.usable, _covered(tree))
    return kinds > 0


@inlined
def _fill_tables(tree: Record, usable: Vector, porches: Vector) -> None:
    store(tree.porches[0], from_previous(porches))
    store(tree.porches[1], porches)
    for height in range(1, tree.tallest + 1):
        porches = from_next(porches)
        store(tree.porches[height + 1], porches)
        store(tree.columns[height], usable)
        store(tree.tops[height], usable ^ usable)
        usable &= from_next(usable)


@inlined
def _find_shop_spots(tree: Record, shop: Record, slot: int) -> bool:
    anywhere = load(tree.ring) & 0
    tree.work += shop.turns
    for turn in range(shop.turns):
        shape = shop.shapes[turn]
        tops, porches = tree.tops[shape.height], load(tree.porches[shape.door_y])
        stretch = shape.stretch[0], shape.stretch[1], shape.stretch[2], shape.stretch[3]
        facing = porches >> shape.door_x - 1 if shape.door_x else porches << 1
        spots = run_starts(load(tree.columns[shape.height]), stretch) & facing
        store(tree.spots[slot, turn], spots)
        store(tops, load(tops) | runs_from(spots, stretch))
        anywhere |= spots
    return any_set(anywhere)


@inlined
def _covered(tree: Record) -> Vector:
    """The cells under the shops tried so far. Each top row is drawn down once for every row of height."""
    covered = reaching = load(tree.tops[tree.tallest])
    for height in range(tree.tallest - 1, 0, -1):
        reaching |= load(tree.tops[height])
        covered = from_previous(covered) | reaching
    return covered


@inlined
def _dispensable_area(tree: Record, node: Record, kinds: int, key: int) -> int:
    """The most area that a better layout can leave out, of the node's first so many kinds."""
    if kinds > FEW_KINDS or not tree.keyed:
        return node.hoped_area
    spare = node.hoped_worth - tree.best - 1
    memo = tree.memo[(key * SCRAMBLE + spare) * SCRAMBLE >> 64 - MEMO_BITS & 2**MEMO_BITS - 1]
    if memo.key != key or memo.spare != spare:
        memo.key, memo.spare, memo.area = key, spare, _knapsack(tree, node, kinds, spare)
    return memo.area


@inlined
def _knapsack(tree: Record, node: Record, kinds: int, spare: int) -> int:
    cheapest = tree.cheapest
    cheapest[0] = most = 0
    for slot in range(kinds):
        index = node.heads[slot]
        while index != NO_SHOP:
            shop = tree.shops[index]
            index = shop.twin
            if shop.worth > spare:
                continue
            if most + shop.area >= len(cheapest):
                return node.hoped_area
            tree.work += most >> 3
            for area in range(most + 1, most + shop.area + 1):
                cheapest[area] = spare + 1
            for area in range(most, -1, -1):
                cheapest[area + shop.area] = min(cheapest[area + shop.area], cheapest[area] + shop.worth)
            most += shop.area
            while cheapest[most] > spare:
                most -= 1
    return most
