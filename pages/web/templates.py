"""HTML and SVG come from Jinja templates, which escape everything. That is how users' text stays text."""

import json
from functools import cache, lru_cache
from typing import Any

import segno
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape
from pydantic import BaseModel

from core.commands.command import Command
from core.commands.delivery import COMMANDS
from core.i18n import _
from core.play import moves
from core.store.records import new_id
from pages.web.assets import PAGES
from pages.web.visit import address


def render(template: str, /, **values: Any) -> Markup:
    return Markup(_environment.get_template(template).render(values))


def action(request: BaseModel | None = None, *, on: str = "action", **parts: Any) -> Markup:
    """The attribute that makes a button or a form act. See controls.js for how a form's fields join in.

    `request` is a command, or a move for the enclosing frame to send. The other parts are `state`, which is
    merged into the tab's; `go`, an address to open once the command is accepted (with `replace`, in place of
    this one), which then gets the state; `into`, the part of `state` that takes a form's fields; and
    `download`, an address whose view gives a file.

    `on` can be "frame", for what the moves inside an element become; "first", for a command that must precede
    those inside it on the same attempt; or "arrival", for an action that needs no tap.
    """
    if request:
        fields = request.model_dump(mode="json", exclude_defaults=True) | request.model_dump(include={"kind"})
        parts["command" if isinstance(request, Command) else "move"] = fields
    return Markup(f'data-{on}="{escape(_COMPACT.encode(parts))}"')


@cache
def icon(name: str) -> Markup:
    """From the Material Symbols font that Streamlit ships."""
    return Markup('<span class="icon" aria-hidden="true" translate="no">{}</span>').format(name)


@lru_cache(maxsize=64)
def qr_code(link: str) -> str:
    return segno.make(link, micro=False).svg_data_uri(light="#fff", border=2, omitsize=True)


def number(value: int | None, signed: bool = False) -> str:
    if value is None:
        return "–"
    return f"{value:{'+' if signed and value else ''}d}".replace("-", "−")


_COMPACT = json.JSONEncoder(separators=(",", ":"))
_MOVES: tuple[type[BaseModel], ...] = (moves.Play, moves.Undo, moves.Redo, moves.Restart, moves.Done)
_environment = Environment(
    loader=FileSystemLoader(PAGES),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_environment.globals.update({kind.__name__: kind for kind in (*COMMANDS, *_MOVES)})
_environment.globals.update(
    _=_, icon=icon, action=action, address=address, new_id=new_id, qr_code=qr_code, zip=zip
)
_environment.filters["number"] = number
