"""A race: several solvers on one puzzle and one budget, each over the same seeds."""

import secrets
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from statistics import median_low
from typing import Any, NamedTuple

from core.contract.errors import InvalidInput
from core.contract.schema import Instance
from core.i18n import _
from core.solving.queue import Report
from core.solving.solve import Budget, Result, solve

MAX_SEEDS = 10
MAX_SECONDS = 60  # of all runs together


class Spread(NamedTuple):
    worst: int
    median: int
    best: int


@dataclass
class Lane:
    solver: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    runs: list[Result] = field(default_factory=list)  # one for each seed so far

    def spread_at(self, seconds: float) -> Spread | None:
        """How the runs stood at that time, once every one of them had a score."""
        scores = []
        for run in self.runs:
            gains = bisect_right(run.history, seconds, key=lambda gain: gain[0])
            if not gains:
                return None
            scores.append(run.history[gains - 1][1])
        return Spread(min(scores), median_low(scores), max(scores)) if scores else None

    def course(self) -> list[tuple[float, Spread]]:
        """The spread at each gain of any run, and when the last run ended."""
        moments = {seconds for run in self.runs for seconds, _score in run.history}
        moments.add(max((run.seconds for run in self.runs), default=0))
        return [(moment, spread) for moment in sorted(moments) if (spread := self.spread_at(moment))]


@dataclass
class Race:
    """Another thread may read it while it runs."""

    instance: Instance
    lanes: Sequence[Lane]
    seconds: float  # for each run
    seeds: range

    def __post_init__(self) -> None:
        if not 1 <= len(self.seeds) <= MAX_SEEDS:
            raise InvalidInput(_("A race takes from 1 to {most} seeds.", most=MAX_SEEDS))
        if not 0 < self.seconds * self.length <= MAX_SECONDS:
            raise InvalidInput(
                _(
                    "This race could take {seconds:g} s, and the limit is {limit} s. "
                    "Choose fewer methods, fewer seeds or a smaller budget.",
                    seconds=self.seconds * self.length,
                    limit=MAX_SECONDS,
                )
            )

    def run(self, report: Report) -> None:
        """One run at a time, seed by seed. A run that is stopped has not had its budget, so it is dropped."""
        wanted = True

        def watch(so_far: Result) -> bool:
            nonlocal wanted
            wanted = report(so_far.seconds)
            return wanted

        budget = Budget(self.seconds)
        for seed, lane in product(self.seeds, self.lanes):
            # Solvers keep work on puzzles that they have met. Under a new name, each run starts cold.
            unmet = self.instance.model_copy(update={"name": secrets.token_hex(8)})
            result = solve(
                unmet, solver=lane.solver, budget=budget, seed=seed, settings=lane.settings, watch=watch
            )
            if not wanted:
                return
            lane.runs.append(result)

    @property
    def length(self) -> int:
        return len(self.lanes) * len(self.seeds)

    @property
    def runs(self) -> list[Result]:
        return [run for lane in self.lanes for run in lane.runs]

    @property
    def best(self) -> int | None:
        return max((run.score for run in self.runs if run.score is not None), default=None)

    @property
    def bound(self) -> int | None:
        return min((run.bound for run in self.runs), default=None)

    @property
    def proven(self) -> bool:
        """One run's score may meet another's bound."""
        return self.best is not None and self.best == self.bound
