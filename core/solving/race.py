"""A race: several solvers on one puzzle and one budget, each over the same seeds."""

import secrets
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

from core.contract.errors import InvalidInput
from core.contract.schema import Instance
from core.i18n import _
from core.solving.queue import Report
from core.solving.solve import Budget, Result, solve

MAX_SEEDS = 10
MAX_SECONDS = 60  # of all runs together


class Spread(NamedTuple):
    worst: int | None  # None while a run has no score
    median: int
    best: int


@dataclass
class Entrant:
    solver: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    runs: list[Result] = field(default_factory=list)  # one for each seed so far

    def spread_at(self, seconds: float) -> Spread | None:
        """How the runs stood at that time, once the median run had a score. Having none counts as worst."""
        gains = [bisect_right(run.history, seconds, key=lambda gain: gain[0]) for run in self.runs]
        scores = sorted(
            run.history[count - 1][1] for run, count in zip(self.runs, gains, strict=True) if count
        )
        unscored, middle = gains.count(0), (len(gains) - 1) // 2
        if unscored > middle:
            return None
        return Spread(None if unscored else scores[0], scores[middle - unscored], scores[-1])

    def course(self) -> list[tuple[float, Spread]]:
        """The spread at each gain of any run, and when the last run ended."""
        moments = {seconds for run in self.runs for seconds, _score in run.history}
        moments.add(max((run.seconds for run in self.runs), default=0))
        return [(moment, spread) for moment in sorted(moments) if (spread := self.spread_at(moment))]


@dataclass
class Race:
    """Another thread may read it while it runs."""

    instance: Instance
    entrants: Sequence[Entrant]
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

    def run(self, report: Report) -> "Race":
        """One run at a time, seed by seed. A run that is stopped has not had its budget, so it is dropped.

        Its progress and its result are the race itself.
        """
        wanted = True

        def watch(so_far: Result) -> bool:
            nonlocal wanted
            wanted = report(self)
            return wanted

        budget = Budget(self.seconds)
        for seed, entrant in product(self.seeds, self.entrants):
            # Solvers keep work on puzzles that they have met. Under a new name, each run starts cold.
            unmet = self.instance.model_copy(update={"name": secrets.token_hex(8)})
            result = solve(
                unmet, solver=entrant.solver, budget=budget, seed=seed, settings=entrant.settings, watch=watch
            )
            if not wanted:
                break
            entrant.runs.append(result)
        return self

    @property
    def length(self) -> int:
        return len(self.entrants) * len(self.seeds)

    @property
    def runs(self) -> list[Result]:
        return [run for entrant in self.entrants for run in entrant.runs]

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
