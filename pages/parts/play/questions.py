"""Help during play: a hint, whether par is still in reach, and finishing from here."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from core.contract.errors import IllegalStep, InvalidInput
from core.contract.game import Plan
from core.contract.schema import Instance
from core.games import game_of
from core.i18n import _
from core.play import attempts
from core.play import solver_jobs as coach
from core.play.moves import has_secrets, rewrite, seen
from core.solving.queue import Job
from core.solving.solve import Result, starts_with
from core.store.records import Attempt
from pages.parts import visitor
from pages.parts.play.solving import Waiting, solver_user

JOBS: dict[str, Callable[[str, Instance, Plan], Job[Any]]] = {
    "hint": coach.advice,
    "par": coach.outlook,
    "finish": coach.best_plan,
}


@dataclass
class Question:
    kind: str
    plan: Plan  # the position that it is about
    waiting: Waiting[Any]
    answer: str | None = None
    hint: Any = None


def ask(kind: str, attempt: Attempt) -> Question:
    if attempt.last_legal is not None:
        raise InvalidInput(_("Mend the layout first: it breaks a rule."))
    if kind == "par" and has_secrets(attempt):
        raise InvalidInput(_("Par depends on the cards still face down, so this waits until the game ends."))
    job = JOBS[kind](solver_user(), seen(attempt), attempt.plan)
    return Question(kind, attempt.plan, Waiting(job))


def follow_up(question: Question, attempt: Attempt) -> Attempt:
    """Answer the question if the solver has, and return the attempt as that leaves it."""
    found = question.waiting.answer() if question.kind == "par" else question.waiting.best_so_far()
    if found is None:
        return attempt
    with attempts.changing(visitor.device(), attempt.id) as attempt:
        if attempt.plan != question.plan:  # another tab has moved on
            return attempt
        attempt.assisted = True
        if question.kind == "par":
            question.answer = _outlook(*found)
        elif question.kind == "hint":
            question.hint, question.answer = _hint(attempt, found)
        else:
            question.answer = _finish(attempt, found)
            question.plan = attempt.plan
    return attempt


def _hint(attempt: Attempt, best: Result) -> tuple[Any, str]:
    game = game_of(attempt.instance)
    if not starts_with(best.plan, attempt.plan):
        return _rearrangement(attempt, best.plan)
    step = None if attempt.finished else game.step_at(best.plan, len(attempt.plan))
    if step is None:
        return None, _nothing_more(best)
    text = _("Hint: {step}.") if best.proven else _("Hint, the best found in time: {step}.")
    return step, text.format(step=game.describe(attempt.instance, step))


def _rearrangement(attempt: Attempt, better: Plan) -> tuple[Any, str]:
    """Move a piece to where the better plan has it, if any can go there at once."""
    instance, game = attempt.instance, game_of(attempt.instance)
    misplaced = [step for step in attempt.plan if step not in better]
    for step in better:
        others = [other for other in attempt.plan if game.piece(other) != game.piece(step)]
        if len(others) < len(attempt.plan) and step not in attempt.plan:
            with suppress(IllegalStep):
                game.referee(instance, [*others, step])
                return step, _("Hint: move a piece. {step}.", step=game.describe(instance, step))
    return None, _(
        "Adding more gains nothing. To do better, take a piece back, starting with: {step}.",
        step=game.describe(instance, misplaced[-1]),
    )


def _finish(attempt: Attempt, best: Result) -> str:
    """With cards face down the plan was made without them, so it is played for as long as it stays legal."""
    game, before = game_of(attempt.instance), len(attempt.plan)
    plan = list(best.plan)
    if game.wait_step is not None:
        while not game.finished(attempt.instance, plan):
            plan.append(game.wait_step)
    try:
        game.referee(attempt.instance, plan)
    except IllegalStep as fault:
        rewrite(attempt, plan[: fault.number - 1])
        return _("A new card upset the plan, so it stops here.")
    rewrite(attempt, plan)
    return _("Finished for you. Undo takes it back.") if len(plan) > before else _nothing_more(best)


def _nothing_more(best: Result) -> str:
    return (
        _("Nothing more can be gained from here.") if best.proven else _("Nothing better was found in time.")
    )


def _outlook(par: Result, reachable: Result) -> str:
    assert par.score is not None and reachable.score is not None
    if reachable.score == par.bound:
        return _("Yes. Par is {par}, and you can still reach it.", par=par.score)
    if reachable.bound < par.score:
        if par.proven and reachable.proven:
            return _(
                "No. Par is {par}, and the best from here is {best}.", par=par.score, best=reachable.score
            )
        return _(
            "No. Par is at least {par}, and from here you can reach at most {best}.",
            par=par.score,
            best=reachable.bound,
        )
    return _(
        "Too close to call in time. You can reach {best}, and par is at most {par}.",
        best=reachable.score,
        par=par.bound,
    )
