import streamlit as st

from core.classroom import rooms
from pages.parts import visitor
from pages.parts.classroom import door, host, player, projector
from pages.parts.web.guard import guarded

VIEWS = {"host": host.show, "projector": projector.show}

code = None
if "room" in st.query_params:
    with guarded():
        code = rooms.look_up(visitor.caller(), st.query_params["room"])
if code is None:
    door.show()
elif "host" in st.query_params:
    rooms.become_host(visitor.caller(), code, st.query_params["host"])
    door.enter(code, "host")  # the secret leaves the address bar, which may be on the projector
else:
    VIEWS.get(st.query_params.get("view", ""), player.show)(code)
