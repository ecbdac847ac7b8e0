"""The cuts: rules that prune a node when it cannot lead to a layout better than the incumbent.

A free cell is *usable* while some shop may still be built on it, and *dead* after that. Dead cells are waste.
The *slack* is the waste that a better layout may have, less the dead cells. A node is pruned when its slack
is negative. These are the cuts, with the reason why each is safe:

1. **Dead cells.** A door cell is dead. So is a cell that no remaining shop can cover. If no shop is one cell
   wide, so is a cell that lies in no 2 × 2 square of usable cells. A shop with no position is left out.
2. **Knapsack.** If few kinds of shop remain, a knapsack problem over them gives the most area that a better
   layout can leave out. That limits the waste.
3. **Large shops.** For each k, the k largest remaining kinds must fit in the cells that they can cover,
   except for the area that the knapsack allows them to leave out.
4. **Barriers.** A barrier is a set of usable cells that every path from some door to the ring must cross. The
   barriers that we find share no cell, so each wastes one more cell. During a sweep, only barriers inside
   the swept half count.
5. **Reachable door cells.** A new door's path also wastes each usable cell on it that is in no barrier. So a
   door can only be where a path needs no more such cells than the slack.
6. **Proven waste.** Earlier sweeps have proven a least waste for each half. A completed half with less
   waste cannot be part of a better layout.
7. **Twins** (branching.py). Shops with the same shapes can swap places. So the most valuable twin is placed
   first, and the largest-first search places twins in increasing order of position.
8. **Symmetry** (proofs.py). If all four turns are allowed and the lot is the same upside down, then every
   layout is also legal upside down. One sweep then proves the waste of both halves, and the largest-first
   search needs only half of the turns of its first shop.

Two common rules of rectangle packing are not safe here. Pushing shops into a corner, or mirroring a layout,
can block a door's path.
"""

from core.compiled.kernels import inlined
from core.compiled.simd import Vector, any_set, count_set, from_next, from_previous, load, store
from core.games.ramen.exact.bitboard import around, first_cell, in_squares, run_starts, runs_from
from core.games.ramen.exact.records import MEMO_BITS, NO_SHOP, Record

AMPLE_SLACK = 4  # with this much slack, cut 5 removes almost nothing, so it is skipped
FEW_KINDS = 20  # with more, the exact knapsack takes longer than it saves
HASH_MULTIPLIER = 0x2545F4914F6CDD1D  # a large odd number, which spreads keys over the memo table


@inlined
def is_promising(tree: Record, node: Record) -> bool:
    """Apply every cut. A node that passes has its remaining shops' positions in `tree.spots`."""
    if not tree.any_thin:
        store(node.usable, in_squares(load(node.usable)))
    while True:
        slack, beyond = _slack(tree, node)
        if slack < 0:
            return False
        slack, charged = _charge_barriers(tree, node, beyond, slack)
        if slack < 0:
            return False
        usable, key = load(node.usable), node.key
        if not _find_spots(tree, node, _reachable_door_cells(tree, load(node.free), charged, beyond, slack)):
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
def leave_out(node: Record, head: Record) -> None:
    """Leave out a shop and its later twins."""
    node.potential_worth -= head.kind_worth
    node.potential_area -= head.kind_area
    node.key -= head.kind_key


@inlined
def _slack(tree: Record, node: Record) -> tuple[int, Vector]:
    """The slack, or a negative number to prune, and the cells whose waste does not count (cuts 2 and 6)."""
    half = load(tree.half)
    nowhere = half & 0
    dead = load(node.free) & ~load(node.usable)
    inside, outside = count_set(dead & half), count_set(dead & ~half)
    if inside > tree.most_waste or node.potential_worth <= tree.best:
        return -1, nowhere
    least_area = max(tree.least_area, node.potential_area - _omittable_area(tree, node, node.kinds, node.key))
    allowed = tree.cells - least_area
    if is_sweeping(tree, node):
        return min(tree.most_waste, allowed - max(outside, tree.waste_beyond)) - inside, ~half
    if inside < tree.least_waste or inside + tree.waste_beyond > allowed:
        return -1, nowhere
    return allowed - inside - outside, nowhere


@inlined
def _charge_barriers(tree: Record, node: Record, beyond: Vector, slack: int) -> tuple[int, Vector]:
    """Cut 4. Returns the slack less one for each barrier, and the cells that a path can now use for free."""
    free, usable, ring = load(node.free), load(node.usable), load(tree.ring)
    charged, exits = free & (~usable | beyond), ring | beyond
    waiting = load(node.doors)
    while any_set(waiting):
        enclosed = first_cell(waiting)
        while not any_set(enclosed & exits):
            tree.work += 1
            barrier = around(enclosed) & free & ~enclosed
            if any_set(barrier & charged):
                enclosed |= barrier & charged
                continue
            slack -= 1
            if slack < 0 or not any_set(barrier):
                return -1, charged
            charged |= barrier
            enclosed |= barrier
        waiting &= ~enclosed
        if any_set(enclosed & ring) and not any_set(enclosed & usable):
            store(node.doors, load(node.doors) & ~enclosed)
    return slack, charged


