"""The solver's results as help during play: a hint, whether par is in reach, and a plan to finish with."""

from contextlib import suppress
from typing import Any, NamedTuple

from core.contract.errors import IllegalStep
from core.contract.game import Plan
from core.contract.schema import Instance
from core.games import game_of
from core.i18n import _
from core.solving.solve import Result, starts_with


class Advice(NamedTuple):
    text: str
    step: Any = None  # to point at, and to play with one tap


def hint(instance: Instance, plan: Plan, best: Result) -> Advice:
    game = game_of(instance)
    if not starts_with(best.plan, plan):
        return _rearrangement(instance, plan, best.plan)
    step = None if game.finished(instance, plan) else game.step_at(best.plan, len(plan))
    if step is None:
        return nothing_more(best)
    text = _("Hint: {step}.") if best.proven else _("Hint, the best found in time: {step}.")
    return Advice(text.format(step=game.describe(instance, step)), step)


def nothing_more(best: Result) -> Advice:
    return Advice(
        _("Nothing more can be gained from here.") if best.proven else _("Nothing better was found in time.")
    )


def finished_plan(instance: Instance, best: Result) -> list[Any]:
    """With cards face down the plan was made without them, so it is played for as long as it stays legal."""
    game, plan = game_of(instance), list(best.plan)
    while game.wait_step is not None and not game.finished(instance, plan):
        plan.append(game.wait_step)
    try:
        game.referee(instance, plan)
    except IllegalStep as fault:
        return plan[: fault.number - 1]
    return plan


def par_in_reach(par: Result, reachable: Result) -> Advice:
    assert par.score is not None and reachable.score is not None
    if reachable.score == par.bound:
        return Advice(_("Yes. Par is {par}, and you can still reach it.", par=par.score))
    if reachable.bound >= par.score:
        text = _("Too close to call in time. You can reach {best}, and par is at most {par}.")
        return Advice(text.format(best=reachable.score, par=par.bound))
    if par.proven and reachable.proven:
        text = _("No. Par is {par}, and the best from here is {best}.")
    else:
        text = _("No. Par is at least {par}, and from here you can reach at most {best}.")
    return Advice(text.format(par=par.score, best=reachable.bound))


def _rearrangement(instance: Instance, plan: Plan, better: Plan) -> Advice:
    """Move a piece to where the better plan has it, if any can go there at once."""
    game = game_of(instance)
    for step in better:
        if step not in plan and len(moved := game.extended(plan, [step])) == len(plan):
            with suppress(IllegalStep):
                game.referee(instance, moved)
                return Advice(_("Hint: move a piece. {step}.", step=game.describe(instance, step)), step)
    misplaced = [step for step in plan if step not in better]
    text = _("Adding more gains nothing. To do better, take a piece back, starting with: {step}.")
    return Advice(text.format(step=game.describe(instance, misplaced[-1])))
