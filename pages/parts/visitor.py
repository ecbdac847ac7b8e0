"""Who is at the other end: a random token kept in their browser, and their language. There are no accounts."""

from contextvars import ContextVar
from datetime import UTC, date, datetime, tzinfo
from functools import cache
from typing import Annotated, Any
from urllib.parse import urlencode, urljoin, urlsplit
from zoneinfo import ZoneInfo

import streamlit as st
from pydantic import Field, ValidationError

from core import i18n
from core.contract.schema import Model
from core.hosting.limits import Caller
from core.hosting.network import local_addresses
from core.i18n import LANGUAGES, _
from core.puzzles.puzzle import digest
from pages.parts.web import assets
from pages.parts.web.widgets import choice

LOOPBACK = ("localhost", "127.0.0.1", "::1")

# Streamlit may interrupt a run wherever it reads session state, and saving a move must not be interrupted.
_device: ContextVar[str] = ContextVar("device")
_zone: ContextVar[tzinfo] = ContextVar("zone")


class _Browser(Model):
    token: Annotated[str, Field(pattern="^[0-9a-f]{48}$")]
    languages: tuple[str, ...]


def recognise() -> bool:
    """Whether the browser has answered yet. It does so a moment after a session's first run."""
    state = st.session_state
    if "device" not in state:
        _meet(state.get("visitor", {}).get("browser"))
    chosen = state.get("language-switch")
    switched = chosen is not None and chosen != state["language"]
    if switched:
        state["language"] = chosen
    attend()
    data = {
        "styles": assets.STYLE_SHEETS,
        "known": "device" in state,
        "language": i18n.language.get(),
        "chosen": chosen if switched else None,
    }
    _component()(key="visitor", data=data, on_browser_change=lambda: None, on_reconnected_change=lambda: None)
    return "device" in state


def device() -> str:
    return _device.get()


def caller() -> Caller:
    return Caller(device(), st.context.ip_address or "")


def attend() -> None:
    """Know their device, time zone and language on this thread."""
    _device.set(st.session_state.get("device", ""))
    _zone.set(_zone_named(st.context.timezone or ""))
    i18n.language.set(st.session_state.get("language", "en"))


def language_switch() -> None:
    first = st.session_state["first-language"]
    if (
        choice(
            "Language · 言語 · 语言", LANGUAGES, first, key="language-switch", label_visibility="collapsed"
        )
        != "en"
    ):
        st.caption(_("This language is model-translated."))


def zone() -> tzinfo:
    return _zone.get()


def local_time(moment: float) -> str:
    return datetime.fromtimestamp(moment, zone()).strftime("%Y-%m-%d %H:%M")


def today() -> date:
    return datetime.now(zone()).date()


def link_to(page: str, **query: str) -> str:
    """A page's address as other devices should use it."""
    here = urlsplit(st.context.url or "http://localhost/")
    if here.hostname in LOOPBACK and not is_private():
        here = here._replace(netloc=f"{next(iter(local_addresses()), here.hostname)}:{here.port or 80}")
    return urljoin(here.geturl(), page) + (f"?{urlencode(query)}" if query else "")


def is_private() -> bool:
    """Whether no other device can reach this server, neither directly nor through a proxy."""
    return st.get_option("server.address") in LOOPBACK and urlsplit(st.context.url or "").hostname in LOOPBACK


def _zone_named(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):  # some browsers hide theirs
        return UTC


def _meet(answer: object) -> None:
    try:
        browser = _Browser.model_validate(answer)
    except ValidationError:
        return
    wanted = (tag.split("-")[0].lower() for tag in browser.languages)
    language = next((code for code in wanted if code in LANGUAGES), "en")
    st.session_state.update(
        {"device": digest(browser.token), "language": language, "first-language": language}
    )


@cache
def _component() -> Any:
    return st.components.v2.component("visitor", js=assets.loader("web/visitor.js"), isolate_styles=False)
