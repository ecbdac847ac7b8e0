"""The exact search's memory, and the cells that it needs to consider.

With m queens to place, the other m - 1 attack at most 3(m - 1) cells of a queen's column. So among
the 3m - 2 cells that the settled queens attack least, one is always clear of all the others, and no
cell outside those can be better. Nor can a cell that costs m more than the column's cheapest. The
wished cell is kept regardless. So the search's size follows the queens to place, not the board.
"""

from typing import Any, NamedTuple

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.games.queens.board import BARRED, Board, column_costs, counters, lines_of, named

MAX_CELLS = 2**20
MAX_PRICES = 2**23
UNIT = 1024  # the price of one conflict; prices are whole numbers, so bounds are exact
ROW = 3  # where a cell has its row, after its three lines
QUEEN, CONFLICTS, MOVES = range(3)  # the places of an entry of the path

COUNTERS = named(
    "listed",  # queens whose cells are listed
    "lines",  # in use, and numbered from 1
    "depth",  # queens placed
    "limit",  # the most conflicts allowed
    "moves",  # the most queens allowed off their wished rows
    "work",  # left in this slice, in looks at a cell
    "shared",  # entries in `shared`
)


class Tree(NamedTuple):
    cells: np.ndarray  # [queen, index, 4] three lines and the row; open cells first, a placed queen's at 0
    wishes: np.ndarray  # [queen] as in Board
    widths: np.ndarray  # [queen] how many cells it has
    open: np.ndarray  # [depth, queen] how many of its cells are open; 0 once it is placed
    path: np.ndarray  # [depth, 3] the queen placed there; the conflicts and the moves before it
    toll: np.ndarray  # [line] UNIT * its load
    prices: np.ndarray  # [depth, line] at least the toll
    cheapest: np.ndarray  # [queen] the price of its cheapest open cell
    users: np.ndarray  # [line] the open cells on it
    shared: np.ndarray  # the lines that have more than one
    demand: np.ndarray  # [line] the queens whose cheapest cell is on it
    heading: np.ndarray  # [line] the way that its price last moved
    numbers: np.ndarray  # [line of the board] its number here, or 0
    count: Any  # COUNTERS


def plant(board: Board) -> Tree | None:
    """A tree whose cells are still to be listed, or None if it would be too large."""
    queens = len(board.columns)
    width = min(board.size, 3 * queens - 1)
    lines = min(5 * board.size, 3 * queens * width) + 1
    if queens * width > MAX_CELLS or queens * lines > MAX_PRICES:
        return None
    return Tree(
        cells=np.empty((queens, width, 4), np.uint32),
        wishes=board.wishes,
        widths=np.zeros(queens, np.int32),
        open=np.empty((queens + 1, queens), np.int32),
        path=np.zeros((queens + 1, 3), np.int64),
        toll=np.zeros(lines, np.int64),
        prices=np.zeros((queens + 1, lines), np.int64),
        cheapest=np.empty(queens, np.int64),
        users=np.empty(lines, np.int32),
        shared=np.empty(lines, np.uint32),
        demand=np.zeros(lines, np.int32),
        heading=np.empty(lines, np.float32),
        numbers=np.zeros(5 * board.size, np.int32),
        count=counters(COUNTERS),
    )


@kernel
def list_cells(board: Board, tree: Tree, work: int) -> bool:
    """List the next queens' cells. Returns whether all are listed."""
    queens, count, widths = len(board.columns), tree.count, tree.widths
    tree.path[0, CONFLICTS] = board.conflicts
    costs, spread = np.empty(board.size, np.int32), np.empty(queens, np.int32)
    while work > 0 and count.listed < queens:
        queen, column = count.listed, board.columns[count.listed]
        column_costs(board, board.load, column, costs)
        dearest, ties = _cut_off(costs, spread)
        for row in range(board.size):
            ties -= costs[row] == dearest
            if costs[row] < dearest or (costs[row] == dearest and ties >= 0) or row == board.wishes[queen]:
                _fill(tree.cells[queen, widths[queen]], board, tree, column, row)
                widths[queen] += 1
        count.listed += 1
        work -= 4 * board.size
    return count.listed == queens


@kernel
def _cut_off(costs: np.ndarray, spread: np.ndarray) -> tuple[int, int]:
    """The highest cost worth considering, and how many cells of that cost are needed."""
    queens, least = len(spread), BARRED
    for cost in costs:
        least = min(least, cost)
    spread[:] = 0
    for cost in costs:
        if cost - least < queens:
            spread[cost - least] += 1
    needed, excess = 3 * queens - 2, 0
    while excess < queens - 1 and spread[excess] < needed:
        needed -= spread[excess]
        excess += 1
    return least + excess, needed


@inlined
def _fill(cell: np.ndarray, board: Board, tree: Tree, column: int, row: int) -> None:
    for place, line in enumerate(lines_of(board.size, column, row)):
        if tree.numbers[line] == 0:
            tree.count.lines += 1
            tree.numbers[line] = tree.count.lines
            tree.toll[tree.count.lines] = UNIT * board.load[line]
        cell[place] = tree.numbers[line]
    cell[ROW] = row
