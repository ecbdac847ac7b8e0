from markupsafe import Markup

from core.classroom import rooms, server_key
from core.contract.errors import InvalidInput, TooMany
from core.hosting.public import loses_data_at_restart
from core.store.database import reading
from pages.room import host, player, projector
from pages.web.templates import render
from pages.web.visit import Download, Visit

VIEWS = {"host": host.view, "projector": projector.view}


def view(visit: Visit) -> Markup | Download:
    if "key" in visit.query and "room" not in visit.query:  # a projector has a key of its own
        return render("room/key_link.html", key=visit.query["key"])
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
    with reading() as session:
        may_make_rooms = server_key.may_make_rooms(session, visit.device)
    return render(
        "room/join_or_create.html",
        hosted=hosted,
        attended=attended,
        fault=fault,
        new_room=new_room,
        may_make_rooms=may_make_rooms,
        loses_data=loses_data_at_restart(),
    )
