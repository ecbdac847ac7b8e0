"""The default solver. It finds a board with the fewest conflicts, and proves that none has fewer.

An empty board is solved by a formula. A board of up to 64 × 64 first gets a short depth-first search on bit
masks (bitmask.py), which solves most of them.

Otherwise two searches take turns. Local search (local_search.py) finds better and better boards. Branch and
bound (tree.py) looks for a board with exactly as many conflicts as the lower bound, and raises that bound by
one when it has proven that there is none. The best board is optimal when its conflicts equal the bound.

If the player has made an attempt, branch and bound then looks among the optimal boards for those that move
fewer and fewer of the player's queens.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from core.contract.search import Progress, Request
from core.games.queens.board import NO_BOARD, board_for, step_off_blocked
from core.games.queens.exact.bitmask import MAX_BITMASK_SIZE, bitmask_search
from core.games.queens.exact.candidates import ROW, Tree, list_cells, new_tree
from core.games.queens.exact.local_search import continue_local_search, start_local_search
from core.games.queens.exact.tree import EXHAUSTED, FOUND, PAUSED, explore, restart
from core.games.queens.instance import Queens
from core.games.queens.plans import extended, plan_of

# A unit of work is reading one cell, a nanosecond or two. Work is counted, not timed, so runs repeat exactly.
BITMASK_WORK = 150_000  # well under a millisecond, so little is lost when that search does not finish
FIRST_SLICE = 100_000
SLICE = 2_000_000  # a few milliseconds
NEAREST_WORK = 200_000_000  # about half a second, since a player is waiting and the score is already proven
TREE_SHARE = 4  # branch and bound gets this many times the work of local search, since only it can prove
QUEENS_AT_ONCE = 2000  # local search places this many within a slice, however crowded the board is
QUEENS_A_SLICE = 100_000  # about as many as the referee checks in the time of a slice


def search(request: Request[Queens]) -> Iterator[Progress]:
    instance = request.instance
    if instance.size >= 4 and not (instance.fixed or instance.blocked or request.keep or request.near):
        yield Progress(plan_of(np.arange(instance.size, dtype=np.int32), closed_form(instance.size)), bound=0)
        return
    solver = _Solver(request)
    yield from solver.fewest_conflicts()
    if request.near:
        yield from solver.fewest_moves()


def closed_form(size: int) -> np.ndarray:
    """[column] the row in the classical solution for an empty board of size 4 or more.

    Queens stand a knight's move apart, on the odd rows and then the even rows. Two cases need a small change.
    """
    odd, even = np.arange(1, size, 2, dtype=np.int32), np.arange(0, size, 2, dtype=np.int32)
    if size % 6 == 2:
        even = np.concatenate((even[1::-1], even[3:], even[2:3]))
    elif size % 6 == 3:
        odd, even = np.roll(odd, -1), np.roll(even, -2)
    return np.concatenate((odd, even))


class _Solver:
    def __init__(self, request: Request[Queens]) -> None:
        self.request = request
        self.board = board_for(request.instance, request.keep, request.near)
        self.queens = len(self.board.columns)
        self.bound = self.board.conflicts
        # The conflicts of the best board so far. The caller's board counts, unless we need the nearest.
        self.fewest = NO_BOARD if request.to_beat is None or request.near else -request.to_beat
        self.moves = 0

    @cached_property
    def tree(self) -> Tree | None:
        return new_tree(self.board)

    def fewest_conflicts(self) -> Iterator[Progress]:
        if self.board.size <= MAX_BITMASK_SIZE and not self.request.near:
            rows = np.empty(self.board.size, np.int32)
            self.bound, found = bitmask_search(self.board, self.fewest, BITMASK_WORK, rows)
            if found:
                yield self._report(rows[self.board.columns], self.bound)
                return
        from_above, from_below = self._lower_conflicts(), self._raise_bound()
        while self.bound < self.fewest:
            yield next(from_above)
            if self.bound < self.fewest:
                yield next(from_below, Progress())
        yield Progress(bound=-self.bound)

    def fewest_moves(self) -> Iterator[Progress]:
        if self.moves == 0 or (tree := self.tree) is None:
            return
        while not list_cells(self.board, tree, SLICE):
            yield Progress()
        restart(tree, self.bound, self.moves - 1)
        work = NEAREST_WORK
        while work > 0 and (status := explore(tree, SLICE)) != EXHAUSTED:
            work -= SLICE - tree.count["work"]
            yield self._report(_rows_of(tree), self.bound) if status == FOUND else Progress()
            tree.count["moves"] = self.moves - 1

    def _lower_conflicts(self) -> Iterator[Progress]:
        if self.queens > QUEENS_AT_ONCE and self.request.to_beat is None:
            yield self._quick_plan()
        state = start_local_search(self.board, self.request.seed)
        slices = _growing_slices()
        while (found := continue_local_search(self.board, state, next(slices), self.bound)) == NO_BOARD:
            if self.queens > QUEENS_AT_ONCE:
                yield Progress()
        yield self._report(state.best, found)
        for turn, work in enumerate(slices):
            found = continue_local_search(
                self.board, state, work // TREE_SHARE if self.tree else work, self.bound
            )
            # The referee checks every reported plan, which is slow on a huge board, so report less often.
            due = found == self.bound or turn % (1 + self.board.size // QUEENS_A_SLICE) == 0
            yield self._report(state.best, found) if due and found < self.fewest else Progress()

    def _raise_bound(self) -> Iterator[Progress]:
        if (tree := self.tree) is None:
            return
        while not list_cells(self.board, tree, SLICE):
            yield Progress()
        status = EXHAUSTED
        for work in _growing_slices():
            if status != PAUSED:
                restart(tree, self.bound, self.queens)
            status = explore(tree, work)
            self.bound += status == EXHAUSTED
            yield self._report(_rows_of(tree), self.bound) if status == FOUND else Progress(bound=-self.bound)

    def _quick_plan(self) -> Progress:
        """A complete plan at once, for a board that local search cannot fill in one slice."""
        rows = closed_form(self.board.size)[self.board.columns]
        step_off_blocked(self.board, rows)
        return Progress(extended(self.request.keep, self.board.columns, rows), -self.bound)

    def _report(self, rows: np.ndarray, conflicts: int) -> Progress:
        """Report the board if it has fewer conflicts than the best so far, or as few with fewer moves."""
        moves = int(np.count_nonzero(rows != self.board.preferred))
        if (conflicts, moves) >= (self.fewest, self.moves):
            return Progress(bound=-self.bound)
        self.fewest, self.moves = conflicts, moves
        return Progress(extended(self.request.keep, self.board.columns, rows), -self.bound)


def _rows_of(tree: Tree) -> np.ndarray:
    return tree.cells[:, 0, ROW].astype(np.int32)


def _growing_slices() -> Iterator[int]:
    """Short at first, since either search may finish the job at once."""
    work = FIRST_SLICE
    while True:
        yield work
        work = min(2 * work, SLICE)
