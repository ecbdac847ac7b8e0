"""The review: what each step cost, the costliest first, and a walk through both plans."""

import plotly.graph_objects as go
from markupsafe import Markup
from pydantic import NonNegativeInt

from core.contract.game import Plan
from core.contract.schema import Instance
from core.games import game_of
from core.i18n import N_, _
from core.solving.review import BLUNDER_SHARE, MISTAKE_SHARE, Grade, Review
from pages.boards import BOARDS
from pages.web import charts
from pages.web.templates import render
from pages.web.visit import TabState, Visit

GRADES = {  # name, the mark that backs the colour up, colour
    Grade.BEST: (N_("Best step"), "✓", "#2a9468"),
    Grade.UNSURE: (N_("Not proven"), "~", "#8a9494"),
    Grade.INACCURACY: (N_("Inaccuracy"), "?!", "#c9a000"),
    Grade.MISTAKE: (N_("Mistake"), "?", "#b55bc4"),
    Grade.BLUNDER: (N_("Blunder"), "??", "#d6393a"),
}


class WalkState(TabState):
    steps_walked: NonNegativeInt | None = None


def losses(visit: Visit, instance: Instance, plan: Plan, graded: Review) -> Markup:
    return render(
        "review/losses.html",
        visit=visit,
        review=graded,
        grades=GRADES,
        step_numbers=lambda steps: ", ".join(map(str, sorted(step.index + 1 for step in steps))),
        shares=None if game_of(instance).idle_score(instance) is None else (MISTAKE_SHARE, BLUNDER_SHARE),
        chart=_chart(instance, graded, len(plan)),
        walk=_walk(visit, instance, plan, graded),
    )


def _chart(instance: Instance, graded: Review, length: int) -> Markup:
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
                charts.plain(f"{game.describe(instance, step.step)}: {step.loss}") for step in steps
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
        "range": [0.4, max(length, 10) + 0.6],
        "dtick": 1 if length <= 12 else None,
    }
    return charts.chart(
        traces,
        _("What each step cost"),
        step_title,
        barmode="overlay",
        showlegend=False,
        xaxis=ticks,
        yaxis={"rangemode": "tozero"},
    )


def _walk(visit: Visit, instance: Instance, plan: Plan, graded: Review) -> Markup:
    game, board, best = game_of(instance), BOARDS[instance.game], graded.best.plan
    first = len(graded.costliest[0].earlier) + 1 if graded.costliest else 1
    walked, last = visit.state(WalkState).steps_walked, max(len(plan), len(best))
    count = min(last, first if walked is None else walked)
    step = next((step for step in graded.steps if len(step.earlier) == count - 1), None)
    sides = [
        (
            who,
            _(charts.NAMES[who]),
            game.describe(instance, steps[count - 1]) if 0 < count <= len(steps) else "",
            board.picture(instance, steps[:count]),
        )
        for who, steps in (("you", [plan[index] for index in graded.order]), ("best", best))
    ]
    return render("review/walk.html", sides=sides, step=step, grades=GRADES, count=count, last=last)
