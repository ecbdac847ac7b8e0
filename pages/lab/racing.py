"""The race: who runs, the standings, the best score against time, and any run over the player's attempt."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st
from plotly.colors import hex_to_rgb

from core.games import game_of
from core.i18n import _
from core.solving.race import MAX_SEEDS, Lane, Race
from pages.lab.bench import Bench, Meeting
from pages.parts import figures
from pages.play.comparison import show_overlay
from pages.play.solving import PATIENCE_SECONDS, POLL_SECONDS
from pages.web.guard import guarded
from pages.web.surface import received, surface
from pages.web.templates import number, render

BUDGETS = (0.1, 0.3, 1, 3, 10)
# Orange and blue are You and Best. Each lane also has its own marker.
LANES = (
    ("#2a9468", "circle"),
    ("#b565c9", "square"),
    ("#b89400", "diamond"),
    ("#d6526f", "x"),
    ("#7f8c8d", "star"),
)
EARLIEST_SECONDS = 1e-5  # a logarithmic axis has no zero


def show_race(bench: Bench) -> None:
    with guarded():
        _entry_form(bench)
    if not (meeting := bench.meeting):
        return
    race = meeting.race
    finished_runs = [[lane, run] for lane, it in enumerate(race.lanes) for run in range(len(it.runs))]
    for move in received("lab-standings"):
        if move.kind == "stop":
            meeting.waiting.stop()
        elif move.value in finished_runs:
            lane, run = finished_runs[finished_runs.index(move.value)]
            meeting.overlaid = lane, run
    if over := meeting.waiting.job.done(PATIENCE_SECONDS):
        meeting.waiting.job.future.result()
    names = [
        bench.view.name_of(lane.settings) if index else _("Optimize") for index, lane in enumerate(race.lanes)
    ]
    with st.container(key="lab-chart"):
        if over and race.best is not None:
            _chart(race, names, bench.your_score)
    _standings(meeting, names, over)
    if over and meeting.overlaid:
        lane, run = meeting.overlaid
        show_overlay(bench.instance, bench.yours, race.lanes[lane].runs[run].plan)


def _entry_form(bench: Bench) -> None:
    view = bench.view
    entries = {_(title): view.filled(recipe) for title, recipe in view.recipes.items()}
    entries.setdefault(view.name_of(bench.settings), bench.settings)
    surface("lab-race", render("lab/race.html", view=view))
    with (
        st.form(f"race-{bench.attempt_id}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        chosen = st.pills(_(view.title), entries, selection_mode="multi", default=list(entries), wrap=True)
        seconds = st.selectbox(_("Seconds a run"), BUDGETS, BUDGETS.index(1), width=110)
        seeds = st.selectbox(_("Seeds"), range(1, MAX_SEEDS + 1), 2, width=85)
        start = st.form_submit_button(_("Start the race"), type="primary")
    if start:
        lanes = [
            Lane(game_of(bench.instance).solvers[0]),
            *(Lane(view.solver, entries[name]) for name in chosen),
        ]
        bench.hold(Race(bench.instance, lanes, seconds, range(bench.seed, bench.seed + seeds)))


def _standings(meeting: Meeting, names: list[str], over: bool) -> None:
    html = render(
        "lab/standings.html",
        meeting=meeting,
        race=meeting.race,
        names=names,
        colours=[colour for colour, _marker in LANES],
        over=over,
    )
    surface("lab-standings", html, poll_seconds=None if over else POLL_SECONDS)


def _chart(race: Race, names: list[str], your_score: int | None) -> None:
    traces = [
        trace for entry in zip(race.lanes, names, LANES, strict=False) for trace in _lane_traces(*entry)
    ]
    moments = [moment for trace in traces for moment in trace.x]
    span = [min(moments) / 1.3, max(*moments, race.seconds)]
    best = number(race.best)
    target = _("Proven optimum: {score}", score=best) if race.proven else _("Best found: {score}", score=best)
    lines = [figures.line("best", [race.best] * 2, x=span, name=target)]
    if your_score is not None:
        lines.append(
            figures.line("you", [your_score] * 2, x=span, name=_("You: {score}", score=number(your_score)))
        )
    figures.draw(
        lines + traces,
        _("Best score against time"),
        _("Seconds"),
        "race-chart",
        360,
        hovermode="closest",
        xaxis={"type": "log", "dtick": 1, "tickformat": "~g"},
        yaxis={"autorangeoptions": {"clipmin": _lowest_of_interest(race, your_score)}},
        legend={"x": 0, "xanchor": "left", "y": 0, "yref": "container", "yanchor": "bottom"},
    )


def _lowest_of_interest(race: Race, your_score: int | None) -> float:
    """The first poor plans would squeeze the contest into the top of the chart."""
    finals = [score for score in (your_score, *(run.score for run in race.runs)) if score is not None]
    return min(finals) - max(5, abs(max(finals)) / 4)


def _lane_traces(lane: Lane, name: str, look: tuple[str, str]) -> list[go.Scatter]:
    """The median of the seeds as a line, in a band from the worst to the best."""
    if not (course := lane.course()):
        return []
    colour, symbol = look
    worst, median, best = zip(*(spread for _moment, spread in course), strict=True)
    shared: dict[str, Any] = {
        "x": [max(EARLIEST_SECONDS, moment) for moment, _spread in course],
        "legendgroup": name,
    }
    edge = {
        **shared,
        "mode": "lines",
        "line": {"width": 0, "shape": "hv"},
        "showlegend": False,
        "hoverinfo": "skip",
    }
    return [
        go.Scatter(y=worst, **edge),
        go.Scatter(
            y=best, fill="tonexty", fillcolor="rgba({}, {}, {}, 0.2)".format(*hex_to_rgb(colour)), **edge
        ),
        go.Scatter(
            y=median,
            name=figures.plain(name),
            mode="lines+markers",
            line={"color": colour, "width": 2.5, "shape": "hv"},
            marker={"symbol": symbol, "size": [0] * (len(median) - 1) + [11], "opacity": 1},
            hovertemplate="%{y} · %{x:.3~g} s",
            **shared,
        ),
    ]
