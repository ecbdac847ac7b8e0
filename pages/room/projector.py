"""The view for the whole room: the lobby, the live leaderboard, then the standings. It holds no secrets."""

from markupsafe import Markup

from core.classroom import tables
from core.classroom.overview import Overview
from core.contract.errors import InvalidInput
from core.i18n import _
from core.puzzles.puzzle import digest
from pages.room import live, table
from pages.room.debrief import debrief
from pages.web.templates import render
from pages.web.visit import Visit

TABLES_SHOWN = 4


def view(visit: Visit, overview: Overview) -> Markup:
    room, round_ = overview.room, overview.round
    visit.poll(live.POLL_SECONDS)
    # Locking the room keeps new screens out. One that is already showing it has this key in its address.
    key = digest(f"projector {room.code} {room.created}")[:10]
    if room.locked and not overview.knows(visit.device) and visit.query.get("key") != key:
        raise InvalidInput(_("The host has locked this room."))
    visit.query["key"] = key
    if round_ and round_.revealed:
        visit.depends_only_on(live.revealed_facts(overview))
    playing = tables.tables_of(round_) if round_ and round_.at_tables and round_.is_open else []
    return render(
        "room/projector.html",
        overview=overview,
        invite=None if room.locked else live.invite(visit, room.code),
        banner=round_ and live.banner(visit, round_),
        tables=[
            (saved, table.bids(saved, overview.nicknames))
            for saved in live.in_rotation(playing, TABLES_SHOWN)
        ],
        debrief=debrief(visit, overview, None) if round_ and round_.revealed else "",
    )
