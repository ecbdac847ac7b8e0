"""Plotly figures in the house style. You and Best keep one colour and one line style everywhere."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from core.i18n import N_, _

COLOURS = {"you": "#d9730d", "best": "#2b7fd4", "other": "#8a9494"}
DASHES = {"you": "solid", "best": "6px,3px", "other": "solid"}
NAMES = {"you": N_("You"), "best": N_("Best")}


def plain(text: str) -> str:
    """Plotly reads tags in legends, ticks and hover labels."""
    return html.escape(text, quote=False)


def line(who: str, values: Sequence[float | None], **trace: Any) -> go.Scatter:
    style = {"color": COLOURS[who], "dash": DASHES[who], "width": 2.5}
    return go.Scatter(
        **{"y": list(values), "mode": "lines", "name": _(NAMES.get(who, "")), "line": style, **trace}
    )


def draw(traces: Sequence[Any], title: str, x_title: str, key: str, height: int = 270, **layout: Any) -> None:
    house = {
        "template": None,  # Streamlit applies its own theme, and copying Plotly's costs more than the figure
        "title": {"text": plain(title), "font": {"size": 15}, "y": 0.97},
        "height": height,
        "margin": {"l": 0, "r": 6, "t": 52, "b": 0},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "hovermode": "x unified",
        "dragmode": False,  # so that a finger scrolls the page
        "xaxis": {"title": {"text": plain(x_title), "standoff": 4}, "fixedrange": True},
        "yaxis": {"fixedrange": True},
    }
    figure = go.Figure(traces, house).update_layout(layout)
    st.plotly_chart(figure, key=key, config={"displayModeBar": False}, alt=title)


def curves(series: Mapping[str, Mapping[str, Sequence[float]]], x_title: str) -> None:
    """Small charts side by side: for each title, the values of "you", "best" or both."""
    grid = st.grid(len(series), min_column_width=250)
    for index, (title, sides) in enumerate(series.items()):
        with grid.cell():
            draw(
                [line(who, values) for who, values in sides.items()],
                title,
                x_title,
                f"curve-{index}",
                showlegend=True,
            )
