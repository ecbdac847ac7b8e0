"""Local search: good boards of any size, in time and memory linear in the size. It proves nothing.

Wished rows are granted as far as they are peaceful. Every other queen tries a few of the empty
rows and takes the first that is safe. Then the search sweeps the queens again and again. One that
is under attack swaps rows with another if that helps, and otherwise moves to the best other row of
its column, now and then even if that is worse.
"""

from typing import Any, NamedTuple

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.compiled.random_numbers import below, generator
from core.games.queens.board import (
    BARRED,
    NO_BOARD,
    Board,
    column_costs,
    cost,
    counters,
    is_blocked,
    lift,
    lines_of,
    named,
    next_open,
    put,
)

ROWS_TRIED = 128
SWAPS_TRIED = 2000
# Work is counted in looks at a cell, and these are what the steps are worth.
TRY_WORK = 8
SWAP_WORK = 16

COUNTERS = named(
    "placed",  # the queens that the construction has been through
    "empties",  # the rows left in `empty`
    "next",  # the queen that the sweep has come to
    "conflicts",  # of `rows`
    "fewest",  # the conflicts of `best`
)


class Walk(NamedTuple):
    rows: np.ndarray  # [queen] its row, or -1
    best: np.ndarray  # [queen] its row in the best whole board so far
    load: np.ndarray  # [line] all queens
    empty: np.ndarray  # rows without a queen, during the construction
    costs: np.ndarray  # [row] scratch
    chance: np.ndarray
    count: Any  # COUNTERS


def start_walk(board: Board, seed: int) -> Walk:
    empty, costs = np.empty(board.size, np.int32), np.empty(board.size, np.int32)
    rows, best = board.wishes.copy(), np.empty_like(board.wishes)
    walk = Walk(rows, best, board.load.copy(), empty, costs, generator(seed), counters(COUNTERS))
    _grant_wishes(board, walk)
    return walk


@kernel
def _grant_wishes(board: Board, walk: Walk) -> None:
    size, columns, rows, load, count = board.size, board.columns, walk.rows, walk.load, walk.count
    count.conflicts, count.fewest = board.conflicts, NO_BOARD
    whole = True
    for queen, row in enumerate(rows):
        if row >= 0:
            count.conflicts += put(load, size, columns[queen], row)
        whole &= row >= 0
    if whole:
        _remember(walk)
    # The most attacked go first, which lets more of the others stay.
    for tolerated in range(2, -1, -1):
        for queen, row in enumerate(rows):
            if row >= 0 and _attackers(load, size, columns[queen], row) > tolerated:
                count.conflicts -= lift(load, size, columns[queen], row)
                rows[queen] = -1
    for row in range(size):
        walk.empty[count.empties] = row
        count.empties += load[row] == 0


@kernel
def walk_on(board: Board, walk: Walk, work: int, enough: int) -> int:
    """Search for about that much work, or down to `enough` conflicts. Returns the fewest so far."""
    count, queens = walk.count, len(board.columns)
    work = _construct(board, walk, work)
    if count.placed < queens:
        return count.fewest
    while work > 0 and count.conflicts > enough:
        queen = count.next
        count.next = queen + 1 if queen + 1 < queens else 0
        work -= TRY_WORK
        if _attackers(walk.load, board.size, board.columns[queen], walk.rows[queen]):
            conflicts = count.conflicts
            work -= SWAP_WORK * _swap(board, walk, queen)
            if count.conflicts == conflicts:
                _jump(board, walk, queen)
                work -= 4 * board.size
    _remember(walk)
    return count.fewest


@inlined
def _attackers(load: np.ndarray, size: int, column: int, row: int) -> int:
    return cost(load, size, column, row) - 3


@kernel
def _construct(board: Board, walk: Walk, work: int) -> int:
    """Place the next queens, and return the work that is left."""
    size, load, empty, count = board.size, walk.load, walk.empty, walk.count
    while work > 0 and count.placed < len(board.columns):
        queen, column = count.placed, board.columns[count.placed]
        count.placed += 1
        work -= 1
        if walk.rows[queen] >= 0:
            continue
        least, chosen = BARRED, 0
        for _ in range(min(ROWS_TRIED, 2 * count.empties)):
            work -= TRY_WORK
            index = below(walk.chance, count.empties)
            _across, rising, falling = lines_of(size, column, empty[index])
            made = load[rising] + load[falling]
            if made < least and not is_blocked(board.blocked, size, column, empty[index]):
                least, chosen = made, index
                if made == 0:
                    break
        if least < BARRED:
            row = empty[chosen]
            count.empties -= 1
            empty[chosen] = empty[count.empties]
        else:
            row = next_open(board.blocked, size, column, below(walk.chance, size))
        walk.rows[queen] = row
        count.conflicts += put(load, size, column, row)
    return work


@kernel
def _swap(board: Board, walk: Walk, queen: int) -> int:
    """Swap rows with the first queen found for which that helps. Returns how many were tried."""
    size, load, rows = board.size, walk.load, walk.rows
    column, row = board.columns[queen], rows[queen]
    other, tries = below(walk.chance, len(rows)), min(SWAPS_TRIED, len(rows))
    ended = lift(load, size, column, row)
    for tried in range(tries):
        other = other + 1 if other + 1 < len(rows) else 0
        other_column, other_row = board.columns[other], rows[other]
        if other == queen:
            continue
        other_ended = lift(load, size, other_column, other_row)
        made = put(load, size, column, other_row) + cost(load, size, other_column, row)
        if made < ended + other_ended and not (
            is_blocked(board.blocked, size, column, other_row)
            or is_blocked(board.blocked, size, other_column, row)
        ):
            put(load, size, other_column, row)
            rows[queen], rows[other] = other_row, row
            walk.count.conflicts += made - ended - other_ended
            return tried + 1
        lift(load, size, column, other_row)
        put(load, size, other_column, other_row)
    put(load, size, column, row)
    return tries


@kernel
def _jump(board: Board, walk: Walk, queen: int) -> None:
    """Move to one of the best other rows of the column."""
    size, costs = board.size, walk.costs
    column, row = board.columns[queen], walk.rows[queen]
    ended = lift(walk.load, size, column, row)
    column_costs(board, walk.load, column, costs)
    costs[row] = BARRED
    least, target, tried = BARRED, row, below(walk.chance, size)
    for _ in range(size):
        tried = tried + 1 if tried + 1 < size else 0
        if costs[tried] < least:
            least, target = costs[tried], tried
    if ended < least < BARRED:
        if below(walk.chance, len(walk.rows)) < 2:
            _remember(walk)
        else:
            target = row
    walk.rows[queen] = target
    walk.count.conflicts += put(walk.load, size, column, target) - ended


@kernel
def _remember(walk: Walk) -> None:
    if walk.count.conflicts < walk.count.fewest:
        walk.count.fewest = walk.count.conflicts
        for queen, row in enumerate(walk.rows):
            walk.best[queen] = row
