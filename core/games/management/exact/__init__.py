"""The default solver: dynamic programming gives an upper bound, and A* proves the best plan.

A position is a turn, a staff, a number of research chips and a stock. More cash is never worse, so of two
ways to reach a position only the one with more cash matters. The method has three steps.

1. Relax the game: suppose that cash never runs out. Solve that easier game by dynamic programming, from
   the last turn back to the first (gain_table.py). Its best gain from a position is an upper bound on the
   real one.
2. Run A* with the real rules and real cash, with that bound as its heuristic (a_star.py). The bound is
   usually close, so A* expands only a few hundred positions.
3. Run one beam search over the plans that reach the best score, to choose the one that is closest to the
   player's plan (beam.py).

The table does not depend on the kept steps, so hints and reviews share it (table_cache.py).

Large instances need two more tools. If A* runs out of memory, wider and wider beam searches follow
(schedules.py). If the table would be too large, a Lagrangian relaxation gives the bound (lagrangian.py).
Each module explains why its pruning cannot lose the best score.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from core.contract.search import Progress, Request, log
from core.games.management import rules
from core.games.management.exact import table_cache
from core.games.management.exact.a_star import AStarLimits, a_star_search
from core.games.management.exact.arrays import UNLIMITED, InstanceArrays, Record, arrays_of, stock_caps
from core.games.management.exact.beam import BeamLimits, beam_search
from core.games.management.exact.company import SearchResult, company_of
from core.games.management.exact.gain_bound import GainBound
from core.games.management.exact.gain_table import GainTable
from core.games.management.exact.moves import WAIT, Move
from core.games.management.exact.schedules import (
    A_STAR_ONLY,
    PREVIEW,
    QUICK,
    THOROUGH,
    TIE_BREAKING_BEAM,
    Schedule,
)
from core.games.management.exact.steps import moves_of, plan_of
from core.games.management.instance import Management
from core.i18n import _

# Filling a table is slow if it compares more entries than this. A rough plan is then shown first.
SLOW_TABLE_WORK = 2 * 10**9
# How long the Lagrangian bound is tuned before each schedule, in steps evaluated. More work makes it tighter.
PREVIEW_WORK, QUICK_WORK, THOROUGH_WORK = 3 * 10**6, 10**7, 2 * 10**8
# To follow a player who holds much stock, a cap may grow by about this factor. The table grows with it.
MAX_CAP_GROWTH = 8


def search(request: Request[Management]) -> Iterator[Progress]:
    start = rules.state_after(request.instance, request.keep)
    if start.turn == request.instance.turns:
        yield Progress(bound=rules.score(request.instance, start))
        return
    solver = _Solver(request, start)
    table = table_cache.table_for(request.instance, solver.caps)
    yield Progress()
    arrays = table.arrays if table else arrays_of(request.instance)
    if not table or table.work_towards(start.turn) > SLOW_TABLE_WORK:
        yield from solver.with_lagrangian(arrays, PREVIEW_WORK, PREVIEW)
    if table:
        yield from solver.with_table(table, A_STAR_ONLY)
    yield from solver.with_lagrangian(arrays, QUICK_WORK, QUICK)
    if table:
        yield from solver.with_table(table, THOROUGH)
    yield from solver.with_lagrangian(arrays, THOROUGH_WORK, THOROUGH)
    if not solver.proven:
        yield Progress(note=_("These rules allow too many positions to prove the best score."))


class _Solver:
    """The best score and bound so far. Its methods narrow the gap, and do nothing once it is closed."""

    def __init__(self, request: Request[Management], start: rules.State) -> None:
        self.request, self.start = request, start
        self.caps = _caps(request, start)
        self.idle_score = rules.score(request.instance, start)
        self.score = self.idle_score if request.to_beat is None else request.to_beat
        self.bound = UNLIMITED
        self.path: Sequence[Move] = ()  # empty until the search finds a plan of its own

    @property
    def proven(self) -> bool:
        return self.bound == self.score

    def with_table(self, table: GainTable, schedule: Schedule) -> Iterator[Progress]:
        if not self.proven:
            while table.work_towards(self.start.turn):
                table.fill_towards(self.start.turn)
                yield Progress()
            yield from self._run_schedule(table.arrays, table.gain_bound, schedule)

    def with_lagrangian(self, arrays: InstanceArrays, work: int, schedule: Schedule) -> Iterator[Progress]:
        if not self.proven:
            # Imported here because it is seldom needed, and start-up is quicker without it.
            from core.games.management.exact.lagrangian import lagrangian_bound

            gain_bound = yield from lagrangian_bound(arrays, self.start, self.caps, work)
            yield from self._run_schedule(arrays, gain_bound, schedule)

    def _run_schedule(
        self, arrays: InstanceArrays, gain_bound: GainBound, schedule: Schedule
    ) -> Iterator[Progress]:
        company = company_of(arrays, gain_bound, self.start)
        yield self._record(SearchResult([], -UNLIMITED, int(company["estimate"])))
        for limits in schedule:
            if not self.proven:
                yield from self._run(arrays, gain_bound, company, limits)
        if self.proven and (self.request.near or not self._needs_no_tie_break()):
            yield from self._run(arrays, gain_bound, company, TIE_BREAKING_BEAM)

    def _run(
        self, arrays: InstanceArrays, gain_bound: GainBound, company: Record, limits: AStarLimits | BeamLimits
    ) -> Iterator[Progress]:
        if isinstance(limits, AStarLimits):
            target = max(self.score + 1, self.bound - int(limits.gap_share * (self.bound - self.score)))
            found = yield from a_star_search(arrays, gain_bound, company, target, limits)
        else:
            player_moves = moves_of(self.request.instance, self.request.near)
            found = yield from beam_search(arrays, gain_bound, company, self.score, player_moves, limits)
        yield self._record(found)
        log.info("%s: best %d, at most %d", limits, self.score, self.bound)

    def _record(self, found: SearchResult) -> Progress:
        self.score, self.bound = max(self.score, found.score), min(self.bound, found.bound)
        if not found.path:
            return Progress(bound=self.bound)
        self.path = found.path
        steps = plan_of(self.request.instance, self.start, found.path, self.request.near)
        return Progress([*self.request.keep, *steps], self.bound)

    def _needs_no_tie_break(self) -> bool:
        """Whether the best plan can skip the tie-break: no step of it is free, and its waits come last."""
        if not self.path:
            return self.score > self.idle_score
        waits_early = any(move.kind == WAIT != later.kind for move, later in pairwise(self.path))
        return not waits_early and all(move.money or move.kind == WAIT for move in self.path)


def _caps(request: Request[Management], start: rules.State) -> list[int]:
    """For each product, the largest stock that the search must consider.

    The caps include the stock at the start. With one product and no cards they also include the largest
    stock in the player's plan, within MAX_CAP_GROWTH, so that the search can follow that plan.
    """
    instance, wanted = request.instance, list(start.stock)
    caps = stock_caps(instance)
    if len(caps) == 1 and not instance.cards:
        changes = [
            step["units"] * (1 if step["do"] == "buy" else -1) for step in request.near if "units" in step
        ]
        wanted[0] = max(wanted[0], min(MAX_CAP_GROWTH * caps[0], max(accumulate(changes, initial=0))))
    for product, units in enumerate(wanted):
        while caps[product] < units:
            caps[product] = 2 * caps[product] + 1  # doubling lets a review reuse a few tables
    return caps if instance.storage is None else [min(cap, instance.storage) for cap in caps]
