"""The fewest conflicts, proven, and of the best boards the one nearest to the player's.

Local search (repair.py) lowers the conflicts from above. In turn with it, a tree search (tree.py)
looks for a board with as few as the bound allows, and raises the bound by one whenever there is none.
Once they meet, the tree search looks for such boards with fewer and fewer queens moved.
"""

from collections.abc import Iterator

import numpy as np

from core.games.queens.board import board_for
from core.games.queens.candidates import ROW, list_cells, plant
from core.games.queens.instance import Queens
from core.games.queens.plans import extended, plan_of
from core.games.queens.repair import start_walk, walk_on
from core.games.queens.rules import board_after, conflicts
from core.games.queens.tree import EXHAUSTED, FOUND, explore, restart
from core.search import Progress, Request

# Work is counted in looks at a cell, which take a nanosecond or two.
SLICE = 2_000_000
FIRST_SLICE = 20_000
NEAREST_WORK = 250_000_000
UNKNOWN = 2**62


def search(request: Request[Queens]) -> Iterator[Progress]:
    size = request.instance.size
    if size >= 4 and not (request.instance.fixed or request.instance.blocked or request.keep or request.near):
        yield Progress(plan_of(np.arange(size, dtype=np.int32), staircase(size)), bound=0)
        return
    solver = _Solver(request)
    yield solver.first_plan()
    yield from solver.fewest_conflicts()
    if request.near:
        yield from solver.fewest_moves()


def staircase(size: int) -> np.ndarray:
    """The classical solution of an empty board from 4 × 4 up: knight's moves down the odd rows, then the even."""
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
        self.walk = start_walk(self.board, request.seed)
        self.tree = plant(self.board) if self.queens else None
        self.widths = np.empty(self.queens, np.int32)
        self.bound = self.board.conflicts
        self.fewest, self.moves = UNKNOWN, self.queens
        if request.to_beat is not None and not request.near:
            self.fewest = -request.to_beat

    def first_plan(self):
        found = walk_on(self.board, self.walk, FIRST_SLICE, self.bound)
        while found == UNKNOWN:
            found = walk_on(self.board, self.walk, SLICE, self.bound)
        return self._offer(self.walk.best, found)

    def fewest_conflicts(self):
        work = FIRST_SLICE
        proof = self._raise_bound()
        while self.bound < self.fewest:
            yield next(proof, Progress())
            if self.bound < self.fewest:
                yield self._offer(self.walk.best, walk_on(self.board, self.walk, work // 4, self.bound))
                work = min(2 * work, SLICE)

    def _listing(self):
        while not list_cells(self.board, self.tree, self.widths, SLICE):
            yield Progress()

    def _raise_bound(self):
        tree = self.tree
        if tree is None:
            return
        yield from self._listing()
        work = FIRST_SLICE * 4
        while True:
            restart(tree, self.widths, self.board.conflicts, self.bound, self.queens)
            while (status := explore(tree, work)) not in (FOUND, EXHAUSTED):
                yield Progress()
                work = min(2 * work, SLICE)
            if status == FOUND:
                yield self._offer(tree.cells[:, 0, ROW].astype(np.int32), self.bound)
            self.bound += 1
            yield Progress(bound=-self.bound)

    def fewest_moves(self):
        tree = self.tree
        if tree is None:
            return
        yield from self._listing()
        restart(tree, self.widths, self.board.conflicts, self.bound, self.moves - 1)
        work = NEAREST_WORK
        while work > 0 and (status := explore(tree, SLICE)) != EXHAUSTED:
            work -= SLICE - tree.count["work"]
            yield (
                self._offer(tree.cells[:, 0, ROW].astype(np.int32), self.bound)
                if status == FOUND
                else Progress()
            )
            tree.count["moves"] = self.moves - 1

    def _offer(self, rows, found):
        if found > self.fewest:
            return Progress(bound=-self.bound)
        moves = np.count_nonzero(rows != self.board.wishes)
        if (found, moves) >= (self.fewest, self.moves):
            return Progress(bound=-self.bound)
        self.fewest, self.moves = found, moves
        return Progress(extended(self.request.keep, self.board.columns, rows), -self.bound)
