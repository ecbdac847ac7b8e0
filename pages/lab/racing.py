"""Race: who enters, the standings, the best score against time, and any run over the player's attempt."""

from collections.abc import Sequence
from typing import Annotated, Any

import plotly.graph_objects as go
from markupsafe import Markup
from plotly.colors import hex_to_rgb
from pydantic import Field

from core.contract.errors import InvalidInput, TooMany
from core.games import game_of
from core.i18n import _
from core.solving.race import MAX_SEEDS, Entrant, Race
from pages.lab.lab import Lab, Seed
from pages.lab.methods.contract import Values
from pages.review.comparison import overlay
from pages.web import charts
from pages.web.templates import number, render
from pages.web.visit import TabState

BUDGETS = (0.1, 0.3, 1, 3, 10)
# A colour and a marker for each entrant. Orange and blue are You and Best.
COLOURS = ("#2a9468", "#b565c9", "#b89400", "#d6526f", "#7f8c8d")
LOOKS = list(zip(COLOURS, ("circle", "square", "diamond", "x", "star"), strict=True))
EARLIEST_SECONDS = 1e-5  # a logarithmic axis has no zero


class RaceForm(TabState, extra="allow"):
    """The other fields are checkboxes, named by the places of the settings on offer."""

    seconds: float = 1
    seeds: Annotated[int, Field(le=MAX_SEEDS)] = 3

    def enters(self, place: int) -> bool:
        return getattr(self, str(place), True)


class RaceRequest(RaceForm):
    id: str
    first_seed: Seed
    offered: Annotated[list[Values], Field(max_length=len(LOOKS) - 1)]


class RaceState(TabState):
    race_form: RaceForm = RaceForm()
    race: RaceRequest | None = None
    overlaid: tuple[int, int] | None = None  # an entrant, and one of its runs


def race(lab: Lab) -> Markup:
    state, method = lab.visit.state(RaceState), lab.method
    offered: list[Values] = [method.filled(settings) for settings in method.ready_made.values()]
    offered += [] if method.ready_made_title(lab.settings) else [lab.settings]
    values: dict[str, Any] = {"job": None, "is_over": False, "too_long": None, "refusal": None}
    try:
        _race_of(lab, state.race_form, offered, lab.seed)
    except InvalidInput as fault:
        values["too_long"] = str(fault)
    try:
        values |= _standings(lab, state.race, state.overlaid) if state.race else {}
    except (InvalidInput, TooMany) as fault:
        values["refusal"] = str(fault)
    choices = {"offered": offered, "budgets": BUDGETS, "seed_counts": range(1, MAX_SEEDS + 1)}
    return render("lab/race.html", lab=lab, form=state.race_form, looks=LOOKS, **choices, **values)


def _race_of(lab: Lab, form: RaceForm, offered: Sequence[Values], first_seed: int) -> Race:
    entered = [lab.method.filled(settings) for place, settings in enumerate(offered) if form.enters(place)]
    entrants = [Entrant(game_of(lab.instance).solvers[0])]
    entrants += [Entrant(lab.method.solver, settings) for settings in entered]
    return Race(lab.instance, entrants, form.seconds, range(first_seed, first_seed + form.seeds))


def _standings(lab: Lab, request: RaceRequest, overlaid: tuple[int, int] | None) -> dict[str, Any]:
    unstarted = _race_of(lab, request, request.offered, request.first_seed)
    if (job := lab.job(request, unstarted.run, size=unstarted.length)) is None:
        return {}
    finished = lab.visit.result_of(job, is_urgent=False)
    race = finished or job.progress or unstarted
    names = [_("Optimize"), *(lab.method.name_of(entrant.settings) for entrant in race.entrants[1:])]
    runs = {
        (at, turn): run for at, entrant in enumerate(race.entrants) for turn, run in enumerate(entrant.runs)
    }
    chosen = overlaid and runs.get(overlaid)
    return {
        "job": job,
        "race": race,
        "names": names,
        "is_over": bool(finished),
        "chart": finished and race.best is not None and _chart(race, names, lab.your_score),
        "overlaid": overlaid,
        "overlay": chosen and overlay(lab.visit, lab.instance, lab.yours, chosen.plan),
    }


def _chart(race: Race, names: list[str], your_score: int | None) -> Markup:
    traces = [trace for each in zip(race.entrants, names, LOOKS, strict=False) for trace in _traces(*each)]
    moments = [race.seconds, *(moment for trace in traces for moment in trace.x)]
    span, best = [min(moments) / 1.3, max(moments)], number(race.best)
    target = _("Proven optimum: {score}", score=best) if race.proven else _("Best found: {score}", score=best)
    lines = [charts.line("best", [race.best] * 2, x=span, name=target)]
    if your_score is not None:
        yours = _("You: {score}", score=number(your_score))
        lines.append(charts.line("you", [your_score] * 2, x=span, name=yours))
    # The first poor plans would squeeze the contest into the top of the chart, so they are cut off.
    finals = [score for score in (your_score, *(run.score for run in race.runs)) if score is not None]
    return charts.chart(
        lines + traces,
        _("Best score against time"),
        _("Seconds"),
        380,
        hovermode="closest",
        xaxis={"type": "log", "dtick": 1, "tickformat": "~g"},
        yaxis={"autorangeoptions": {"clipmin": min(finals) - max(5, abs(max(finals)) / 4)}},
        legend={"y": 0, "yref": "container"},
    )


def _traces(entrant: Entrant, name: str, look: tuple[str, str]) -> list[go.Scatter]:
    """The median of the seeds as a line, in a band from the worst to the best."""
    if not (course := entrant.course()):
        return []
    colour, symbol = look
    times = [max(EARLIEST_SECONDS, moment) for moment, _spread in course]
    worst, median, best = zip(*(spread for _moment, spread in course), strict=True)
    late = worst.count(None)  # the band waits until every seed has a score
    edge = {"mode": "lines", "line": {"width": 0, "shape": "hv"}, "hoverinfo": "skip", "showlegend": False}
    fill = "rgba({}, {}, {}, 0.2)".format(*hex_to_rgb(colour))
    return [
        go.Scatter(x=times[late:], y=worst[late:], legendgroup=name, **edge),
        go.Scatter(x=times[late:], y=best[late:], legendgroup=name, fill="tonexty", fillcolor=fill, **edge),
        go.Scatter(
            x=times,
            y=median,
            name=charts.plain(name),
            legendgroup=name,
            mode="lines+markers",
            line={"color": colour, "width": 2.5, "shape": "hv"},
            marker={"symbol": symbol, "size": [0] * (len(median) - 1) + [11], "opacity": 1},
            hovertemplate="%{y} · %{x:.3~g} s",
        ),
    ]
