"""What a session holds in the lab: one puzzle, one recording, one race, and a few outlines."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from core.contract.game import Plan
from core.contract.schema import Instance
from core.games import game_of
from core.play import attempts
from core.play.moves import has_secrets, seen
from core.solving.queue import QUEUE, Report
from core.solving.race import Race
from core.store.records import Attempt
from pages.lab.playhead import Playhead
from pages.lab.recording import Recording
from pages.lab.views import View, view_of
from pages.play.solving import Waiting, solver_user

MAX_EARLIER = 3


@dataclass
class Screening:
    """A recording, from when it is asked for."""

    recording: Recording
    waiting: Waiting[None]
    playheads: list[Playhead] = field(default_factory=list)  # the run's, then that of any closer look
    comparing: bool = False
    log_level: str = "debug"


@dataclass
class Meeting:
    """A race, from when it is asked for."""

    race: Race
    waiting: Waiting[None]
    overlaid: tuple[int, int] | None = None  # a lane, and one of its runs


@dataclass
class Bench:
    attempt_id: str
    instance: Instance  # only what the player may see
    view: View
    settings: dict[str, Any]
    seed: int = 0
    yours: Plan = ()
    screening: Screening | None = None
    earlier: deque[Recording] = field(default_factory=lambda: deque(maxlen=MAX_EARLIER))  # newest first
    meeting: Meeting | None = None

    @property
    def your_score(self) -> int | None:
        return game_of(self.instance).referee(self.instance, self.yours).score if self.yours else None

    def record(self) -> None:
        recording = Recording(self.instance, self.view.solver, self.settings, self.seed)
        before, self.screening = self.screening, Screening(recording, self._start(recording.run))
        if before:
            before.waiting.stop()
            self.screening.log_level = before.log_level
            if before.playheads:
                self.earlier.appendleft(before.recording.outline())

    def hold(self, race: Race) -> None:
        before, self.meeting = self.meeting, Meeting(race, self._start(race.run))
        if before:
            before.waiting.stop()

    def clear(self) -> None:
        for event in (self.screening, self.meeting):
            if event:
                event.waiting.stop()

    def _start(self, work: Callable[[Report], None]) -> Waiting[None]:
        """The queue remembers what jobs return, so this work keeps its output in the session instead."""
        device = solver_user()
        with attempts.changing(device, self.attempt_id) as attempt:
            if has_secrets(attempt):
                attempt.assisted = True  # `saw_best` would turn the cards over
            else:
                attempt.saw_best = True
        return Waiting(QUEUE.submit(device, object(), work))


def bench_for(attempt: Attempt) -> Bench:
    bench, instance = st.session_state.get("bench"), seen(attempt)
    if bench is None or (bench.attempt_id, bench.instance) != (attempt.id, instance):
        if bench:
            bench.clear()
        view = view_of(game_of(instance).solvers[1])
        bench = st.session_state["bench"] = Bench(attempt.id, instance, view, view.filled({}))
    bench.yours = attempt.legal_plan
    return bench
