"""The board as the solvers' kernels see it.

A *line* is a row or a diagonal, and its *load* is the number of queens on it. A cell's *cost* is the number
of new conflicts that a queen makes there, which is the sum of the loads of the cell's three lines. Lines are
numbered below 5 × size: first the rows, then the rising diagonals, then the falling diagonals.

The queens that a solver places are numbered from left to right. A queen's *preferred* row is its row in the
player's attempt.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.games.queens.instance import Queens
from core.games.queens.plans import Step, cells_of
from core.games.queens.rules import board_after, on_board

FORBIDDEN = 2**30  # the cost of a blocked cell: more than any real one
NO_BOARD = 2**62  # the conflicts of a board that has yet to be found


class Board(NamedTuple):
    size: int
    blocked: np.ndarray  # column * size + row of each blocked cell, ascending
    columns: np.ndarray  # [queen] its column
    preferred: np.ndarray  # [queen] its preferred row, or -1
    load: np.ndarray  # [line] the load of the fixed and kept queens
    conflicts: int  # among the fixed and kept queens


def board_for(instance: Queens, keep: Sequence[Step], near: Sequence[Step] = ()) -> Board:
    settled = board_after(instance, keep)
    columns = (settled < 0).nonzero()[0].astype(np.int32)
    preferred = np.full(instance.size, -1, np.int32)
    if near:
        near_columns, near_rows = cells_of(near)
        legal = on_board(instance, near_columns, near_rows) & ~instance.blocks(near_columns, near_rows)
        preferred[near_columns[legal]] = near_rows[legal]
    load = np.zeros(5 * instance.size, np.int32)
    conflicts = _add_all(load, settled)
    return Board(instance.size, instance.givens.blocked, columns, preferred[columns], load, conflicts)


def counters(layout: np.dtype) -> Any:
    """A record of integers, all 0, in which kernels keep their state from one slice to the next."""
    return np.zeros(1, layout)[0]


def counter_type(*names: str) -> np.dtype:
    return np.dtype([(name, np.int64) for name in names])


@inlined
def lines_of(size: int, column: int, row: int) -> tuple[Any, Any, Any]:
    # Unsigned, so that indexing needs no test for a negative number.
    return np.uint64(row), np.uint64(size + row + column), np.uint64(4 * size + row - column)


@inlined
def cost(load: np.ndarray, size: int, column: int, row: int) -> int:
    across, rising, falling = lines_of(size, column, row)
    return load[across] + load[rising] + load[falling]


@inlined
def put(load: np.ndarray, size: int, column: int, row: int) -> int:
    """Add a queen, and return the conflicts that it makes."""
    made = cost(load, size, column, row)
    for line in lines_of(size, column, row):
        load[line] += 1
    return made


@inlined
def remove(load: np.ndarray, size: int, column: int, row: int) -> int:
    """Take a queen away, and return the conflicts that it was in."""
    for line in lines_of(size, column, row):
        load[line] -= 1
    return cost(load, size, column, row)


@inlined
def _rank(blocked: np.ndarray, cell: int) -> int:
    """How many blocked cells come before this one."""
    low, high = 0, len(blocked)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if blocked[middle] < cell else (low, middle)
    return low


@inlined
def is_blocked(blocked: np.ndarray, size: int, column: int, row: int) -> bool:
    rank = _rank(blocked, column * size + row)
    return rank < len(blocked) and blocked[rank] == column * size + row


@inlined
def next_open(blocked: np.ndarray, size: int, column: int, row: int) -> int:
    """The first row that is not blocked, from this row on. After the last row comes row 0."""
    while is_blocked(blocked, size, column, row):
        row = row + 1 if row + 1 < size else 0
    return row


@kernel
def step_off_blocked(board: Board, rows: np.ndarray) -> None:
    for queen, column in enumerate(board.columns):
        rows[queen] = next_open(board.blocked, board.size, column, rows[queen])


@kernel
def column_costs(board: Board, load: np.ndarray, column: int, costs: np.ndarray) -> None:
    """Fill `costs` with what a queen would cost in each row of the column."""
    size, blocked = board.size, board.blocked
    for row in range(size):
        costs[row] = cost(load, size, column, row)
    for rank in range(_rank(blocked, column * size), _rank(blocked, (column + 1) * size)):
        costs[blocked[rank] - column * size] = FORBIDDEN


@kernel
def _add_all(load: np.ndarray, rows: np.ndarray) -> int:
    conflicts = 0
    for column, row in enumerate(rows):
        if row >= 0:
            conflicts += put(load, len(rows), column, row)
    return conflicts
