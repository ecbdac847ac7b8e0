"""A player's view of a room. Before the reveal it sends only their own board and the scores."""

from functools import partial

import streamlit as st
from markupsafe import Markup

from core.classroom import rooms, rounds, tables
from core.classroom.overview import Overview, overview_of
from core.contract.errors import InvalidInput
from core.hosting.limits import TooMany
from core.i18n import _
from core.play.moves import EDITS, Move, may_go_back, seen
from core.store.records import Round, Seat
from pages.parts import visitor
from pages.parts.boards import BOARDS
from pages.parts.boards.contract import Scene
from pages.parts.classroom import debrief, live, table
from pages.parts.play.desk import Desk, desk_for
from pages.parts.web.express import Picture, express_surface
from pages.parts.web.guard import notice
from pages.parts.web.surface import receiving, surface
from pages.parts.web.templates import render


def show(code: str) -> None:
    overview = overview_of(code)
    seat = overview.seat_of(visitor.device())
    if seat is None:
        if st.session_state.get("seated-in") == code:
            notice(_("The host has removed your seat, or moved it to another device."), "info")
        _ask_for_nickname(code)
        return
    st.session_state["seated-in"], round_ = code, overview.round
    # A move still on its way to one round must never land in the next.
    key = _key(round_)
    express_surface(key, partial(_paint, code, live.phase(overview), desk_for(key)))
    if (round_ and round_.revealed) or (overview.revealed and st.toggle(_("Earlier rounds"))):
        debrief.show(overview, seat)


def _key(round_: Round | None) -> str:
    return f"round-{round_.id if round_ else 'lobby'}"


def _ask_for_nickname(code: str) -> None:
    desk = desk_for(f"joining-{code}")
    with receiving("joining") as moves:
        for move in moves[-1:]:
            typed = move.value if isinstance(move.value, dict) else {}
            try:
                if move.kind == "pass":
                    rooms.take_over_seat(visitor.caller(), code, str(typed.get("pass", "")))
                else:
                    rooms.join(visitor.device(), code, str(typed.get("nickname", "")))
                st.rerun()
            except (InvalidInput, TooMany) as fault:
                desk.refusal = fault.reason
    surface(
        "joining", render("classroom/joining.html", code=code, refusal=desk.refusal, limit=rooms.MAX_NICKNAME)
    )


def _paint(code: str, drawn_for: object, desk: Desk, moves: list[Move]) -> Picture | None:
    overview = overview_of(code)
    seat, round_, playing = overview.seat_of(visitor.device()), overview.round, None
    if seat is None or _key(round_) != desk.subject:
        return None
    # The moves are acknowledged whatever is returned, so they come before any rerun.
    desk.look(moves)
    if round_ and round_.is_open:
        playing = (_at_table if round_.at_tables else _on_own_board)(overview, round_, seat, moves, desk)
    elif any(move.kind in EDITS for move in moves):
        desk.refusal = _("Your last move came after the end, and does not count.")
    if live.phase(overview) != drawn_for:
        desk.refusal = desk.refusal if moves else None
        return None
    html = render(
        "classroom/player.html",
        overview=overview,
        seat=seat,
        banner=round_ and live.banner(round_),
        playing=playing,
        desk=desk,
        standings=None if playing or len(overview.rounds) < 2 else overview.standings,
    )
    return Picture(html, BOARDS[round_.game].script if round_ else None, live.player_poll_seconds(overview))


def _on_own_board(overview: Overview, round_: Round, seat: Seat, moves: list[Move], desk: Desk) -> Markup:
    if edits := [move for move in moves if move.kind in EDITS]:
        attempt, desk.refusal = rounds.play(round_, seat, edits)
    else:
        attempt = rounds.attempt_of(round_, seat)
    return render(
        "classroom/own_board.html",
        board=BOARDS[round_.game],
        drawing=BOARDS[round_.game].play(Scene(seen(attempt), attempt.plan, desk.view)),
        attempt=attempt,
        may_go_back=may_go_back(attempt),
        desk=desk,
    )


def _at_table(overview: Overview, round_: Round, seat: Seat, moves: list[Move], desk: Desk) -> Markup:
    saved = tables.table_for(round_, seat)
    if saved is None:
        return render(
            "web/notice.html",
            text=_("No table has a chair for you. You will have one in the next round."),
            tone="info",
        )
    return table.drawn(table.take(moves, saved, seat.id, desk), seat.id, overview.nicknames, desk)
