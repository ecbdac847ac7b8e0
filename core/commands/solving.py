"""Commands that ask for the solver. They record what the player is about to see; a view then shows it."""

from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Literal

from sqlalchemy import update

from core.classroom import fair_play
from core.commands.command import Command, Id, Transaction
from core.commands.solo import AttemptCommand
from core.contract.errors import InvalidInput, TooMany
from core.contract.game import Plan
from core.hosting.limits import Caller
from core.i18n import _
from core.play import assistance, solver_jobs
from core.play.face_down import has_secrets
from core.solving.queue import QUEUE
from core.solving.solve import Result
from core.store.database import writing
from core.store.records import Attempt


class SolveAgain(Command):
    """Forget the device's jobs that were stopped, so that a view which needs one starts it again."""

    kind: Literal["solve-again"] = "solve-again"

    def apply(self, transaction: Transaction) -> None:
        transaction.after_commit.append(partial(QUEUE.forget_stopped, transaction.device))


class StopJob(Command):
    kind: Literal["stop-job"] = "stop-job"
    job: Id

    def apply(self, transaction: Transaction) -> None:
        if job := QUEUE.find(transaction.device, self.job):
            transaction.after_commit.append(partial(QUEUE.leave, transaction.device, job))


class SolverCommand(AttemptCommand):
    def allowed(self, transaction: Transaction) -> Attempt:
        attempt = self.locked(transaction)
        fair_play.check_solo_solving(transaction.device, attempt.instance)
        SolveAgain().apply(transaction)
        return attempt


class Optimize(SolverCommand):
    kind: Literal["optimize"] = "optimize"

    def apply(self, transaction: Transaction) -> None:
        attempt = self.allowed(transaction)
        assistance.note_best_seen(attempt)
        transaction.after_commit.append(partial(_find_par, transaction.caller, attempt, attempt.plan))


class ShowPar(SolverCommand):
    """Knowing par's number is no help, so this marks nothing."""

    kind: Literal["show-par"] = "show-par"

    def apply(self, transaction: Transaction) -> None:
        attempt = self.allowed(transaction)
        if has_secrets(attempt):
            raise InvalidInput(
                _("Par depends on the cards still face down, so this waits until the game ends.")
            )
        transaction.after_commit.append(partial(_find_par, transaction.caller, attempt, ()))


class AskForHelp(SolverCommand):
    kind: Literal["ask-for-help"] = "ask-for-help"

    def apply(self, transaction: Transaction) -> None:
        attempt = self.allowed(transaction)
        if attempt.last_legal is not None:
            raise InvalidInput(_("Mend the layout first: it breaks a rule."))
        assistance.note_help(attempt)


class UseLab(SolverCommand):
    kind: Literal["use-lab"] = "use-lab"

    def apply(self, transaction: Transaction) -> None:
        assistance.note_lab_run(self.allowed(transaction))


def _find_par(caller: Caller, attempt: Attempt, near: Plan) -> None:
    def save(solved: Future[Result]) -> None:
        if (best := solved.result()).proven:
            with writing() as session:
                session.execute(update(Attempt).filter_by(id=attempt.id).values(par=best.score))

    with suppress(TooMany):  # the view asks for the same job, and says so
        solver_jobs.best_plan(caller, attempt.instance, near=near).future.add_done_callback(save)


COMMANDS = (Optimize, ShowPar, AskForHelp, UseLab, SolveAgain, StopJob)
