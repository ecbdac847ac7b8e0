"""A surface shows HTML that Python made, and brings back the moves made on it.

Streamlit loses quick events. So the browser numbers its moves and resends them until Python
acknowledges them, and Python drops the repeats.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Annotated, Any

import streamlit as st
from markupsafe import Markup
from pydantic import Field, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from core.contract.errors import ParlourError
from core.contract.schema import Whole
from core.i18n import _
from core.play.moves import Move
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


class Inbox:
    """Knows which of a surface's moves have been dealt with."""

    def __init__(self, key: str) -> None:
        self.key = key
        self._lasts: dict[str, tuple[str, int]] = st.session_state.setdefault("acknowledged", {})

    @property
    def last(self) -> tuple[str, int] | None:
        """The tab and number of the latest."""
        return self._lasts.get(self.key)

    @contextmanager
    def receiving(self, batch: object) -> Iterator[list[Move]]:
        """The batch's new moves. They are acknowledged when the block ends, unless saving failed."""
        moves = self._new_moves(batch)
        dealt_with = moves[-1:]
        try:
            yield moves
        except Exception as fault:
            if isinstance(fault, StorageFault) or not isinstance(fault, ParlourError):
                dealt_with = []
            raise
        finally:
            for move in dealt_with:
                self._lasts[self.key] = (move.tab, move.number)

    def _new_moves(self, sent: object) -> list[Move]:
        try:
            batch = _BATCH.validate_python(sent)
        except ValidationError:
            return []
        tab, last = self.last or ("", 0)
        fresh = (move for move in batch["moves"] if tab != batch["tab"] or move["number"] > last)
        return [
            Move(move["kind"], move["value"], batch["tab"], move["number"], move["stamp"]) for move in fresh
        ]


def surface(key: str, html: Markup, script: str | None = None, poll_seconds: float | None = None) -> None:
    """`script` adds dragging or other drawing. With `poll_seconds`, the surface asks to be repainted."""
    mount(painting(Inbox(key), html, script, poll_seconds))


def receiving(key: str) -> AbstractContextManager[list[Move]]:
    return Inbox(key).receiving(sent_to(key))


def received(key: str) -> list[Move]:
    """The new moves of a surface whose moves need no saving."""
    with receiving(key) as moves:
        return moves


def sent_to(key: str) -> object:
    return st.session_state.get(key, {}).get("moves")


def painting(inbox: Inbox, html: Markup, script: str | None, poll_seconds: float | None) -> dict[str, Any]:
    return {
        "name": inbox.key,
        "html": html,
        "script": script,
        "poll": poll_seconds,
        "acknowledged": inbox.last,
        "unsaved": _("Not saved yet. Reconnecting…"),
    }


def mount(data: dict[str, Any]) -> None:
    _component()(key=data["name"], data=data, on_moves_change=lambda: None)


@cache
def _component() -> Any:
    return st.components.v2.component("surface", js=assets.loader("web/surface.js"), isolate_styles=False)
