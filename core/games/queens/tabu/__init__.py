"""The textbook method: a greedy construction, then tabu search, as in OptaPlanner's example.

The construction takes the columns from the centre outwards. Each queen takes the first row that adds
no conflict, or else the first of the best. The local search then scores every move of one queen and
makes the best accepted one, even if it is worse. A queen that has just moved is tabu: its moves are
accepted only if they beat the best board so far. Ties are drawn as java.util.Random would.

An iteration is a step of the local search. There is a Frame for each step of either phase: its `figures`
hold the board's "score", and its `detail` is a Decision. Frames and the log number the steps of both
phases as one series. The log counts columns and rows from 0.
"""

from collections.abc import Generator, Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from core.compiled.kernels import inlined, kernel
from core.contract.schema import Model, Whole
from core.contract.search import TRACE, Frame, Progress, Request, log
from core.games.queens.board import FORBIDDEN, NO_BOARD, Board, board_for, column_costs, put, remove
from core.games.queens.instance import Queens
from core.games.queens.plans import Step, extended
from core.games.queens.tabu.java_random import java_generator, next_int
from core.i18n import N_, _

MAX_MOVES = 1_000_000  # scored in one step
MAX_CANDIDATES = 600  # in a frame: all of a 24 × 24 board's
TRACED_A_SLICE = 200  # log lines between two pauses, since logging is slow

Phase = Literal["construction", "search"]


class Settings(Model):
    tabu_steps: Whole = Field(
        5,
        ge=0,
        le=100,
        title=N_("Tabu length"),
        description=N_("For how many steps a queen that has moved is left alone."),
    )
    steps: Whole = Field(
        300,
        ge=0,
        le=1_000_000,
        title=N_("Step limit"),
        description=N_("The most moves that the local search makes."),
    )


class Candidate(NamedTuple):
    column: int
    row: int
    score: int  # of the board after this move
    accepted: bool


class Decision(NamedTuple):
    """One step: the move that was made, and the moves that it was chosen from."""

    phase: Phase
    column: int  # the move made, which the frame's plan includes
    start: int | None  # the row that it left; None in the construction
    row: int
    score: int
    tried: int
    accepted: int
    tabu: list[int]  # the columns that were tabu when the move was chosen
    candidates: list[Candidate]  # the moves tried, in order; on a large board, the best MAX_CANDIDATES


class Run(NamedTuple):
    rows: np.ndarray  # [queen] its row, or -1
    load: np.ndarray  # [line] the load of all queens
    changes: np.ndarray  # [queen, row] the conflicts that the move would add; FORBIDDEN if not tried
    limits: np.ndarray  # [queen] a move of it is accepted if it adds fewer conflicts than this
    rng: np.ndarray  # the state of java_random.py


def search(request: Request[Queens]) -> Iterator[Progress]:
    board = board_for(request.instance, request.keep)
    if len(board.columns) * board.size > MAX_MOVES:
        yield Progress(note=_("Tabu search scores every move at every step, and this board has too many."))
        return
    method = _Method(request, board)
    yield from method.construct()
    yield from method.improve()


