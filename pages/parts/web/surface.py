"""A surface shows HTML that Python made, and brings back the moves made on it.

Streamlit loses quick events. So the browser numbers its moves and resends them until Python
acknowledges them, and Python drops the repeats.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Annotated, Any

import streamlit as st
from markupsafe import Markup
from pydantic import Field, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from core.errors import ParlourError
from core.i18n import _
from core.moves import Move
from core.schema import Whole
from core.store.database import StorageFault
from pages.parts.web import assets

MAX_BATCH = 200


class _Sent(TypedDict):
    number: Annotated[Whole, Field(ge=1, le=2**53)]
    kind: Annotated[str, Field(max_length=40)]
    value: Any
    stamp: str | None


class _Batch(TypedDict):
    tab: Annotated[str, Field(pattern="^[0-9a-z]{1,32}$")]
    moves: Annotated[list[_Sent], Field(max_length=MAX_BATCH)]


_BATCH = TypeAdapter(_Batch)


def surface(key: str, html: Markup, script: str | None = None, poll_seconds: float | None = None) -> None:
    """`script` adds dragging or other drawing. With `poll_seconds`, the surface asks to be repainted."""
    data = {
        "name": key,
        "html": html,
        "script": script,
        "poll": poll_seconds,
        "acknowledged": _acknowledged().get(key),
        "unsaved": _("Not saved yet. Reconnecting…"),
    }
    _component()(key=key, data=data, on_moves_change=lambda: None)


@contextmanager
def receiving(key: str) -> Iterator[list[Move]]:
    """The surface's new moves. They are acknowledged when the block ends, unless saving failed."""
    moves = _new_moves(key)
    acknowledged = _acknowledged()
    dealt_with = moves[-1:]
    try:
        yield moves
    except Exception as fault:
        if isinstance(fault, StorageFault) or not isinstance(fault, ParlourError):
            dealt_with = []
        raise
    finally:
        for last in dealt_with:
            acknowledged[key] = (last.tab, last.number)


def received(key: str) -> list[Move]:
    """The new moves of a surface whose moves need no saving."""
    with receiving(key) as moves:
        return moves


def _new_moves(key: str) -> list[Move]:
    try:
        batch = _BATCH.validate_python(st.session_state.get(key, {}).get("moves"))
    except ValidationError:
        return []
    tab, last = _acknowledged().get(key, ("", 0))
    fresh = (sent for sent in batch["moves"] if tab != batch["tab"] or sent["number"] > last)
    return [Move(sent["kind"], sent["value"], batch["tab"], sent["number"], sent["stamp"]) for sent in fresh]


def _acknowledged() -> dict[str, tuple[str, int]]:
    return st.session_state.setdefault("acknowledged", {})


@cache
def _component() -> Any:
    return st.components.v2.component("surface", js=assets.loader("web/surface.js"), isolate_styles=False)
