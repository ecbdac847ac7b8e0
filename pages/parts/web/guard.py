"""Faults become plain messages, on whole pages and in the parts of them that rerun alone."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Literal, ParamSpec

import streamlit as st
from markupsafe import Markup

from core.contract.errors import Gone, ParlourError
from core.i18n import _
from core.store.database import StorageFault
from pages.parts import visitor
from pages.parts.web.surface import surface
from pages.parts.web.templates import render

P = ParamSpec("P")

RETRY_SECONDS = 3


def notice(text: str, tone: Literal["fault", "info"] = "fault") -> None:
    """Unlike Streamlit's alerts, this never reads the text as Markdown."""
    st.html(render("web/notice.html", text=text, tone=tone))


@contextmanager
def guarded(source: str | None = None) -> Iterator[None]:
    try:
        yield
    except ParlourError as fault:
        notice(f"{source}: {fault}" if source else str(fault))
        if isinstance(fault, Gone):
            st.page_link("pages/home.py", label=_("Pick a game"), icon=":material/arrow_back:")
        if isinstance(fault, StorageFault):
            # Asking again by itself brings the board back, and with it any moves still unsaved.
            surface(f"retry-{secrets.token_hex(4)}", Markup(), poll_seconds=RETRY_SECONDS)


def fragment(function: Callable[P, None]) -> Callable[P, None]:
    return st.fragment(_on_its_own(function))


def dialog(
    title: str,
    function: Callable[[], None],
    width: Literal["small", "medium", "large"] = "medium",
    dismissible: bool = True,
) -> None:
    st.dialog(title, width=width, dismissible=dismissible)(_on_its_own(function))()


def _on_its_own(function: Callable[P, None]) -> Callable[P, None]:
    """A fragment reruns without `main`, on a new thread."""

    @wraps(function)
    def run(*args: P.args, **kwargs: P.kwargs) -> None:
        visitor.attend()
        with guarded():
            function(*args, **kwargs)

    return run
