"""Optimize: the solver's progress, then the share of par, what mattered most, the overlay, and the review."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from markupsafe import Markup

from core.contract.game import Plan
from core.contract.schema import Instance
from core.games import game_of
from core.i18n import _
from core.play import solver_jobs
from core.play.face_down import hides_cards
from core.play.practice import Practice
from core.play.solver_jobs import Lesson
from core.play.standing import Scale
from core.puzzles.ladders import ladder_of
from core.puzzles.ladders.level import Level
from core.puzzles.puzzle import Puzzle
from core.solving.solve import Budget, Result
from core.store.records import new_id
from pages.boards import BOARDS
from pages.review.losses import losses
from pages.review.retry import retry
from pages.web.templates import render
from pages.web.visit import TabState, Visit, address


class Friend(NamedTuple):
    name: str
    plan: Plan


class Subject(NamedTuple):
    """The play that is compared with the best."""

    puzzle: Puzzle
    plan: Plan  # legal
    remarks: Sequence[str] = ()
    player: str | None = None  # whose it is, if not the viewer's
    bot_turns: Sequence[int] = ()
    known: Instance | None = None  # at a table, the game before anyone had bid
    practice: Practice | None = None
    level: tuple[int, Level] | None = None
    friend: Friend | None = None
    extra: Markup = Markup()  # shown below the lesson


class Progress(NamedTuple):
    text: str
    shrank: bool


class OverlayState(TabState):
    showing: Literal["you", "best", "both"] = "both"


def optimize(visit: Visit, subject: Subject, near: Plan, attempt_id: str | None = None) -> Markup:
    instance = subject.puzzle.instance
    job = solver_jobs.best_plan(visit.caller, instance, near=near)
    if best := visit.best_of(job):
        return comparison(visit, subject, best, back=visit.link(show=None), attempt_id=attempt_id)
    picture = job.progress and BOARDS[instance.game].picture(instance, job.progress.plan)
    return render("review/progress.html", job=job, picture=picture, limit=Budget.seconds)


def comparison(
    visit: Visit, subject: Subject, best: Result, back: str | None = None, attempt_id: str | None = None
) -> Markup:
    """The verdict shows at once. The lesson follows, and then each step's loss."""
    instance, plan, board = subject.puzzle.instance, subject.plan, BOARDS[subject.puzzle.instance.game]
    lesson = job = graded = None
    if plan:
        lesson = visit.result_of(solver_jobs.lesson(visit.caller, subject.puzzle, plan, best, subject.known))
    if lesson:
        best = lesson.best
        job = solver_jobs.graded(visit.caller, instance, plan, best)
        graded = visit.result_of(job, is_urgent=False)
    graded = graded and graded.without(subject.bot_turns)
    if graded and "retry" in visit.query:
        return retry(visit, instance, plan, graded.mistakes)
    assert best.score is not None
    score, scale = game_of(instance).referee(instance, plan).score, Scale.of(instance, best.score)
    gap, leading = None if score is None else best.score - score, lesson.diagnosis.leading if lesson else None
    return render(
        "review/verdict.html",
        subject=subject,
        score=score,
        best=best,
        gap=gap,
        standing=scale.standing(score) if plan and score is not None else None,
        idle_score=game_of(instance).idle_score(instance),
        level_count=len(ladder_of(instance.game)),
        friend_score=subject.friend and game_of(instance).referee(instance, subject.friend.plan).score,
        hindsight=hides_cards(instance) or subject.known is not None,
        lesson=lesson,
        leading=leading,
        progress=lesson and subject.practice and _progress(subject.practice, lesson, scale),
        another=lesson and not subject.player and _another(instance, lesson, scale),
        evidence=lesson and leading and board.evidence(instance, plan, best.plan, lesson.diagnosis.causes),
        back=back,
        attempt_id=attempt_id,
        overlay=overlay(visit, instance, plan, best.plan, subject.friend, in_full=False),
        turn_by_turn=board.turn_by_turn(instance, {"you": plan, "best": best.plan}),
        job=job,
        losses=graded and losses(visit, instance, plan, graded),
    )


def _another(instance: Instance, lesson: Lesson, scale: Scale) -> str:
    cause = lesson.diagnosis.leading
    return address(
        instance.game,
        new=new_id(),
        face_down=1 if hides_cards(instance) else None,
        cause=cause and cause.name,
        percent=cause and scale.percent_lost(cause.amount),
        **lesson.next_puzzle._asdict(),
    )


def _progress(practice: Practice, lesson: Lesson, scale: Scale) -> Progress | None:
    cause = next((cause for cause in lesson.diagnosis.causes if cause.name == practice.cause), None)
    if cause is None:
        return None
    now = scale.percent_lost(cause.amount)
    if now < practice.percent:
        text = _("“{cause}” shrank: it cost {before}% of par last time, and {now}% now.")
    else:
        text = _("“{cause}” did not shrink: it cost {before}% of par last time, and {now}% now.")
    return Progress(
        text.format(cause=_(cause.title), before=practice.percent, now=now), now < practice.percent
    )


def overlay(
    visit: Visit,
    instance: Instance,
    yours: Plan,
    best: Plan,
    friend: Friend | None = None,
    in_full: bool = True,
) -> Markup:
    showing = visit.state(OverlayState).showing
    plans = {who: plan for who, plan in (("you", yours), ("best", best)) if showing in (who, "both")}
    board = BOARDS[instance.game]
    layouts = []
    if friend and game_of(instance).wait_step is None:  # three layouts on one board could not be read
        named = ("you", _("You"), yours), ("friend", *friend), ("best", _("Best"), best)
        layouts = [(who, name, board.picture(instance, plan)) for who, name, plan in named]
    elif friend and showing == "both":
        plans["friend"] = friend.plan
    drawing = board.overlay(instance, plans) + (board.turn_by_turn(instance, plans) if in_full else "")
    return render("review/overlay.html", showing=showing, drawing=drawing, layouts=layouts)
