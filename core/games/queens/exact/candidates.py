"""The memory of the branch and bound, and the candidate cells of each queen.

Say that m queens are left to place, and take one of them. The other m - 1 attack at most 3(m - 1) cells of
its column. So at least one of its 3m - 2 cheapest cells is attacked by none of them, and no other cell can
be better than that one. A cell that costs m more than the column's cheapest is also never better, because
the others add at most m - 1 to a cell's cost. The remaining cells and the queen's preferred cell are its
candidates. So the size of the search depends on the number of queens to place, and not on the board.

A candidate is *open* at a node of the search while the queen may still be put there.
"""

from typing import Any, NamedTuple

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.games.queens.board import FORBIDDEN, Board, column_costs, counter_type, counters, lines_of

MAX_CELLS = 2**20  # keeps `cells` within 16 MB
MAX_PRICES = 2**23  # keeps `prices` to about 64 MB
UNIT = 1024  # the price of one conflict; prices are whole numbers, so bounds are exact
ROW = 3  # the index of the row in an entry of `cells`; the three lines come first
QUEEN, CONFLICTS, MOVES = range(3)  # the indices in an entry of `path`

COUNTERS = counter_type(
    "listed",  # queens whose cells are listed
    "lines",  # in use, and numbered from 1
    "depth",  # queens placed
    "limit",  # the most conflicts allowed
    "moves",  # the most queens allowed off their preferred rows
    "work",  # left in this slice, in cells read
    "shared",  # entries in `shared`
)


class Tree(NamedTuple):
    cells: np.ndarray  # [queen, index, 4] three lines and the row; open cells first, a placed queen's at 0
    preferred: np.ndarray  # [queen] as in Board
    widths: np.ndarray  # [queen] how many cells it has
    open: np.ndarray  # [depth, queen] how many of its cells are open; 0 once it is placed
    path: np.ndarray  # [depth, 3] the queen placed there; the conflicts and the moves before it
    base_prices: np.ndarray  # [line] UNIT * its load, which is what one more queen on it really costs
    prices: np.ndarray  # [depth, line] at least the base price
    cheapest: np.ndarray  # [queen] the price of its cheapest open cell
    cell_counts: np.ndarray  # [line] how many open cells are on it
    shared: np.ndarray  # a list of the lines that have more than one open cell
    demand: np.ndarray  # [line] the queens whose cheapest cell is on it
    direction: np.ndarray  # [line] the direction of its price's last change
    line_numbers: np.ndarray  # [line of the board] its number here, or 0
    count: Any  # COUNTERS


def new_tree(board: Board) -> Tree | None:
    """A tree whose cells are still to be listed, or None if it would be too large."""
    queens = len(board.columns)
    width = min(board.size, 3 * queens - 1)
    lines = min(5 * board.size, 3 * queens * width) + 1
    if queens * width > MAX_CELLS or queens * lines > MAX_PRICES:
        return None
    return Tree(
        cells=np.empty((queens, width, 4), np.uint32),
        preferred=board.preferred,
        widths=np.zeros(queens, np.int32),
        open=np.empty((queens + 1, queens), np.int32),
        path=np.zeros((queens + 1, 3), np.int64),
        base_prices=np.zeros(lines, np.int64),
        prices=np.zeros((queens + 1, lines), np.int64),
        cheapest=np.empty(queens, np.int64),
        cell_counts=np.empty(lines, np.int32),
        shared=np.empty(lines, np.uint32),
        demand=np.zeros(lines, np.int32),
        direction=np.empty(lines, np.float32),
        line_numbers=np.zeros(5 * board.size, np.int32),
        count=counters(COUNTERS),
    )


@kernel
def list_cells(board: Board, tree: Tree, work: int) -> bool:
    """List the next queens' cells. Returns whether all are listed."""
    queens, count, widths = len(board.columns), tree.count, tree.widths
    tree.path[0, CONFLICTS] = board.conflicts
    costs, histogram = np.empty(board.size, np.int32), np.empty(queens, np.int32)
    while work > 0 and count.listed < queens:
        queen, column = count.listed, board.columns[count.listed]
        column_costs(board, board.load, column, costs)
        highest, ties = _cut_off(costs, histogram)
        for row in range(board.size):
            ties -= costs[row] == highest
            if costs[row] < highest or (costs[row] == highest and ties >= 0) or row == board.preferred[queen]:
                _fill(tree.cells[queen, widths[queen]], board, tree, column, row)
                widths[queen] += 1
        count.listed += 1
        work -= 4 * board.size
    return count.listed == queens


@kernel
def _cut_off(costs: np.ndarray, histogram: np.ndarray) -> tuple[int, int]:
    """The highest cost worth considering, and how many cells of that cost are needed."""
    queens, least = len(histogram), FORBIDDEN
    for cost in costs:
        least = min(least, cost)
    histogram[:] = 0
    for cost in costs:
        if cost - least < queens:
            histogram[cost - least] += 1
    needed, excess = 3 * queens - 2, 0
    while excess < queens - 1 and histogram[excess] < needed:
        needed -= histogram[excess]
        excess += 1
    return least + excess, needed


@inlined
def _fill(cell: np.ndarray, board: Board, tree: Tree, column: int, row: int) -> None:
    for place, line in enumerate(lines_of(board.size, column, row)):
        if tree.line_numbers[line] == 0:
            tree.count.lines += 1
            tree.line_numbers[line] = tree.count.lines
            tree.base_prices[tree.count.lines] = UNIT * board.load[line]
        cell[place] = tree.line_numbers[line]
    cell[ROW] = row
