"""How large can it go: up to a million queens, solved and refereed."""

from dataclasses import replace
from typing import Annotated, Any

import numpy as np
import plotly.graph_objects as go
from markupsafe import Markup
from pydantic import Field

from core.classroom.fair_play import check_solo_solving
from core.contract.errors import InvalidInput, TooMany
from core.games.queens.instance import MAX_SIZE, Queens
from core.games.queens.plans import cells_of
from core.i18n import _
from core.play.solver_jobs import job_for
from core.solving.queue import Report
from core.solving.solve import Result, solve
from pages.web import charts
from pages.web.templates import render
from pages.web.visit import TabState, Visit

MAX_DOTS = 3000
SIZES = {
    size: f"{size:,}" for power in range(1, 7) for size in (10**power, 3 * 10**power) if size <= MAX_SIZE
}


class HugeBoard(TabState):
    size: Annotated[int, Field(ge=min(SIZES), le=MAX_SIZE)]
    pinned: bool


class HugeState(TabState):
    huge_form: HugeBoard = HugeBoard(size=MAX_SIZE, pinned=True)
    panel: HugeBoard | None = None  # the one asked for; a move closes it


def how_large(visit: Visit) -> Markup:
    state = visit.state(HugeState)
    values: dict[str, Any] = {"job": None, "best": None, "refusal": None}
    if asked := state.panel:
        instance = Queens(size=asked.size, fixed=((asked.size // 2, asked.size // 2),) * asked.pinned)
        try:
            check_solo_solving(visit.device, instance)
            values["job"] = job = job_for(
                visit.caller, ("huge", instance), lambda report: dots(instance, report)
            )
            if solved := visit.result_of(job):
                values |= {"best": solved[0], "size": asked.size, "chart": _chart(asked.size, solved[1])}
        except (InvalidInput, TooMany) as fault:
            values["refusal"] = str(fault)
    return render("boards/queens/huge.html", form=state.huge_form, sizes=SIZES, **values)


def dots(instance: Queens, report: Report) -> tuple[Result, np.ndarray]:
    """The result without its long plan, and the cells of the queens to draw, fixed ones included."""
    best = solve(instance, watch=lambda so_far: report(None))
    cells = np.array([*instance.fixed], int).reshape(-1, 2)
    cells = np.concatenate((cells, np.column_stack(cells_of(best.plan))))
    shown = np.random.default_rng(0).choice(len(cells), min(len(cells), MAX_DOTS), replace=False)
    return replace(best, plan=()), cells[shown]


def _chart(size: int, cells: np.ndarray) -> Markup:
    columns, rows = (cells + 1).T.tolist()
    marker = {"size": 12 if size <= 30 else 4, "color": charts.COLOURS["best"]}
    count = len(cells)
    return charts.chart(
        [go.Scatter(x=columns, y=rows, mode="markers", marker=marker, name="")],
        _("Every queen") if count == size else _("{count:,} of the queens, picked at random", count=count),
        _("Column"),
        420,
        hovermode="closest",
        xaxis={"constrain": "domain"},
        yaxis={"autorange": "reversed", "scaleanchor": "x", "constrain": "domain", "title": _("Row")},
    )
