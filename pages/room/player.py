"""A player's view of a room. Before the reveal it sends only their own board and the scores."""

from markupsafe import Markup

from core.classroom import rounds, tables
from core.classroom.nicknames import MAX_NICKNAME
from core.classroom.overview import Overview
from core.i18n import _
from core.play.face_down import may_go_back, seen
from core.store.records import Round, Seat
from pages.boards import BOARDS
from pages.boards.contract import BoardState, Scene
from pages.room import live, table
from pages.room.debrief import debrief
from pages.web.templates import render
from pages.web.visit import Visit


class PlayerState(BoardState):
    was_seated: bool = False


def view(visit: Visit, overview: Overview) -> Markup:
    state, seat, round_ = visit.state(PlayerState), overview.seat_of(visit.device), overview.round
    visit.poll(live.player_poll_seconds(overview))
    if seat is None:
        return render(
            "room/joining.html", code=overview.room.code, was_seated=state.was_seated, limit=MAX_NICKNAME
        )
    if not state.was_seated:
        visit.remembered["was_seated"] = True
    playing, is_revealed = None, bool(round_ and round_.revealed)
    if is_revealed:
        visit.depends_only_on(live.revealed_facts(overview), seat.id)
    elif round_ and round_.is_open:
        playing = (
            _at_table(visit, overview, round_, seat) if round_.at_tables else _own_board(round_, seat, state)
        )
    return render(
        "room/player.html",
        visit=visit,
        overview=overview,
        seat=seat,
        banner=round_ and live.banner(visit, round_),
        playing=playing,
        standings=None if playing or len(overview.rounds) < 2 else overview.standings,
        debrief=debrief(visit, overview, seat) if is_revealed or "round" in visit.query else None,
    )


def _own_board(round_: Round, seat: Seat, state: BoardState) -> Markup:
    attempt, board = rounds.attempt_of(round_, seat), BOARDS[round_.game]
    return render(
        "room/own_board.html",
        board=board,
        drawing=board.play(Scene(seen(attempt), attempt.plan, state.panel)),
        attempt=attempt,
        may_go_back=may_go_back(attempt),
        panel=state.panel,
    )


def _at_table(visit: Visit, overview: Overview, round_: Round, seat: Seat) -> Markup:
    if saved := tables.table_for(round_, seat):
        return table.chair(visit, saved, seat.id, overview.nicknames)
    return render(
        "web/notice.html", text=_("No table has a chair for you. You will have one in the next round.")
    )
