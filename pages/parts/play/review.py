"""The review: what each step cost, the costliest first, and a walk through both plans."""

from dataclasses import dataclass

import plotly.graph_objects as go
import streamlit as st

from core.contract.game import Plan
from core.contract.schema import Instance
from core.games import game_of
from core.i18n import N_, _
from core.play import solver_jobs as coach
from core.play.moves import is_face_down
from core.solving.review import BLUNDER_SHARE, MISTAKE_SHARE, Grade, Review, reason
from core.solving.solve import Result
from pages.parts import figures, visitor
from pages.parts.boards import BOARDS
from pages.parts.play.retry import Retry, show_retry
from pages.parts.play.solving import POLL_SECONDS, Waiting
from pages.parts.web.guard import dialog, fragment
from pages.parts.web.surface import received, surface
from pages.parts.web.templates import render

GRADES = {  # name, the mark that backs the colour up, colour
    Grade.BEST: (N_("Best step"), "✓", "#2a9468"),
    Grade.UNSURE: (N_("Not proven"), "~", "#8a9494"),
    Grade.INACCURACY: (N_("Inaccuracy"), "?!", "#c9a000"),
    Grade.MISTAKE: (N_("Mistake"), "?", "#b55bc4"),
    Grade.BLUNDER: (N_("Blunder"), "??", "#d6393a"),
}


@dataclass
class ReviewState:
    waiting: Waiting[Review] | None = None


def show_review(instance: Instance, plan: Plan, best: Result, state: ReviewState) -> None:
    if not plan:
        return
    st.header(_("Review, in hindsight") if is_face_down(instance) else _("Review"), anchor=False)
    state.waiting = state.waiting or Waiting(coach.graded(visitor.device(), instance, plan, best))
    commands = [move.kind for move in received("review")]
    if "stop" in commands:
        state.waiting.stop()
    graded = state.waiting.answer()
    if graded is None:
        share = state.waiting.job.progress or 0
        surface(
            "review",
            render("play/working.html", text=_("Pricing each step…"), share=share),
            poll_seconds=POLL_SECONDS,
        )
        return
    html = render(
        "play/review.html",
        review=graded,
        grades=GRADES,
        reasons=[(step, reason(instance, plan, step)) for step in graded.costliest[:3]],
        shares=None if game_of(instance).idle_score(instance) is None else (MISTAKE_SHARE, BLUNDER_SHARE),
    )
    surface("review", html)
    _draw_losses(instance, graded)
    fragment(_walk)(instance, plan, graded)
    if "retry" in commands and graded.mistakes:
        retry = Retry(instance, plan, graded.mistakes)
        dialog(_("Retry my mistakes"), lambda: show_retry(retry), "large")


def _draw_losses(instance: Instance, graded: Review) -> None:
    game, traces = game_of(instance), []
    for grade, (name, mark, colour) in GRADES.items():
        steps = [step for step in graded.steps if step.grade == grade]
        marks = {
            "x": [step.index + 1 for step in steps],
            "y": [step.loss.low for step in steps],
            "name": _(name),
            "marker": {"color": colour},
            "hoverinfo": "text",
            "hovertext": [
                figures.plain(f"{game.describe(instance, step.step)}: {step.loss}") for step in steps
            ],
            "error_y": {
                "array": [step.loss.high - step.loss.low for step in steps],
                "symmetric": False,
                "color": colour,
                "visible": not graded.proven,
            },
        }
        if grade in (Grade.BEST, Grade.UNSURE):
            traces.append(go.Scatter(mode="markers", **marks))
        else:
            traces.append(
                go.Bar(text=[mark] * len(steps), textposition="outside", cliponaxis=False, width=0.7, **marks)
            )
    step_title = _(BOARDS[instance.game].step_title)
    ticks = {
        "range": [0.4, max(len(graded.steps), 10) + 0.6],
        "dtick": 1 if len(graded.steps) <= 12 else None,
    }
    figures.draw(
        traces,
        _("What each step cost"),
        step_title,
        "losses",
        barmode="overlay",
        showlegend=False,
        xaxis=ticks,
        yaxis={"rangemode": "tozero"},
    )


def _walk(instance: Instance, plan: Plan, graded: Review) -> None:
    game, board, best = game_of(instance), BOARDS[instance.game], graded.best.plan
    first = graded.costliest[0].index + 1 if graded.costliest else 1
    count = st.slider(_("Walk through both plans"), 0, max(len(plan), len(best)), first)
    step = graded.steps[count - 1] if 0 < count <= len(plan) else None
    sides = [
        (
            who,
            _(figures.NAMES[who]),
            game.describe(instance, steps[count - 1]) if 0 < count <= len(steps) else "",
            board.picture(instance, steps[:count]),
        )
        for who, steps in (("you", plan), ("best", best))
    ]
    why = reason(instance, plan, step) if step and step.loss.low else None
    surface("walk", render("play/walk.html", sides=sides, step=step, why=why, grades=GRADES))