class _Method:
    def __init__(self, request: Request[Queens], board: Board) -> None:
        self.request, self.board, self.queens = request, board, len(board.columns)
        self.score, self.steps = -board.conflicts, 0
        self.run = Run(
            rows=np.full(self.queens, -1, np.int32),
            load=board.load.copy(),
            changes=np.empty((self.queens, board.size), np.int32),
            limits=np.full(self.queens, FORBIDDEN, np.int64),
            rng=java_generator(request.seed),
        )

    def construct(self) -> Iterator[Progress]:
        columns = self.board.columns
        log.info("Construction started: %d queens to place, seed %d.", self.queens, self.request.seed)
        for queen in np.lexsort((-columns, abs(2 * columns - (self.board.size - 1)))).tolist():
            row, tried = _first_fit(self.board, self.run, queen)
            decision = yield from self._make("construction", queen, row, tried, tried)
            log.debug(
                "Construction step %d: column %d -> row %d, score %d, rows tried %d.",
                *(self.steps, decision.column, row, self.score, tried),
            )
            yield Progress(frame=self._frame(decision))
        log.info("Construction ended: %d steps, score %d.", self.steps, self.score)
        yield Progress(self._plan(), bound=-self.board.conflicts)

    def improve(self) -> Iterator[Progress]:
        settings, iterations, best = self.request.settings, self.request.iterations, self.score
        tabu_until = np.zeros(self.queens, np.int64)
        log.info("Local search started: score %d.", best)
        for step in range(settings.steps if iterations is None else min(settings.steps, iterations)):
            if best == -self.board.conflicts:
                break
            self.run.limits[:] = np.where(tabu_until > step, self.score - best, FORBIDDEN)
            queen, row, tried, accepted = _best_move(self.board, self.run)
            if tried == 0:
                break
            decision = yield from self._make("search", queen, row, tried, accepted)
            tabu_until[queen] = step + 1 + settings.tabu_steps
            log.debug(
                "Local search step %d: column %d -> row %d, score %d, accepted %d of %d.",
                *(self.steps, decision.column, row, self.score, accepted, tried),
            )
            yield Progress(self._plan() if self.score > best else None, frame=self._frame(decision))
            best = max(best, self.score)
        log.info("Local search ended: %d steps, best score %d.", self.steps - self.queens, best)

    def _make(
        self, phase: Phase, queen: int, row: int, tried: int, accepted: int
    ) -> Generator[Progress, None, Decision]:
        """Make the chosen move, after tracing those that were tried."""
        among = slice(queen, queen + 1) if phase == "construction" else slice(0, self.queens)
        if log.isEnabledFor(TRACE):
            yield from self._trace(among)
        candidates = list(self._candidates(among, MAX_CANDIDATES)) if self.request.tracing else []
        tabu = self.board.columns[self.run.limits < FORBIDDEN].tolist()
        column, start = int(self.board.columns[queen]), int(self.run.rows[queen])
        self.score -= _move(self.board, self.run, queen, row)
        self.steps += 1
        return Decision(
            phase, column, None if start < 0 else start, row, self.score, tried, accepted, tabu, candidates
        )

    def _trace(self, among: slice) -> Iterator[Progress]:
        for number, move in enumerate(self._candidates(among, MAX_MOVES), 1):
            verdict = "accepted" if move.accepted else "rejected"
            log.log(TRACE, "Move %d: column %d -> row %d, score %d, %s.", number, *move[:3], verdict)
            if number % TRACED_A_SLICE == 0:
                yield Progress()

    def _candidates(self, among: slice, most: int) -> Iterator[Candidate]:
        """The moves that these queens tried, or the best of them, in order."""
        changes = self.run.changes[among].ravel()
        moves = np.flatnonzero(changes < FORBIDDEN)
        if len(moves) > most:
            moves = np.sort(moves[np.argpartition(changes[moves], most)[:most]])
        columns, limits = self.board.columns[among].tolist(), self.run.limits[among].tolist()
        for move in moves:
            (queen, row), change = divmod(int(move), self.board.size), int(changes[move])
            yield Candidate(columns[queen], row, self.score - change, change < limits[queen])

    def _frame(self, decision: Decision) -> Frame | None:
        return (
            Frame(self.steps, self._plan(), {"score": self.score}, decision) if self.request.tracing else None
        )

    def _plan(self) -> Sequence[Step]:
        placed = self.run.rows >= 0
        return extended(self.request.keep, self.board.columns[placed], self.run.rows[placed])


@kernel
def _first_fit(board: Board, run: Run, queen: int) -> tuple[int, int]:
    """The row for a new queen, and how many were tried."""
    changes = run.changes[queen]
    column_costs(board, run.load, board.columns[queen], changes)
    chosen, tried = 0, 0
    for row in range(board.size):
        if row > chosen and changes[chosen] == 0:
            changes[row] = FORBIDDEN
        tried += changes[row] < FORBIDDEN
        if changes[row] < changes[chosen]:
            chosen = row
    return chosen, tried


@kernel
def _best_move(board: Board, run: Run) -> tuple[int, int, int, int]:
    """The queen and the row of the move to make, and how many moves were tried and accepted."""
    tried = accepted = ties = 0
    best = NO_BOARD
    for queen in range(len(run.rows)):
        _score_moves(board, run, queen)
        for change in run.changes[queen]:
            if change < FORBIDDEN:
                tried += 1
                accepted += change < run.limits[queen]
                rank = _rank(change, run.limits[queen])
                best, ties = (rank, 1) if rank < best else (best, ties + (rank == best))
    skip = next_int(run.rng, ties) if ties > 1 else 0
    for queen in range(len(run.rows)):
        for row, change in enumerate(run.changes[queen]):
            skip -= change < FORBIDDEN and _rank(change, run.limits[queen]) == best
            if skip < 0:
                return queen, row, tried, accepted
    return 0, 0, 0, 0


@inlined
def _rank(change: int, limit: int) -> int:
    """Lower is better, and every accepted move comes before every rejected one."""
    return change if change < limit else change + FORBIDDEN


@inlined
def _score_moves(board: Board, run: Run, queen: int) -> None:
    column, start, changes = board.columns[queen], run.rows[queen], run.changes[queen]
    ended = remove(run.load, board.size, column, start)
    column_costs(board, run.load, column, changes)
    put(run.load, board.size, column, start)
    changes[start] = FORBIDDEN
    for row in range(board.size):
        changes[row] -= ended if changes[row] < FORBIDDEN else 0


@kernel
def _move(board: Board, run: Run, queen: int, row: int) -> int:
    """Place or move a queen, and return the conflicts that this adds."""
    column, start = board.columns[queen], run.rows[queen]
    ended = remove(run.load, board.size, column, start) if start >= 0 else 0
    run.rows[queen] = row
    return put(run.load, board.size, column, row) - ended
