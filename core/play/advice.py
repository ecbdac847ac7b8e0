"""The solver's results as help during play: a hint, whether par is in reach, and a plan to finish with."""

from contextlib import suppress
from typing import Any, NamedTuple

from core.contract.errors import IllegalStep
from core.contract.game import Plan
from core.contract.schema import Instance
from core.games import game_of
from core.i18n import _
from core.solving.closest import by_piece
from core.solving.solve import Result


class Advice(NamedTuple):
    text: str
    step: Any = None  # to point at, and to play with one tap


class Prospects(NamedTuple):
    onward: Result  # the best plan that starts with the player's
    anew: Result | None = None  # a better plan that does not, if one was found


def hint(instance: Instance, plan: Plan, prospects: Prospects) -> Advice:
    game, (onward, anew) = game_of(instance), prospects
    step = None if game.finished(instance, plan) else game.step_at(onward.plan, len(plan))
    # Rebuilding for a layout that is not proven best is worth it only when nothing can be added.
    if anew and game.wait_step is None and (anew.proven or step is None):
        advice = _rearrangement(instance, plan, anew.plan)
    elif step is None:
        advice = nothing_more(onward)
    else:
        text = _("Hint: {step}.") if onward.proven else _("Hint, the best found in time: {step}.")
        advice = Advice(text.format(step=game.describe(instance, step)), step)
    if anew and anew.score is not None and anew.score > onward.bound:
        return advice._replace(text=_("Par is out of reach from this position. {hint}", hint=advice.text))
    return advice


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
    misplaced = next(step for step in by_piece(instance, plan) if step not in better)
    text = _("To do better, take a piece back, starting with: {step}.")
    return Advice(text.format(step=game.describe(instance, misplaced)))
