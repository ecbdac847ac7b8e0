"""One run of a method, kept so that it can be played back."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import ceil
from typing import Any

from core.contract.search import Frame
from core.solving.queue import Report
from core.solving.solve import Budget, Result, solve
from pages.lab.transcript import Transcript

BUDGET = Budget()
MAX_STEPS = 40_000  # in the plans of all frames together


@dataclass
class Recording:
    instance: Any  # of the solver's own game
    solver: str
    settings: Mapping[str, Any]
    seed: int
    result: Result = field(init=False)  # once it has run
    transcript: Transcript = field(default_factory=Transcript)

    def run(self, report: Report) -> None:
        """Its progress is the Result so far, without the frames."""

        def watch(so_far: Result) -> bool:
            if so_far.frames:
                self.transcript.iteration = so_far.frames[-1].iteration
            return report(replace(so_far, frames=[]))

        with self.transcript.listening():
            result = solve(
                self.instance,
                solver=self.solver,
                budget=BUDGET,
                seed=self.seed,
                settings=self.settings,
                tracing=True,
                watch=watch,
            )
        stride = max(1, ceil(sum(len(frame.plan) for frame in result.frames) / MAX_STEPS))
        self.result = replace(result, frames=result.frames[:-1:stride] + result.frames[-1:])

    def curve(self, figure: str) -> list[tuple[float, float]]:
        return [(frame.iteration, frame.figures[figure]) for frame in self.result.frames]

    def outline(self) -> "Recording":
        """Its settings, result and curves: enough to compare a later run with."""
        outline = Recording(self.instance, self.solver, self.settings, self.seed)
        frames = [Frame(frame.iteration, (), frame.figures) for frame in self.result.frames]
        outline.result = replace(self.result, frames=frames)
        return outline
