"""What Watch and Race share: the puzzle, the method with its settings, and the way to the solver."""

from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Literal, TypeVar

from pydantic import Field

from core.classroom.fair_play import check_solo_solving
from core.contract.errors import InvalidInput
from core.games import game_of
from core.play import assistance, solver_jobs
from core.play.face_down import seen
from core.puzzles.puzzle import MAX_SEED, Puzzle, digest
from core.solving.queue import Job, Report
from core.store.records import Attempt
from pages.lab.methods import method_of
from pages.web.visit import TabState, Visit

T = TypeVar("T")
Seed = Annotated[int, Field(ge=0, le=MAX_SEED)]


class Choices(TabState, extra="allow"):
    """The other fields are the method's settings."""

    seed: Seed = 0


class LabState(TabState):
    mode: Literal["watch", "race"] = "watch"
    choices: Choices = Choices()
    puzzle: str | None = None  # the digest of what the runs and the race are about


class Lab:
    def __init__(self, visit: Visit, attempt: Attempt) -> None:
        self.visit, self.attempt, self.state = visit, attempt, visit.state(LabState)
        self.instance, self.yours = seen(attempt), attempt.legal_plan
        game = game_of(self.instance)
        self.your_score = game.referee(self.instance, self.yours).score if self.yours else None
        self.method, self.seed = method_of(game.solvers[1]), self.state.choices.seed
        self.settings = self.method.filled({})
        with suppress(InvalidInput):
            self.settings = self.method.filled(self.state.choices.model_extra or {})
        visit.remembered["puzzle"] = puzzle = digest(Puzzle(self.instance).text)
        if self.state.puzzle not in (None, puzzle):  # more cards have been turned over
            forgotten = dict.fromkeys(("run", "runs", "race"))
            visit.raw_state = visit.raw_state | forgotten
            visit.remembered |= forgotten

    def job(self, request: object, work: Callable[[Report], T], size: int) -> Job[T] | None:
        """None until the attempt records that its player has seen solutions."""
        check_solo_solving(self.visit.device, self.attempt.instance)
        if not assistance.may_see_lab_run(self.attempt):
            return None
        request = repr((self.attempt.id, self.visit.remembered["puzzle"], request))
        job = solver_jobs.job_for(self.visit.caller, request, work, size)
        job.is_run_once = True
        return job
