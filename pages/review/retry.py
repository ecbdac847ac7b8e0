"""Retry my mistakes: the position before each one, with the answer hidden. Any step that loses nothing will do."""

from typing import Any, NamedTuple

from markupsafe import Markup
from pydantic import NonNegativeInt

from core.contract.errors import IllegalStep, InvalidInput
from core.contract.game import Plan
from core.contract.schema import Instance
from core.games import game_of
from core.i18n import _
from core.play import solver_jobs
from core.play.moves import Play
from core.solving.review import Range, StepReview
from pages.boards import BOARDS
from pages.boards.contract import BoardState, Scene
from pages.web.templates import render
from pages.web.visit import Visit


class RetryState(BoardState):
    index: NonNegativeInt = 0
    solved: int = 0  # of the mistakes before this one
    shown: bool = False
    move: Play | None = None


class Judgement(NamedTuple):
    """Of a step that was tried. It has neither field while the solver works."""

    accepted: Any = None
    refusal: str | None = None


def retry(visit: Visit, instance: Instance, plan: Plan, mistakes: list[StepReview]) -> Markup:
    state, values = visit.state(RetryState), {}
    if state.index < len(mistakes):
        mistake = mistakes[state.index]
        before = mistake.before(plan)
        judged = _judge(visit, instance, before, mistake, state.move.wish) if state.move else Judgement()
        scene = Scene(instance, before, state.panel, mistake.better if state.shown else None)
        if judged.accepted is not None:
            scene = Scene(instance, [*before, judged.accepted])
        values = {"mistake": mistake, "judged": judged, "drawing": BOARDS[instance.game].play(scene)}
    return render(
        "review/retry.html",
        visit=visit,
        state=state,
        count=len(mistakes),
        describe=lambda step: game_of(instance).describe(instance, step),
        **values,
    )


def _judge(visit: Visit, instance: Instance, before: Plan, mistake: StepReview, wish: Any) -> Judgement:
    game, reachable = game_of(instance), mistake.reachable
    try:
        step, *later = game.steps_for(instance, before, wish)
        game.referee(instance, [*before, step])
    except (IllegalStep, InvalidInput) as fault:
        return Judgement(refusal=fault.reason)
    if later:
        return Judgement(refusal=_("That cannot be paid for yet. To save for it, wait."))
    after = visit.result_of(solver_jobs.best_plan(visit.caller, instance, [*before, step]))
    if after is None or after.score is None:
        return Judgement()
    if after.score >= reachable.low:
        return Judgement(accepted=step)
    loss = Range(max(0, reachable.low - after.bound), reachable.high - after.score)
    return Judgement(
        refusal=_("{step}: that costs {loss}. Try again.", step=game.describe(instance, step), loss=loss)
    )
