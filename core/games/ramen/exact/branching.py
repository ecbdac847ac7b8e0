"""The depth-first search, with an explicit stack so that it can pause.

A node branches in one of two ways. During a sweep, its moves are the shops that can cover the first usable
cell, and its last branch wastes that cell. Otherwise its moves are the positions of the largest remaining
shop, and its last branch leaves that shop out. The last branch reuses the node, so the depth is the number
of shops placed.
"""

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.compiled.simd import any_set, load, occupied_lanes, store, trailing_zeros
from core.games.ramen.exact.bitboard import first_cell, first_row, rectangle
from core.games.ramen.exact.cuts import flood, is_promising, is_sweeping, leave_out
from core.games.ramen.exact.records import FIRST_CELL, LARGEST_SHOP, NO_SHOP, Record

NODE_WORK = 8  # the fixed cost of a node, added to the work that its cuts count


@kernel
def explore(memory: np.ndarray, work: int) -> bool:
    """Continue the search for about that much work. Returns whether the whole tree has been searched."""
    tree = memory[0]  # an array is much quicker to pass from Python than its one record
    until = tree.work + work
    while tree.depth >= 0 and tree.work < until:
        tree.work += NODE_WORK
        node = tree.nodes[tree.depth]
        if node.next_move < node.end_move:
            node = _advance(tree, node)
        else:
            _take_last_branch(tree, node)
        if is_promising(tree, node):
            _list_moves(tree, node)
        else:
            tree.depth -= 1
    return tree.depth < 0


@inlined
def _advance(tree: Record, parent: Record) -> Record:
    """Make the parent's next move, and return the child."""
    move = tree.moves[parent.next_move]
    parent.next_move += 1
    tree.depth += 1
    child = tree.nodes[tree.depth]
    head = parent.heads[move.slot]
    shop, placed = tree.shops[head], child.placed
    placed.shop, placed.turn, placed.x, placed.y = head, move.turn, move.x, move.y

    shape, free = shop.shapes[move.turn], load(parent.free)
    footprint = rectangle(free, move.x, move.y, shape.width, shape.height)
    door = rectangle(free, move.x + shape.door_x - 1, move.y + shape.door_y - 1, 1, 1)
    store(child.free, free & ~footprint)
    store(child.usable, load(parent.usable) & ~footprint & ~door)
    store(child.doors, load(parent.doors) | door & ~load(tree.ring))

    for slot in range(parent.kinds):
        child.heads[slot] = parent.heads[slot]
    child.heads[move.slot] = shop.twin
    child.kinds, child.first_move = parent.kinds, parent.end_move
    child.key = parent.key - shop.kind_key + tree.shops[shop.twin].kind_key
    child.potential_worth, child.potential_area = parent.potential_worth, parent.potential_area
    child.worth = parent.worth + shop.worth
    if child.worth > tree.best:
        _keep_if_legal(tree, child)
    return child


@inlined
def _keep_if_legal(tree: Record, node: Record) -> None:
    free = load(node.free)
    if not any_set(load(node.doors) & ~flood(tree, load(tree.ring) & free, free)):
        tree.best, tree.found = node.worth, tree.depth
        for depth in range(tree.depth):
            tree.layout[depth] = tree.nodes[depth + 1].placed


@inlined
def _take_last_branch(tree: Record, node: Record) -> None:
    if node.branching == FIRST_CELL:
        usable = load(node.usable)
        store(node.usable, usable ^ first_cell(usable))
    elif node.branching == LARGEST_SHOP:
        leave_out(node, tree.shops[node.heads[0]])
        node.heads[0] = NO_SHOP


@inlined
def _list_moves(tree: Record, node: Record) -> None:
    node.next_move = node.end_move = node.first_move
    if is_sweeping(tree, node):
        node.branching = FIRST_CELL
        _list_first_cell(tree, node)
    else:
        node.branching = LARGEST_SHOP
        _list_largest_shop(tree, node)


@inlined
def _list_first_cell(tree: Record, node: Record) -> None:
    """A shop that covers the first usable cell has its top-left corner there."""
    y = first_row(load(node.usable))
    x = trailing_zeros(node.usable.lanes[y])
    end = node.end_move
    for slot in range(node.kinds):
        for turn in range(tree.shops[node.heads[slot]].turns):
            _write_move(tree.moves[end], slot, turn, x, y)
            end += np.int64(tree.spots[slot, turn].lanes[y]) >> x & 1
    node.end_move = end


@inlined
def _list_largest_shop(tree: Record, node: Record) -> None:
    last = _last_twin_position(tree, node)
    for turn in range(tree.shops[node.heads[0]].turns):
        spots = tree.spots[0, turn]
        rows = occupied_lanes(load(spots))
        while rows:
            y = trailing_zeros(rows)
            rows &= rows - 1
            row = np.int64(spots.lanes[y])
            while row:
                x = trailing_zeros(row)
                row &= row - 1
                _write_move(tree.moves[node.end_move], 0, turn, x, y)
                node.end_move += _position(turn, x, y) > last


@inlined
def _last_twin_position(tree: Record, node: Record) -> int:
    """The position that the next shop must come after, if it is a twin of the last one (cut 7), or -1."""
    placed = node.placed
    if tree.depth == 0 or tree.nodes[tree.depth - 1].branching != LARGEST_SHOP:
        return -1
    return _position(placed.turn, placed.x, placed.y) if tree.shops[placed.shop].twin == node.heads[0] else -1


@inlined
def _position(turn: int, x: int, y: int) -> int:
    return turn << 16 | y << 8 | x


@inlined
def _write_move(move: Record, slot: int, turn: int, x: int, y: int) -> None:
    move.slot, move.turn, move.x, move.y = slot, turn, x, y


@kernel
def knapsack_table(shops: np.ndarray, free_cells: int) -> np.ndarray:
    """[area] the most worth that fits in that area. `shops` is [shop, 2], with an area and a worth."""
    table = np.zeros(free_cells + 1, np.int64)
    for shop in range(len(shops)):
        area, worth = shops[shop, 0], shops[shop, 1]
        for total in range(free_cells, area - 1, -1):
            table[total] = max(table[total], table[total - area] + worth)
    return table
