"""Min-conflicts local search. It finds good boards of any size, but proves nothing.

The construction first puts queens on their preferred rows, and removes some again until none of them is
attacked. Each other queen tries a few random empty rows, and takes the first safe one, or else the best.

The search then visits the queens in turn, again and again. An attacked queen swaps rows with another queen
if that removes conflicts. If no swap helps, it moves to the best other row of its column. A move that adds
conflicts is made only rarely, to escape a local minimum. Memory is linear in the size of the board.
"""

from typing import Any, NamedTuple

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.compiled.random_numbers import below, generator
from core.games.queens.board import (
    FORBIDDEN,
    NO_BOARD,
    Board,
    column_costs,
    cost,
    counter_type,
    counters,
    is_blocked,
    lines_of,
    next_open,
    put,
    remove,
)

ROWS_TRIED = 128  # for each queen of the construction; a fixed limit keeps its time linear in the size
SWAPS_TRIED = 2000  # for each attacked queen, so that one step stays short on a huge board
WORSE_MOVES = 2  # a worse move is made with a chance of this many in the number of queens
# The work of trying one row or one swap, in cells read.
TRY_WORK = 8
SWAP_WORK = 16

COUNTERS = counter_type(
    "placed",  # the queens that the construction has been through
    "empties",  # the rows left in `empty`
    "next",  # the queen to visit next
    "conflicts",  # of `rows`
    "fewest",  # the conflicts of `best`
)


class LocalSearch(NamedTuple):
    rows: np.ndarray  # [queen] its row, or -1
    best: np.ndarray  # [queen] its row in the best whole board so far
    load: np.ndarray  # [line] the load of all queens
    empty: np.ndarray  # a list of the rows without a queen, during the construction
    costs: np.ndarray  # [row] scratch space for one column's costs
    rng: np.ndarray  # the state of the random numbers
    count: Any  # COUNTERS


def start_local_search(board: Board, seed: int) -> LocalSearch:
    empty, costs = np.empty(board.size, np.int32), np.empty(board.size, np.int32)
    rows, best = board.preferred.copy(), np.empty_like(board.preferred)
    state = LocalSearch(rows, best, board.load.copy(), empty, costs, generator(seed), counters(COUNTERS))
    _place_preferred(board, state)
    return state


@kernel
def _place_preferred(board: Board, state: LocalSearch) -> None:
    size, columns, rows, load, count = board.size, board.columns, state.rows, state.load, state.count
    count.conflicts, count.fewest = board.conflicts, NO_BOARD
    whole = True
    for queen, row in enumerate(rows):
        if row >= 0:
            count.conflicts += put(load, size, columns[queen], row)
        whole &= row >= 0
    if whole:
        _save_if_best(state)
    # Remove the most attacked queens first, which lets more of the others stay.
    for tolerated in range(2, -1, -1):
        for queen, row in enumerate(rows):
            if row >= 0 and _attackers(load, size, columns[queen], row) > tolerated:
                count.conflicts -= remove(load, size, columns[queen], row)
                rows[queen] = -1
    for row in range(size):
        state.empty[count.empties] = row
        count.empties += load[row] == 0


@kernel
def continue_local_search(board: Board, state: LocalSearch, work: int, enough: int) -> int:
    """Search for about that much work, or down to `enough` conflicts. Returns the fewest so far."""
    count, queens = state.count, len(board.columns)
    work = _construct(board, state, work)
    if count.placed < queens:
        return count.fewest
    while work > 0 and count.conflicts > enough:
        queen = count.next
        count.next = queen + 1 if queen + 1 < queens else 0
        work -= TRY_WORK
        if _attackers(state.load, board.size, board.columns[queen], state.rows[queen]):
            conflicts = count.conflicts
            work -= SWAP_WORK * _swap(board, state, queen)
            if count.conflicts == conflicts:
                _move_in_column(board, state, queen)
                work -= 4 * board.size
    _save_if_best(state)
    return count.fewest


@inlined
def _attackers(load: np.ndarray, size: int, column: int, row: int) -> int:
    return cost(load, size, column, row) - 3


@kernel
def _construct(board: Board, state: LocalSearch, work: int) -> int:
    """Place the next queens, and return the work that is left."""
    size, load, empty, count = board.size, state.load, state.empty, state.count
    while work > 0 and count.placed < len(board.columns):
        queen, column = count.placed, board.columns[count.placed]
        count.placed += 1
        work -= 1
        if state.rows[queen] >= 0:
            continue
        least, chosen = FORBIDDEN, 0
        for _ in range(min(ROWS_TRIED, 2 * count.empties)):
            work -= TRY_WORK
            index = below(state.rng, count.empties)
            _across, rising, falling = lines_of(size, column, empty[index])
            made = load[rising] + load[falling]
            if made < least and not is_blocked(board.blocked, size, column, empty[index]):
                least, chosen = made, index
                if made == 0:
                    break
        if least < FORBIDDEN:
            row = empty[chosen]
            count.empties -= 1
            empty[chosen] = empty[count.empties]
        else:
            row = next_open(board.blocked, size, column, below(state.rng, size))
        state.rows[queen] = row
        count.conflicts += put(load, size, column, row)
    return work


@kernel
def _swap(board: Board, state: LocalSearch, queen: int) -> int:
    """Swap rows with the first queen found for which that helps. Returns how many were tried."""
    size, load, rows = board.size, state.load, state.rows
    column, row = board.columns[queen], rows[queen]
    other, tries = below(state.rng, len(rows)), min(SWAPS_TRIED, len(rows))
    ended = remove(load, size, column, row)
    for tried in range(tries):
        other = other + 1 if other + 1 < len(rows) else 0
        other_column, other_row = board.columns[other], rows[other]
        if other == queen:
            continue
        other_ended = remove(load, size, other_column, other_row)
        made = put(load, size, column, other_row) + cost(load, size, other_column, row)
        if made < ended + other_ended and not (
            is_blocked(board.blocked, size, column, other_row)
            or is_blocked(board.blocked, size, other_column, row)
        ):
            put(load, size, other_column, row)
            rows[queen], rows[other] = other_row, row
            state.count.conflicts += made - ended - other_ended
            return tried + 1
        remove(load, size, column, other_row)
        put(load, size, other_column, other_row)
    put(load, size, column, row)
    return tries


@kernel
def _move_in_column(board: Board, state: LocalSearch, queen: int) -> None:
    """Move the queen to one of the best other rows of its column. If that is worse, it usually stays."""
    size, costs = board.size, state.costs
    column, row = board.columns[queen], state.rows[queen]
    ended = remove(state.load, size, column, row)
    column_costs(board, state.load, column, costs)
    costs[row] = FORBIDDEN
    least, target, tried = FORBIDDEN, row, below(state.rng, size)
    for _ in range(size):
        tried = tried + 1 if tried + 1 < size else 0
        if costs[tried] < least:
            least, target = costs[tried], tried
    if ended < least < FORBIDDEN:
        if below(state.rng, len(state.rows)) < WORSE_MOVES:
            _save_if_best(state)
        else:
            target = row
    state.rows[queen] = target
    state.count.conflicts += put(state.load, size, column, target) - ended


@kernel
def _save_if_best(state: LocalSearch) -> None:
    if state.count.conflicts < state.count.fewest:
        state.count.fewest = state.count.conflicts
        for queen, row in enumerate(state.rows):
            state.best[queen] = row
