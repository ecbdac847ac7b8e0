"""Depth-first search for a board within a limit of conflicts, and one of moved queens.

A node takes one open cell, and either puts its queen there or closes it, so the choice of cell
affects speed alone. A node is dropped only if a bound shows that it must pass a limit: that of
core.games.queens.exact.prices, or the count of queens for which no empty row is left, each of which
makes a conflict.
"""

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.games.queens.exact.candidates import CONFLICTS, MAX_CELLS, MOVES, QUEEN, ROW, UNIT, Tree
from core.games.queens.exact.prices import close_dear_cells, haggle, price_of, shop, swap_cells

PAUSED, FOUND, EXHAUSTED = range(3)
# Rounds of haggling over the prices. A node starts from its parent's, so it needs fewer.
ROOT_ROUNDS = 200
ROUNDS = 20


@kernel
def restart(tree: Tree, limit: int, moves: int) -> None:
    """Go back to the root, with all its cells open and new limits."""
    while tree.count.depth > 0:
        _unplace(tree)
    for queen, width in enumerate(tree.widths):
        tree.open[0, queen] = width
    tree.count.limit, tree.count.moves = limit, moves


@kernel
def explore(tree: Tree, work: int) -> int:
    """Search on for about that much work. After FOUND, lower a limit before going on."""
    count = tree.count
    count.work = work
    while count.work > 0:
        if not _narrow(tree):
            if not _backtrack(tree):
                return EXHAUSTED
        elif count.depth == len(tree.wishes):
            return FOUND
        else:
            _place(tree, _choose(tree))
    return PAUSED


@kernel
def _narrow(tree: Tree) -> bool:
    """Close the cells that cannot be afforded. Returns False if the node is a dead end."""
    count, depth = tree.count, tree.count.depth
    waiting = len(tree.wishes) - depth
    slack, moves = count.limit - tree.path[depth, CONFLICTS], count.moves - tree.path[depth, MOVES]
    free = int(np.int64(0))  # not a literal, which numba would compile the callees again for
    room = UNIT * slack - shop(tree, tree.toll, free)
    if room < 0 or moves < 0:
        return False
    close_dear_cells(tree, tree.toll, free, room)
    fewest, empty_rows = _survey(tree)
    if waiting - empty_rows > slack:
        return False
    if waiting == 0 or (fewest == 1 and depth > 0):
        return True
    move = _price_of_a_move(tree)
    rounds = ROUNDS if depth else ROOT_ROUNDS
    return haggle(tree, tree.prices[depth], move, UNIT * slack + move * moves, slack > 0, rounds)


@inlined
def _price_of_a_move(tree: Tree) -> int:
    """Nothing, if the limit would let every waiting queen move."""
    depth = tree.count.depth
    return UNIT if tree.count.moves - tree.path[depth, MOVES] < len(tree.wishes) - depth else 0


@kernel
def _survey(tree: Tree) -> tuple[int, int]:
    """Count each line's users. Returns the fewest open cells of a queen, and the empty rows in reach."""
    count, users, cells = tree.count, tree.users, tree.cells
    users[: count.lines + 1] = 0
    fewest, empty_rows = 2**30, 0
    for queen in range(len(tree.wishes)):
        width = tree.open[count.depth, queen]
        if width:
            fewest = min(fewest, width)
        for index in range(width):
            row = cells[queen, index, 0]
            empty_rows += (users[row] == 0) & (tree.toll[row] == 0)
            for place in range(3):
                users[cells[queen, index, place]] += 1
    count.shared = 0
    for line in range(count.lines + 1):
        tree.shared[count.shared] = line
        count.shared += users[line] > 1
    count.work -= 2 * count.lines
    return fewest, empty_rows


@kernel
def _choose(tree: Tree) -> int:
    """Pick a cell on the tightest column or row, bring it to the front, and return its queen."""
    depth, count = tree.count.depth, tree.count
    waiting = len(tree.wishes) - depth
    rows_matter = _survey(tree)[1] <= waiting
    prices, move = tree.prices[depth], _price_of_a_move(tree)
    least, chosen, chosen_index = 2**62, 0, 0
    for queen in range(len(tree.wishes)):
        width = tree.open[depth, queen]
        for index in range(width):
            row = tree.cells[queen, index, 0]
            choices = min(width, tree.users[row]) if rows_matter and tree.toll[row] == 0 else width
            if move and choices > 1 and tree.cells[queen, index, ROW] != tree.wishes[queen]:
                choices += MAX_CELLS  # wished cells are decided first
            rank = (choices << 40) + price_of(tree, prices, move, queen, index) - tree.cheapest[queen]
            if rank < least:
                least, chosen, chosen_index = rank, queen, index
        count.work -= 4 * width
    swap_cells(tree, chosen, chosen_index, 0)
    return chosen


@inlined
def _place(tree: Tree, queen: int) -> None:
    depth, path = tree.count.depth, tree.path
    path[depth, QUEEN] = queen
    path[depth + 1, CONFLICTS] = path[depth, CONFLICTS]
    path[depth + 1, MOVES] = path[depth, MOVES] + (tree.cells[queen, 0, ROW] != tree.wishes[queen])
    for place in range(3):
        path[depth + 1, CONFLICTS] += tree.toll[tree.cells[queen, 0, place]] // UNIT
        tree.toll[tree.cells[queen, 0, place]] += UNIT
    for other in range(len(tree.wishes)):
        tree.open[depth + 1, other] = 0 if other == queen else tree.open[depth, other]
    for line in range(tree.count.lines + 1):
        tree.prices[depth + 1, line] = tree.prices[depth, line]
    tree.count.depth += 1


@inlined
def _unplace(tree: Tree) -> int:
    tree.count.depth -= 1
    queen = tree.path[tree.count.depth, QUEEN]
    for place in range(3):
        tree.toll[tree.cells[queen, 0, place]] -= UNIT
    return queen


@inlined
def _backtrack(tree: Tree) -> bool:
    """Close the last cell taken whose queen has another. Returns False if there is none."""
    while tree.count.depth > 0:
        queen = _unplace(tree)
        tree.open[tree.count.depth, queen] -= 1
        left = tree.open[tree.count.depth, queen]
        swap_cells(tree, queen, 0, left)
        if left:
            return True
    return False
