"""HTML and SVG come from Jinja templates, which escape everything. That is how users' text stays text."""

import json
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from core.i18n import _
from pages.parts.web.assets import PARTS

_COMPACT = json.JSONEncoder(separators=(",", ":"))


def render(template: str, /, **values: Any) -> Markup:
    return Markup(_environment.get_template(template).render(values))


@cache
def icon(name: str) -> Markup:
    """From the Material Symbols font that Streamlit ships."""
    return Markup('<span class="icon" aria-hidden="true" translate="no">{}</span>').format(name)


def move(kind: str, value: Any = None) -> Markup:
    """The attribute that makes a button or a form send this move."""
    text = escape(_COMPACT.encode({"kind": kind, "value": value}))
    return Markup(f'data-move="{text}"')


def number(value: int | None, signed: bool = False) -> str:
    if value is None:
        return "–"
    return f"{value:{'+' if signed and value else ''}d}".replace("-", "−")


_environment = Environment(
    loader=FileSystemLoader(PARTS),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_environment.globals.update(_=_, icon=icon, move=move, zip=zip)
_environment.filters["number"] = number
