from markupsafe import Markup

from core.classroom import rooms
from core.contract.errors import InvalidInput, TooMany
from pages.room import host, player, projector
from pages.web.templates import render
from pages.web.visit import Download, Visit

VIEWS = {"host": host.view, "projector": projector.view}


def view(visit: Visit) -> Markup | Download:
    if "room" not in visit.query:
        return _join_or_create(visit)
    try:
        overview = rooms.look_up(visit.caller, visit.query["room"])
    except (InvalidInput, TooMany) as fault:
        return _join_or_create(visit, str(fault))
    code = visit.query["room"] = overview.room.code
    if "host" in visit.query:
        return render("room/host_link.html", code=code, secret=visit.query["host"])
    return VIEWS.get(visit.query.get("view", ""), player.view)(visit, overview)


def _join_or_create(visit: Visit, fault: str | None = None) -> Markup:
    hosted, attended = rooms.rooms_of(visit.device)
    new_room = {"room": rooms.new_code(), "secret": rooms.new_secret()}
    return render(
        "room/join_or_create.html", hosted=hosted, attended=attended, fault=fault, new_room=new_room
    )
