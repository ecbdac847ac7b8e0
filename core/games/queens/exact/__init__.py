"""The fewest conflicts, proven, and of the best boards the one nearest to the player's.

An empty board has a closed form, and a short search on bit masks (sprint.py) settles most small ones.
For the rest, local search (repair.py) lowers the conflicts from above. In turn with it, a tree search
(tree.py) looks for a board with as few as the bound allows, and raises the bound by one whenever there
is none. Once the two meet, the tree search looks for such boards with fewer and fewer queens moved.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from core.contract.search import Progress, Request
from core.games.queens.board import NO_BOARD, board_for, step_off_blocked
from core.games.queens.exact.candidates import ROW, Tree, list_cells, plant
from core.games.queens.exact.repair import start_walk, walk_on
from core.games.queens.exact.sprint import MAX_SPRINT_SIZE, sprint
from core.games.queens.exact.tree import EXHAUSTED, FOUND, PAUSED, explore, restart
from core.games.queens.instance import Queens
from core.games.queens.plans import extended, plan_of

# Work is counted in looks at a cell, which take a nanosecond or two, so that runs repeat exactly.
SPRINT = 150_000
FIRST_SLICE = 100_000
SLICE = 2_000_000
NEAREST_WORK = 200_000_000
QUEENS_AT_ONCE = 2000  # local search places this many within a slice, however crowded the board
QUEENS_A_SLICE = 100_000  # about as many as the referee checks in the time of a slice


def search(request: Request[Queens]) -> Iterator[Progress]:
    instance = request.instance
    if instance.size >= 4 and not (instance.fixed or instance.blocked or request.keep or request.near):
        yield Progress(plan_of(np.arange(instance.size, dtype=np.int32), staircase(instance.size)), bound=0)
        return
    solver = _Solver(request)
    yield from solver.fewest_conflicts()
    if request.near:
        yield from solver.fewest_moves()


def staircase(size: int) -> np.ndarray:
    """The classical answer for an empty board from 4 × 4 up: knight's moves down odd rows, then even."""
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
        # The best board so far. One that the caller holds will do, unless nearness matters.
        self.fewest = NO_BOARD if request.to_beat is None or request.near else -request.to_beat
        self.moves = 0

    @cached_property
    def tree(self) -> Tree | None:
        return plant(self.board)

    def fewest_conflicts(self) -> Iterator[Progress]:
        if self.board.size <= MAX_SPRINT_SIZE and not self.request.near:
            rows = np.empty(self.board.size, np.int32)
            self.bound, found = sprint(self.board, self.fewest, SPRINT, rows)
            if found:
                yield self._offer(rows[self.board.columns], self.bound)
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
            yield self._offer(_rows_of(tree), self.bound) if status == FOUND else Progress()
            tree.count["moves"] = self.moves - 1

    def _lower_conflicts(self) -> Iterator[Progress]:
        if self.queens > QUEENS_AT_ONCE and self.request.to_beat is None:
            yield self._stopgap()
        walk = start_walk(self.board, self.request.seed)
        slices = _growing_slices()
        while (found := walk_on(self.board, walk, next(slices), self.bound)) == NO_BOARD:
            if self.queens > QUEENS_AT_ONCE:
                yield Progress()
        yield self._offer(walk.best, found)
        for turn, work in enumerate(slices):
            found = walk_on(self.board, walk, work // 4 if self.tree else work, self.bound)
            # A plan costs a pass of the referee, so on a huge board not every gain is worth showing.
            due = found == self.bound or turn % (1 + self.board.size // QUEENS_A_SLICE) == 0
            yield self._offer(walk.best, found) if due and found < self.fewest else Progress()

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
            yield self._offer(_rows_of(tree), self.bound) if status == FOUND else Progress(bound=-self.bound)

    def _stopgap(self) -> Progress:
        """A whole plan at once, for a board too large to fill with care in one slice."""
        rows = staircase(self.board.size)[self.board.columns]
        step_off_blocked(self.board, rows)
        return Progress(extended(self.request.keep, self.board.columns, rows), -self.bound)

    def _offer(self, rows: np.ndarray, conflicts: int) -> Progress:
        moves = int(np.count_nonzero(rows != self.board.wishes))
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
