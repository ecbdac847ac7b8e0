"""Small charts as plain SVG and HTML, which are cheap enough to redraw for every frame."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, log10
from typing import NamedTuple

from markupsafe import Markup

from pages.web.templates import render

TICKS = 5
MAX_BARS = 24
SUFFIXES = ((1e9, "G"), (1e6, "M"), (1e3, "k"))


class Curve(NamedTuple):
    name: str
    points: Sequence[tuple[float, float]]
    style: str = "main"  # a class in lab.css


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    logarithmic: bool = False  # then `low` and `high` are exponents

    @classmethod
    def over(cls, values: Sequence[float], logarithmic: bool = False) -> "Axis":
        low, high = min(values), max(values)
        if logarithmic:
            low, high = floor(log10(low)), ceil(log10(high))
        return cls(min(low, high - 1), high, logarithmic)

    def percent(self, value: float) -> float:
        return 100 * ((log10(value) if self.logarithmic else value) - self.low) / (self.high - self.low)

    def ticks(self) -> list[tuple[float, str]]:
        step = _round_step((self.high - self.low) / TICKS)
        marks = range(ceil(self.low / step) * step, floor(self.high) + 1, step)
        values = (10**mark if self.logarithmic else mark for mark in marks)
        return [(self.percent(value), short(value)) for value in values]


def line_chart(
    title: str, x_title: str, curves: Sequence[Curve], now: float, logarithmic: bool = False
) -> Markup:
    """Whole curves, veiled after `now`."""
    curves = [
        curve._replace(points=[at for at in curve.points if at[1] > 0 or not logarithmic]) for curve in curves
    ]
    xs, ys = zip(*[point for curve in curves for point in curve.points] or [(1, 1)], strict=True)
    across = Axis(0, max(1, *xs))
    up = Axis.over(ys, logarithmic)
    paths = [
        " ".join(f"{across.percent(x):.1f},{100 - up.percent(y):.1f}" for x, y in curve.points)
        for curve in curves
    ]
    return render(
        "lab/lines.html",
        title=title,
        x_title=x_title,
        curves=curves,
        paths=paths,
        across=across,
        up=up,
        now=now,
    )


def bar_chart(title: str, x_title: str, counts: Sequence[Sequence[int]], span: Sequence[int]) -> Markup:
    """A histogram of (value, count) pairs, wide enough for every value in `span`."""
    width = _round_step((max(span) - min(span) + 1) / MAX_BARS)
    bars = dict.fromkeys(range(min(span) // width * width, max(span) + 1, width), 0)
    for value, count in counts:
        bars[value // width * width] += count
    return render("lab/bars.html", title=title, x_title=x_title, bars=bars, width=width, short=short)


def short(value: float, digits: int = 5) -> str:
    size, suffix = next(
        ((size, suffix) for size, suffix in SUFFIXES if abs(value) >= max(size, 10_000)), (1, "")
    )
    return f"{value / size:.{digits if suffix else 4}g}{suffix}".replace("-", "−")


def _round_step(least: float) -> int:
    """The first of 1, 2, 5, 10, 20 and so on that is large enough."""
    power = 10 ** floor(log10(max(1, least)))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
