"""How large can it go: up to a million queens, solved and refereed."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from core.games.queens.instance import MAX_SIZE, Queens
from core.games.queens.plans import cells_of
from core.i18n import _
from core.play import solver_jobs as coach
from core.solving.solve import Result
from pages.parts import figures
from pages.play.solving import POLL_SECONDS, Waiting, solver_user
from pages.web.surface import surface
from pages.web.templates import number, render

MAX_DOTS = 3000
SIZES = [size for power in range(1, 7) for size in (10**power, 3 * 10**power) if size <= MAX_SIZE]


def how_large() -> None:
    with st.expander(_("How large can it go?"), icon=":material/zoom_out_map:"):
        with st.form("huge-form", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
            size = st.selectbox(_("Queens"), SIZES, len(SIZES) - 1, format_func="{:,}".format, width=170)
            pinned = st.checkbox(_("With one queen fixed in the centre"), True)
            if st.form_submit_button(_("Solve")):
                instance = Queens(size=size, fixed=((size // 2, size // 2),) * pinned)
                st.session_state["huge"] = instance, Waiting(coach.best_plan(solver_user(), instance))
        if "huge" in st.session_state:
            _show(*st.session_state["huge"])


def _show(instance: Queens, waiting: Waiting[Result]) -> None:
    best = waiting.answer()
    if best is None:
        surface(
            "huge-wait",
            render("web/notice.html", text=_("Thinking…"), tone="info"),
            poll_seconds=POLL_SECONDS,
        )
        return
    standing = (
        _("proven optimal") if best.proven else _("best found; at most {bound}", bound=number(best.bound))
    )
    st.text(
        _(
            "{size:,} queens solved and refereed in {seconds:.3f} s. Score {score}, {standing}.",
            size=instance.size,
            seconds=best.seconds,
            score=number(best.score),
            standing=standing,
        )
    )
    columns, rows = cells_of(best.plan)
    shown = np.random.default_rng(0).choice(len(columns), min(len(columns), MAX_DOTS), replace=False)
    marker = {"size": 12 if instance.size <= 30 else 4, "color": figures.COLOURS["best"]}
    dots = go.Scatter(x=columns[shown] + 1, y=rows[shown] + 1, mode="markers", marker=marker, name="")
    title = (
        _("Every queen")
        if len(shown) == len(columns)
        else _("{count:,} of the queens, picked at random", count=len(shown))
    )
    square = {"autorange": "reversed", "scaleanchor": "x", "constrain": "domain", "title": _("Row")}
    figures.draw(
        [dots],
        title,
        _("Column"),
        "huge-dots",
        420,
        hovermode="closest",
        xaxis={"constrain": "domain"},
        yaxis=square,
    )
