"""Waiting for the solver from a page."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from core.contract.errors import ParlourError
from core.hosting.limits import SOLVES
from core.i18n import _
from core.solving.queue import QUEUE, Job
from core.store.settings import solo_solving
from pages.parts import visitor

T = TypeVar("T")

# Most answers come within this, and then appear without a flash of "working".
PATIENCE_SECONDS = 0.3
POLL_SECONDS = 0.1


def solver_user() -> str:
    """This device, once it is clear that it may use the solver for solo play."""
    if not solo_solving():
        raise ParlourError(_("Solving is switched off on this server during class."))
    SOLVES.spend(visitor.caller())
    return visitor.device()


@dataclass
class Waiting(Generic[T]):
    job: Job[T]
    stopped: bool = False

    def stop(self) -> None:
        self.stopped = True
        QUEUE.leave(visitor.device(), self.job)

    def answer(self) -> T | None:
        return self.job.future.result() if self.job.done(PATIENCE_SECONDS) else None

    def best_so_far(self) -> T | None:
        """For a job whose progress is its result so far. Others may keep it running after our Stop."""
        return self.answer() or (self.job.progress if self.stopped else None)
