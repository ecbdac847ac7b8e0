"""The way in: join a room by its code, or make one."""

from typing import NoReturn

import streamlit as st

from core.classroom import rooms
from core.i18n import _
from pages.parts import visitor
from pages.parts.web.guard import guarded
from pages.parts.web.surface import receiving, surface
from pages.parts.web.templates import render


def show() -> None:
    st.title(_("Class"), anchor=False)
    with guarded(), receiving("door") as moves:
        for move in moves[-1:]:
            if move.kind == "create":
                code, secret = rooms.create(visitor.caller())
                st.session_state["host-links"] = {code: secret}
                enter(code, "host")
            elif isinstance(move.value, dict):
                enter(
                    rooms.look_up(visitor.caller(), str(move.value.get("code", ""))), move.value.get("view")
                )
    hosted, attended = rooms.rooms_of(visitor.device())
    surface("door", render("classroom/door.html", hosted=hosted, attended=attended))


def enter(code: str, view: object = None) -> NoReturn:
    st.query_params.from_dict({"room": code} | ({"view": str(view)} if view else {}))
    st.rerun()
