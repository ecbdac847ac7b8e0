"""One run of a method, with its frames and its log, kept so that it can be played back."""

import pickle
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil
from typing import Any

from core.contract.schema import Instance
from core.solving.queue import Report
from core.solving.solve import Budget, Result, solve
from core.solving.transcript import Transcript

BUDGET = Budget()
MAX_STEPS = 40_000  # in the plans of all frames together
PICKLED_BYTES_A_SIZE = 25_000  # these take about 0.25 MB as objects


@dataclass
class Recording:
    instance: Any  # of the solver's own game
    settings: Mapping[str, Any]
    result: Result
    transcript: Transcript

    def curve(self, figure: str) -> list[tuple[float, float]]:
        return [(frame.iteration, frame.figures[figure]) for frame in self.result.frames]

    @cached_property
    def size(self) -> int:
        """What it weighs in the queue's memory. Some recordings are a thousand times larger than others."""
        return ceil(len(pickle.dumps((self.result, self.transcript))) / PICKLED_BYTES_A_SIZE)


def record(
    instance: Instance, solver: str, settings: Mapping[str, Any], seed: int, report: Report
) -> Recording:
    """Its progress is the Result so far, without the frames."""
    transcript = Transcript()

    def watch(so_far: Result) -> bool:
        if so_far.frames:
            transcript.iteration = so_far.frames[-1].iteration
        return report(replace(so_far, frames=[]))

    with transcript.listening():
        result = solve(
            instance, solver=solver, budget=BUDGET, seed=seed, settings=settings, tracing=True, watch=watch
        )
    stride = max(1, ceil(sum(len(frame.plan) for frame in result.frames) / MAX_STEPS))
    result.frames = result.frames[:-1:stride] + result.frames[-1:]
    return Recording(instance, settings, result, transcript)
