"""Plotly figures in the house style. You and Best keep one colour and one line style everywhere."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go
from markupsafe import Markup

from core.i18n import N_, _
from pages.web.templates import render

CLEAR = "rgba(0,0,0,0)"
COLOURS = {"you": "#d9730d", "best": "#2b7fd4", "friend": "#b565c9", "other": "#8a9494"}
DASHES = {"you": "solid", "best": "6px,3px", "friend": "2px,3px", "other": "solid"}
NAMES = {"you": N_("You"), "best": N_("Best"), "friend": N_("Friend")}
BINS = 16


def plain(text: str) -> str:
    """Plotly reads tags in legends, ticks and hover labels."""
    return html.escape(text, quote=False)


def line(who: str, values: Sequence[float | None], **trace: Any) -> go.Scatter:
    style = {"color": COLOURS[who], "dash": DASHES[who], "width": 2.5}
    return go.Scatter(
        **{"y": list(values), "mode": "lines", "name": _(NAMES.get(who, "")), "line": style, **trace}
    )


def chart(traces: Sequence[Any], title: str, x_title: str, height: int = 270, **layout: Any) -> Markup:
    house = {
        "template": {},  # chart.js takes the page's colours, and copying Plotly's costs more than the figure
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "title": {"text": plain(title), "font": {"size": 15, "weight": 600}, "x": 0, "y": 0.97},
        "height": height,
        "margin": {"l": 0, "r": 6, "t": 52, "b": 0},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "hovermode": "x unified",
        "dragmode": False,  # so that a finger scrolls the page
        "xaxis": {"title": {"text": plain(x_title), "standoff": 4}, "fixedrange": True},
        "yaxis": {"fixedrange": True},
    }
    for name, value in layout.items():
        house[name] = house.get(name, {}) | value if isinstance(value, dict) else value  # type: ignore[operator]
    figure = go.Figure(traces, house).to_json()
    return render("web/chart.html", figure=figure, title=title, height=height)


def histogram(
    scores: Sequence[int], marks: Mapping[str, tuple[str, int | None]], title: str, height: int
) -> Markup:
    """`marks` gives a name and a score for "you" and for "best"."""
    marked = {who: (name, score) for who, (name, score) in marks.items() if score is not None}
    span = [*scores, *(score for _name, score in marked.values())] or [0]
    bins = {"start": min(span) - 0.5, "size": (max(span) - min(span)) // BINS + 1}
    traces = [go.Histogram(x=scores, xbins=bins, name=_("Players"), marker={"color": COLOURS["other"]})]
    for who, (name, score) in marked.items():
        traces.append(line(who, [0, 1], x=[score, score], yaxis="y2", name=f"{name} {score}"))
    for_marks = {"overlaying": "y", "visible": False, "range": [0, 1]}
    counts = {"dtick": len(scores) // 6 + 1}
    return chart(traces, title, _("Score"), height, bargap=0.08, yaxis2=for_marks, yaxis=counts)


def curves(series: Mapping[str, Mapping[str, Sequence[float]]], x_title: str) -> Markup:
    """Small charts side by side: for each title, the values of "you", "best" or both."""
    charts = (
        chart([line(who, values) for who, values in sides.items()], title, x_title, showlegend=True)
        for title, sides in series.items()
    )
    return Markup('<div class="chart-grid">{}</div>').format(Markup().join(charts))
