"""Optimize: the solver's progress, then You, Best and Gap, the overlay, and the review."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from markupsafe import Markup

from core.contract.game import Plan
from core.contract.schema import Instance
from core.games import game_of
from core.play import solver_jobs
from core.play.face_down import hides_cards
from core.solving.solve import Budget, Result
from pages.boards import BOARDS
from pages.review.losses import losses
from pages.review.retry import retry
from pages.web.templates import render
from pages.web.visit import TabState, Visit


class Subject(NamedTuple):
    """The play that is compared with the best."""

    instance: Instance
    plan: Plan  # legal
    remarks: Sequence[str] = ()
    player: str | None = None  # whose it is, if not the viewer's
    bot_turns: Sequence[int] = ()


class OverlayState(TabState):
    showing: Literal["you", "best", "both"] = "both"


def optimize(visit: Visit, subject: Subject, near: Plan, attempt_id: str | None = None) -> Markup:
    job = solver_jobs.best_plan(visit.caller, subject.instance, near=near)
    if best := visit.best_of(job):
        return comparison(visit, subject, best, back=visit.link(show=None), attempt_id=attempt_id)
    picture = job.progress and BOARDS[subject.instance.game].picture(subject.instance, job.progress.plan)
    return render("review/progress.html", job=job, picture=picture, limit=Budget.seconds)


def comparison(
    visit: Visit, subject: Subject, best: Result, back: str | None = None, attempt_id: str | None = None
) -> Markup:
    instance, plan = subject.instance, subject.plan
    job = solver_jobs.graded(visit.caller, instance, plan, best) if plan else None
    graded = job and visit.result_of(job, is_urgent=False)
    graded = graded and graded.without(subject.bot_turns)
    if graded and "retry" in visit.query:
        return retry(visit, instance, plan, graded.mistakes)
    return render(
        "review/verdict.html",
        subject=subject,
        score=game_of(instance).referee(instance, plan).score,
        best=best,
        hindsight=hides_cards(instance),
        back=back,
        attempt_id=attempt_id,
        overlay=overlay(visit, instance, plan, best.plan),
        job=job,
        losses=graded and losses(visit, instance, plan, graded),
    )


def overlay(visit: Visit, instance: Instance, yours: Plan, best: Plan) -> Markup:
    showing = visit.state(OverlayState).showing
    plans = {who: plan for who, plan in (("you", yours), ("best", best)) if showing in (who, "both")}
    return render(
        "review/overlay.html", showing=showing, drawing=BOARDS[instance.game].overlay(instance, plans)
    )
