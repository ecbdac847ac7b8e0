"""Branch and bound for a board within two limits: one on conflicts, and one on moved queens.

The search is depth first. A node chooses one open cell and has two branches: put the queen there, or close
the cell. Every board is in one of the branches, so the choice of the cell affects only the speed.

A node is pruned only if a lower bound shows that it must exceed a limit. One bound is the Lagrangian bound of
prices.py. The other counts the queens for which no empty row is left, since each of them makes a conflict.
"""

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.games.queens.exact.candidates import CONFLICTS, MAX_CELLS, MOVES, QUEEN, ROW, UNIT, Tree
from core.games.queens.exact.prices import (
    close_costly_cells,
    improve_prices,
    pick_cheapest_cells,
    price_of,
    swap_cells,
)

PAUSED, FOUND, EXHAUSTED = range(3)
# Subgradient steps at a node. A node below the root starts from its parent's prices, so it needs fewer.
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
    """Continue the search for about that much work. After FOUND, lower a limit before calling it again."""
    count = tree.count
    count.work = work
    while count.work > 0:
        if not _propagate(tree):
            if not _backtrack(tree):
                return EXHAUSTED
        elif count.depth == len(tree.preferred):
            return FOUND
        else:
            _place(tree, _choose(tree))
    return PAUSED


@kernel
def _propagate(tree: Tree) -> bool:
    """Close the cells that would exceed a limit. Returns False if the node can be pruned."""
    count, depth = tree.count, tree.count.depth
    waiting = len(tree.preferred) - depth
    slack, moves = count.limit - tree.path[depth, CONFLICTS], count.moves - tree.path[depth, MOVES]
    no_price = int(np.int64(0))  # numba would compile the callees a second time for a plain 0
    margin = UNIT * slack - pick_cheapest_cells(tree, tree.base_prices, no_price)
    if margin < 0 or moves < 0:
        return False
    close_costly_cells(tree, tree.base_prices, no_price, margin)
    fewest, empty_rows = _count_open_cells(tree)
    if waiting - empty_rows > slack:
        return False
    if waiting == 0 or (fewest == 1 and depth > 0):
        return True
    move_price = _price_of_a_move(tree)
    rounds = ROUNDS if depth else ROOT_ROUNDS
    return improve_prices(
        tree, tree.prices[depth], move_price, UNIT * slack + move_price * moves, slack > 0, rounds
    )


@inlined
def _price_of_a_move(tree: Tree) -> int:
    """The price of leaving a preferred row. It is 0 if the limit lets every unplaced queen move."""
    depth = tree.count.depth
    return UNIT if tree.count.moves - tree.path[depth, MOVES] < len(tree.preferred) - depth else 0


@kernel
def _count_open_cells(tree: Tree) -> tuple[int, int]:
    """Fill in `cell_counts` and `shared`.

    Returns the fewest open cells of any queen, and the number of empty rows that have an open cell.
    """
    count, cell_counts, cells = tree.count, tree.cell_counts, tree.cells
    cell_counts[: count.lines + 1] = 0
    fewest, empty_rows = 2**30, 0
    for queen in range(len(tree.preferred)):
        width = tree.open[count.depth, queen]
        if width:
            fewest = min(fewest, width)
        for index in range(width):
            row = cells[queen, index, 0]
            empty_rows += (cell_counts[row] == 0) & (tree.base_prices[row] == 0)
            for place in range(3):
                cell_counts[cells[queen, index, place]] += 1
    count.shared = 0
    for line in range(count.lines + 1):
        tree.shared[count.shared] = line
        count.shared += cell_counts[line] > 1
    count.work -= 2 * count.lines
    return fewest, empty_rows


@kernel
def _choose(tree: Tree) -> int:
    """Pick a cell in the column or row with the fewest choices. Move it to index 0, and return its queen."""
    depth, count = tree.count.depth, tree.count
    waiting = len(tree.preferred) - depth
    rows_matter = _count_open_cells(tree)[1] <= waiting
    prices, move_price = tree.prices[depth], _price_of_a_move(tree)
    least, chosen, chosen_index = 2**62, 0, 0
    for queen in range(len(tree.preferred)):
        width = tree.open[depth, queen]
        for index in range(width):
            row = tree.cells[queen, index, 0]
            choices = (
                min(width, tree.cell_counts[row]) if rows_matter and tree.base_prices[row] == 0 else width
            )
            if move_price and choices > 1 and tree.cells[queen, index, ROW] != tree.preferred[queen]:
                choices += MAX_CELLS  # preferred cells are decided first
            rank = (choices << 40) + price_of(tree, prices, move_price, queen, index) - tree.cheapest[queen]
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
    path[depth + 1, MOVES] = path[depth, MOVES] + (tree.cells[queen, 0, ROW] != tree.preferred[queen])
    for place in range(3):
        path[depth + 1, CONFLICTS] += tree.base_prices[tree.cells[queen, 0, place]] // UNIT
        tree.base_prices[tree.cells[queen, 0, place]] += UNIT
    for other in range(len(tree.preferred)):
        tree.open[depth + 1, other] = 0 if other == queen else tree.open[depth, other]
    for line in range(tree.count.lines + 1):
        tree.prices[depth + 1, line] = tree.prices[depth, line]
    tree.count.depth += 1


@inlined
def _unplace(tree: Tree) -> int:
    tree.count.depth -= 1
    queen = tree.path[tree.count.depth, QUEEN]
    for place in range(3):
        tree.base_prices[tree.cells[queen, 0, place]] -= UNIT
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