@inlined
def _reachable_door_cells(tree: Record, free: Vector, charged: Vector, beyond: Vector, slack: int) -> Vector:
    """Cut 5. The cells from which a new door's path would waste no more than the slack."""
    if slack >= AMPLE_SLACK:
        return free
    exits = load(tree.ring) | beyond
    reached = flood(tree, exits & charged, charged)
    for _ in range(slack):
        reached = (around(reached) | exits) & free
        reached = flood(tree, reached, reached | charged)
    return reached


@inlined
def _find_spots(tree: Record, node: Record, door_cells: Vector) -> bool:
    """Cuts 1 and 3. Find each remaining shop's positions, and update the usable cells. False means prune."""
    _fill_tables(tree, load(node.usable), door_cells)
    sweeping = is_sweeping(tree, node)
    kinds = area = key = 0
    for slot in range(node.kinds):
        head = node.heads[slot]
        if head == NO_SHOP:
            continue
        shop = tree.shops[head]
        if not _find_shop_spots(tree, shop, kinds):
            leave_out(node, shop)
            if node.potential_worth <= tree.best:
                return False
            continue
        node.heads[kinds] = head
        kinds, area, key = kinds + 1, area + shop.kind_area, key + shop.kind_key
        if not sweeping and kinds > 1:
            excess = area - count_set(_covered(tree))
            if excess > 0 and excess > _omittable_area(tree, node, kinds, key):
                return False
    node.kinds = kinds
    store(node.usable, _covered(tree))
    return kinds > 0


@inlined
def _fill_tables(tree: Record, usable: Vector, door_cells: Vector) -> None:
    store(tree.door_cells[0], from_previous(door_cells))
    store(tree.door_cells[1], door_cells)
    for height in range(1, tree.tallest + 1):
        door_cells = from_next(door_cells)
        store(tree.door_cells[height + 1], door_cells)
        store(tree.columns[height], usable)
        store(tree.tops[height], usable ^ usable)
        usable &= from_next(usable)


@inlined
def _find_shop_spots(tree: Record, shop: Record, slot: int) -> bool:
    anywhere = load(tree.ring) & 0
    tree.work += shop.turns
    for turn in range(shop.turns):
        shape = shop.shapes[turn]
        tops, door_cells = tree.tops[shape.height], load(tree.door_cells[shape.door_y])
        run_shifts = shape.run_shifts[0], shape.run_shifts[1], shape.run_shifts[2], shape.run_shifts[3]
        facing = door_cells >> shape.door_x - 1 if shape.door_x else door_cells << 1
        spots = run_starts(load(tree.columns[shape.height]), run_shifts) & facing
        store(tree.spots[slot, turn], spots)
        store(tops, load(tops) | runs_from(spots, run_shifts))
        anywhere |= spots
    return any_set(anywhere)


@inlined
def _covered(tree: Record) -> Vector:
    """The cells that the shops tried so far can cover: each one's top row, extended down by its height."""
    covered = reaching = load(tree.tops[tree.tallest])
    for height in range(tree.tallest - 1, 0, -1):
        reaching |= load(tree.tops[height])
        covered = from_previous(covered) | reaching
    return covered


@inlined
def _omittable_area(tree: Record, node: Record, kinds: int, key: int) -> int:
    """The most area that a better layout can leave out, among the node's first `kinds` kinds of shop."""
    if kinds > FEW_KINDS or not tree.keyed:
        return node.potential_area
    spare = node.potential_worth - tree.best - 1
    memo = tree.memo[(key * HASH_MULTIPLIER + spare) * HASH_MULTIPLIER >> 64 - MEMO_BITS & 2**MEMO_BITS - 1]
    if memo.key != key or memo.spare != spare:
        memo.key, memo.spare, memo.area = key, spare, _knapsack(tree, node, kinds, spare)
    return memo.area


@inlined
def _knapsack(tree: Record, node: Record, kinds: int, spare: int) -> int:
    """The most area of shops that are together worth at most `spare`, by dynamic programming."""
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
                return node.potential_area
            tree.work += most >> 3
            for area in range(most + 1, most + shop.area + 1):
                cheapest[area] = spare + 1
            for area in range(most, -1, -1):
                cheapest[area + shop.area] = min(cheapest[area + shop.area], cheapest[area] + shop.worth)
            most += shop.area
            while cheapest[most] > spare:
                most -= 1
    return most
