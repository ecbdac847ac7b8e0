"""Playing alone: the board with its tools, and help during play."""

from enum import StrEnum
from typing import Any, NamedTuple

from markupsafe import Markup

from core.classroom.fair_play import check_solo_solving
from core.contract.errors import InvalidInput, TooMany
from core.games import game_of
from core.i18n import _
from core.play import advice, assistance, progress, solver_jobs
from core.play.advice import Advice
from core.play.face_down import has_secrets, seen
from core.puzzles.ladders import ladder_of
from core.puzzles.ladders.level import Level
from core.store.records import Attempt
from pages.boards import BOARDS
from pages.boards.contract import BoardState, Scene
from pages.web.templates import number, render
from pages.web.visit import Visit


class Question(StrEnum):
    HINT = "hint"
    PAR = "par"
    FINISH = "finish"
    FINISHED = "finished"


class SoloState(BoardState):
    question: Question | None = None
    asked_at: int = -1  # the position that it is about


class Finishing(NamedTuple):
    plan: list[Any]


def board(visit: Visit, attempt: Attempt) -> Markup:
    drawer, instance, state = BOARDS[attempt.game], seen(attempt), visit.state(SoloState)
    is_asked = (
        state.asked_at == attempt.position and assistance.may_see_help(attempt) and attempt.last_legal is None
    )
    answer = _answer(visit, attempt, state.question) if is_asked and state.question else None
    if state.panel.get("target") and not has_secrets(attempt):
        answer = _target(visit, attempt)
    level = progress.level_of(attempt)
    hint = answer.step if isinstance(answer, Advice) else None
    return render(
        "play/solo.html",
        visit=visit,
        board=drawer,
        drawing=drawer.play(Scene(instance, attempt.plan, state.panel, hint)),
        attempt=attempt,
        has_secrets=has_secrets(attempt),
        warning=_warning(attempt),
        idle_score=game_of(instance).idle_score(instance) if level else None,
        can_go_on=game_of(instance).wait_step is None,
        panel=state.panel,
        answer=answer,
        thinking=visit.awaited,
        to_beat=challenge(attempt),
        guide=_guide(attempt, level),
        level=level,
        level_count=len(ladder_of(attempt.game)),
        standing=progress.standing_of(attempt, attempt.score)
        if level and progress.is_over(attempt)
        else None,
        extras=drawer.extras(visit),
    )


def shown_par(attempt: Attempt) -> int | None:
    """Par's number is no help, except where it would tell of cards that are face down."""
    if has_secrets(attempt):
        return None
    return progress.par_of(attempt)


def _target(visit: Visit, attempt: Attempt) -> Advice | None:
    try:
        check_solo_solving(visit.device, attempt.instance)
        best = visit.best_of(solver_jobs.best_plan(visit.caller, attempt.instance))
    except (InvalidInput, TooMany) as refusal:
        return Advice(str(refusal))
    if best is None:
        return None
    text = _("Par is {score}.") if best.proven else _("Par is not proven: it is from {score} to {bound}.")
    return Advice(text.format(score=number(best.score), bound=number(best.bound)))


def _warning(attempt: Attempt) -> str | None:
    """What a player should know before Optimize, where it cannot be taken back."""
    if has_secrets(attempt):
        return _("Optimize turns the cards over. If you play on afterwards, the game counts as assisted.")
    is_at_stake = attempt.first_result is None and not (
        attempt.assisted or attempt.saw_best or attempt.finished
    )
    if "day" in attempt.origin and is_at_stake:
        return _("Only your first result of the day counts, and Optimize takes it as it stands now.")
    return None


def _guide(attempt: Attempt, level: tuple[int, Level] | None) -> str | None:
    """A level tells its story. The first one, like the guided preset, then says what to do next."""
    is_guided = attempt.puzzle.is_lesson or (
        level and level[0] == 1 and attempt.plan and not progress.is_over(attempt)
    )
    if is_guided:
        return BOARDS[attempt.game].guide(seen(attempt), attempt.plan)
    return _(level[1].story) if level else None


def challenge(attempt: Attempt) -> str | None:
    """How the attempt stands against the plan that its link came with."""
    plan = attempt.plan_to_beat
    if not plan or (target := game_of(attempt.instance).referee(attempt.instance, plan).score) is None:
        return None
    is_scored = attempt.plan and attempt.last_legal is None and attempt.score is not None
    is_ahead = is_scored and (attempt.score or 0) > target
    text = (
        _("You are ahead of the score to beat, {score}!") if is_ahead else _("The score to beat is {score}.")
    )
    sentences = [
        _("{name} challenges you.", name=attempt.plan_to_beat_sender)
        if attempt.plan_to_beat_sender
        else None,
        text.format(score=number(target)),
        _("It was made with help.") if attempt.plan_to_beat_assisted else None,
    ]
    return " ".join(filter(None, sentences))


def _answer(visit: Visit, attempt: Attempt, question: Question) -> Advice | Finishing | None:
    """None while the solver works."""
    instance, plan = seen(attempt), attempt.plan
    if question is Question.FINISHED:
        return Advice(
            _("Finished for you. Undo takes it back.")
            if attempt.finished or not has_secrets(attempt)
            else _("A new card upset the plan, so it stops here.")
        )
    try:
        check_solo_solving(visit.device, attempt.instance)
        if question is Question.HINT:
            prospects = visit.best_of(solver_jobs.hint(visit.caller, instance, plan))
            return advice.hint(instance, plan, prospects) if prospects else None
        if question is Question.PAR:
            if has_secrets(attempt):
                return Advice(
                    _("Par depends on the cards still face down, so this waits until the game ends.")
                )
            both = visit.result_of(solver_jobs.par_and_reachable(visit.caller, instance, plan))
            return both and advice.par_in_reach(*both)
        if (best := visit.best_of(solver_jobs.best_plan(visit.caller, instance, plan))) is None:
            return None
        finished = advice.finished_plan(attempt.instance, best)
        return Finishing(finished) if finished != plan else advice.nothing_more(best)
    except (InvalidInput, TooMany) as refusal:
        return Advice(str(refusal))
