"""The referee, and what a board shows. A board is an array of each column's row, or -1 for no queen."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from core.contract.errors import IllegalStep
from core.contract.game import Outcome
from core.games.queens.instance import Cell, Queens
from core.games.queens.plans import LONG_PLAN, Step, cells_of
from core.i18n import _


class State(NamedTuple):
    rows: tuple[int, ...]  # [column] the queen's row, or -1; fixed queens included
    conflicts: int


class Move(NamedTuple):
    column: int
    start: int | None  # None for a queen that is not yet on the board
    end: int


class States(Sequence[State]):
    """The state after each number of steps, worked out when it is asked for."""

    def __init__(self, instance: Queens, plan: Sequence[Step]) -> None:
        self.instance = instance
        self.plan = plan[:]

    def __len__(self) -> int:
        return len(self.plan) + 1

    def __getitem__(self, index: Any) -> Any:
        played = range(len(self))[index]
        if isinstance(played, range):
            return [self[count] for count in played]
        board = board_after(self.instance, self.plan[:played])
        return State(tuple(board.tolist()), conflicts(board))


def referee(instance: Queens, plan: Sequence[Step]) -> Outcome:
    board = board_after(instance, plan)
    return Outcome(-conflicts(board) if is_complete(instance, plan) else None, States(instance, plan))


def is_complete(instance: Queens, plan: Sequence[Step]) -> bool:
    return len(instance.fixed) + len(plan) == instance.size


def board_after(instance: Queens, plan: Sequence[Step]) -> np.ndarray:
    """The board with the fixed queens and the plan's, or an IllegalStep."""
    board = instance.givens.rows.copy()
    if not plan:
        return board
    columns, rows = cells_of(plan)
    if on_board(instance, columns, rows).all():
        board[columns] = rows
        each_in_its_own_column = np.count_nonzero(board >= 0) == len(instance.fixed) + len(plan)
        if each_in_its_own_column and not instance.blocks(columns, rows).any():
            return board
    raise _first_fault(instance, columns, rows)


def on_board(instance: Queens, columns: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return (np.minimum(columns, rows) >= 0) & (np.maximum(columns, rows) < instance.size)


def conflicts(board: np.ndarray) -> int:
    """The number of pairs of queens that share a row or a diagonal."""
    if len(board) > LONG_PLAN:
        return sum(_pairs_along(board, slope) for slope in (-1, 0, 1))
    columns = (board >= 0).nonzero()[0]
    rows = board[columns]
    loads = map(np.bincount, (rows, rows + columns, rows - columns + len(board)))
    return sum(int(load @ load) - len(columns) for load in loads) // 2


def _pairs_along(board: np.ndarray, slope: int) -> int:
    """The conflicts on the lines of one slope. Allocating loads is slow, so first test if there are any."""
    lines = np.arange(len(board), dtype=np.int32)
    lines *= slope
    lines += board
    if board.min() < 0:
        lines = lines[board >= 0]
    used = np.zeros(2 * len(board), bool)
    used[lines] = True  # negative numbers wrap round to the unused end
    if np.count_nonzero(used) == len(lines):
        return 0
    load = np.zeros(2 * len(board), np.int32)
    np.add.at(load, lines, np.int32(1))
    return (int(np.einsum("i,i", load, load, dtype=np.int64)) - len(lines)) // 2


def attacking_pairs(instance: Queens, plan: Sequence[Step]) -> list[tuple[Cell, Cell]]:
    """Every pair in conflict after a legal plan, the left queen first, fixed queens included."""
    lines = defaultdict(list)
    for column, row in enumerate(board_after(instance, plan).tolist()):
        if row >= 0:
            for slope in (-1, 0, 1):
                lines[slope, row - slope * column].append((column, row))
    return sorted(pair for queens in lines.values() for pair in combinations(queens, 2))


def moves_between(yours: Sequence[Step], best: Sequence[Step]) -> list[Move]:
    """The queens to move or add, from left to right, to turn one plan's board into the other's."""
    starts = {step["column"]: step["row"] for step in yours}
    moves = (Move(step["column"], starts.get(step["column"]), step["row"]) for step in best)
    return sorted(move for move in moves if move.start != move.end)


def _first_fault(instance: Queens, columns: np.ndarray, rows: np.ndarray) -> IllegalStep:
    repeated = np.ones(len(columns), bool)
    repeated[np.unique(columns, return_index=True)[1]] = False
    outside = ~on_board(instance, columns, rows)
    fixed = instance.givens.rows.take(columns, mode="clip") >= 0
    index = int((outside | fixed | repeated | instance.blocks(columns, rows)).argmax())
    if outside[index]:
        reason = _("That cell is off the board, which is {size} × {size}.", size=instance.size)
    elif fixed[index]:
        reason = _("That column has a fixed queen.")
    elif repeated[index]:
        reason = _("That column already has a queen.")
    else:
        reason = _("That cell is blocked.")
    return IllegalStep(index + 1, reason)
