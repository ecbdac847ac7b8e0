"""The host's console."""

from datetime import timedelta
from typing import Literal

from markupsafe import Markup

from core.classroom import export, rooms
from core.classroom.overview import Overview
from core.games import NAMES, game_named
from core.hosting.network import is_this_computer, local_addresses, other_device_seen
from core.i18n import _
from core.puzzles.puzzle import MAX_SEED, digest
from core.sheets.writing import to_csv, to_xlsx
from pages.boards import BOARDS
from pages.room import live, table
from pages.room.debrief import debrief
from pages.web.templates import render
from pages.web.visit import Download, TabState, Visit

WRITERS = {"csv": to_csv, "xlsx": to_xlsx}
TABLES = "tables"


class ConsoleState(TabState):
    seat: str | None = None  # whose details are open
    removing: bool = False
    pass_code: str = ""
    host_link: str = ""
    standings: bool = False
    # The choices in the form for the next round that decide which other fields it has.
    game: str = NAMES[0]
    deal: Literal["secret", "usual", "file"] = "secret"
    preset: str | None = None
    timing: Literal["timer", "open", "homework"] = "timer"
    face_down: bool = False


def view(visit: Visit, overview: Overview) -> Markup | Download:
    code, state = overview.room.code, visit.state(ConsoleState)
    if visit.device not in overview.hosts:
        raise rooms.not_the_host()
    if (kind := visit.query.get("file", "")) in WRITERS:
        return Download(f"parlour-{code}.{kind}", WRITERS[kind](export.rows(overview)))
    visit.poll(live.POLL_SECONDS)
    knows_link = digest(state.host_link) == overview.room.host_link_digest
    return render(
        "room/console.html",
        visit=visit,
        overview=overview,
        state=state,
        invite=live.invite(visit, code),
        network=_network(visit, code),
        banner=overview.round and live.banner(visit, overview.round),
        host_link=visit.public_link("class", room=code, host=state.host_link) if knows_link else None,
        next_round=None if overview.round and overview.round.is_open else _next_round(visit, overview, state),
        debrief=debrief(visit, overview, None),
        rooms=rooms,
        digest=digest,
    )


def _network(visit: Visit, code: str) -> Markup | None:
    """Only for someone at the computer that serves the local network."""
    if not (is_this_computer(visit.caller.address) and (chosen := visit.network_address)):
        return None
    values = {"chosen": chosen, "addresses": local_addresses(), "is_reached": other_device_seen.is_set()}
    return render("room/network.html", code=code, **values)


def _next_round(visit: Visit, overview: Overview, state: ConsoleState) -> Markup:
    game = game_named(state.game) if state.game in NAMES else None
    presets = game.presets if game else {}
    return render(
        "room/next_round.html",
        state=state,
        numbered={"room": overview.room.code, "number": len(overview.rounds) + 1},
        games={name: _(board.title) for name, board in BOARDS.items()} | {TABLES: _("Table")},
        game=game,
        presets={
            name: _(preset.title) for name, preset in presets.items() if preset.deal or state.deal == "usual"
        },
        bots=table.bot_titles(),
        max_seed=MAX_SEED,
        next_week=f"{visit.today + timedelta(days=7)}T23:59",
    )
