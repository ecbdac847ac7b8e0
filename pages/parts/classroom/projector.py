"""The view for the whole room: the lobby, the live leaderboard, then the standings. It holds no secrets."""

import streamlit as st

from core.classroom.overview import Overview, overview_of
from core.contract.errors import InvalidInput
from core.i18n import _
from pages.parts import visitor
from pages.parts.classroom import debrief, live
from pages.parts.web.guard import fragment
from pages.parts.web.surface import surface
from pages.parts.web.templates import render


def show(code: str) -> None:
    overview = _overview(code)
    fragment(_live)(code, live.phase(overview))
    if overview.round and overview.round.revealed:
        debrief.show(overview, None)


def _overview(code: str) -> Overview:
    overview, device = overview_of(code), visitor.device()
    # Locking the room keeps new screens out, and leaves those that are already showing it.
    is_known = (
        st.session_state.get("projecting") == code or device in overview.hosts or overview.seat_of(device)
    )
    if overview.room.locked and not is_known:
        raise InvalidInput(_("The host has locked this room."))
    st.session_state["projecting"] = code
    return overview


def _live(code: str, drawn_for: object) -> None:
    overview = _overview(code)
    live.follow(overview, drawn_for)
    banner = overview.round and live.banner(overview.round)
    surface(
        "projector",
        render("classroom/projector.html", overview=overview, invite=live.invite(code), banner=banner),
        poll_seconds=live.POLL_SECONDS,
    )
