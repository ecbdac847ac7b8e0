"""The host's console."""

import streamlit as st

from core.classroom import rooms, rounds
from core.classroom.export import export
from core.classroom.overview import Overview, overview_of
from core.classroom.rooms import Hosting
from core.contract.errors import InvalidInput
from core.i18n import _, language
from core.play.moves import Move
from pages.parts import visitor
from pages.parts.classroom import debrief, live, new_round
from pages.parts.play.desk import Desk, desk_for
from pages.parts.web.guard import fragment, notice
from pages.parts.web.surface import receiving, surface
from pages.parts.web.templates import render
from pages.parts.web.widgets import copyable

EXTRA_TIME = {"minute": 60, "day": 86_400}


def show(code: str) -> None:
    hosting = Hosting(code, visitor.device())
    overview = _overview(hosting)
    if visitor.is_private():
        notice(
            _(
                "This server answers only this computer. Start it with “parlour host” so that phones can join."
            ),
            "info",
        )
    console, side = st.columns(2, gap="medium")
    with console:
        fragment(_live)(hosting, live.phase(overview))
    with side:
        if not (overview.round and overview.round.is_open):
            with st.container(border=True):
                st.subheader(_("Next round"), anchor=False)
                fragment(new_round.show)(hosting)
        fragment(_housekeeping)(hosting)
    debrief.show(overview, None)


def _overview(hosting: Hosting) -> Overview:
    overview = overview_of(hosting.code)
    if hosting.device not in overview.hosts:
        raise rooms.not_the_host()
    return overview


def _live(hosting: Hosting, drawn_for: object) -> None:
    desk, key = desk_for(f"hosting-{hosting.code}"), f"console-{hosting.code}"
    with receiving(key) as moves:
        for move in moves:
            desk.look([move])
            try:
                _act(hosting, move, desk)
            except InvalidInput as fault:
                desk.refusal = fault.reason
    overview = _overview(hosting)
    live.follow(overview, drawn_for)
    html = render(
        "classroom/console.html",
        overview=overview,
        invite=live.invite(hosting.code),
        banner=overview.round and live.banner(overview.round),
        desk=desk,
    )
    surface(key, html, poll_seconds=live.POLL_SECONDS)


def _act(hosting: Hosting, move: Move, desk: Desk) -> None:
    value = move.value if isinstance(move.value, dict) else {}
    seat = str(value.get("seat"))
    if move.kind in ("lock", "unlock"):
        rooms.lock(hosting, move.kind == "lock")
    elif move.kind == "end":
        rounds.end(hosting)
    elif move.kind == "reveal":
        rounds.reveal(hosting, str(value.get("round")))
    elif move.kind in EXTRA_TIME:
        rounds.add_time(hosting, EXTRA_TIME[move.kind])
    elif move.kind == "rename":
        rooms.rename(hosting, seat, str(value.get("nickname", "")))
        desk.view = {}
    elif move.kind == "remove":
        rooms.remove(hosting, seat)
    elif move.kind == "pass":
        desk.view = {"seat": seat, "pass": rooms.issue_pass(hosting, seat)}


def _housekeeping(hosting: Hosting) -> None:
    spoken = language.get()

    def sheet() -> bytes:  # made at the click, on another thread
        language.set(spoken)
        overview = _overview(hosting)
        return export(overview.rounds, overview.seats)

    st.download_button(
        _("Export the results"),
        sheet,
        f"parlour-{hosting.code}.csv",
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
    )
    secrets = st.session_state.setdefault("host-links", {})
    with st.expander(_("Secret host link"), icon=":material/key:"):
        st.caption(
            _(
                "It makes any device a host of this room. Keep a copy, and keep it off the projector. A new link locks out the old one, and other devices that used it."
            )
        )
        if st.button(_("Make a new host link")):
            secrets[hosting.code] = rooms.replace_host_link(hosting)
        if hosting.code in secrets:
            copyable("host-link", visitor.link_to("class", room=hosting.code, host=secrets[hosting.code]))
    with st.expander(_("Delete the room"), icon=":material/delete:"):
        st.caption(_("This removes every name, plan and result in it. It cannot be undone."))
        if st.button(_("Delete for good")):
            rooms.delete_room(hosting)
            st.query_params.clear()
            st.rerun()
