import streamlit as st

from core.classroom import tables
from core.i18n import _
from core.play import attempts
from core.play.moves import has_secrets
from pages.parts import visitor
from pages.parts.boards import BOARDS
from pages.parts.play.opening import open_attempt
from pages.parts.web.surface import receiving, surface
from pages.parts.web.templates import render

PAGE = 30

st.title(_("My games"), anchor=False)
device, state = (
    visitor.device(),
    st.session_state.setdefault("my-games-view", {"shown": PAGE, "deleting": None}),
)
with receiving("my-games") as moves:
    for move in moves:
        state["deleting"] = move.value if move.kind == "delete" else None
        if move.kind == "more":
            state["shown"] += PAGE
        elif move.kind == "really-delete":
            attempts.remove(device, str(move.value))
            tables.remove_alone(device, str(move.value))
        elif move.kind == "open-table":
            st.switch_page("pages/table.py", query_params={"table": str(move.value)})
        elif move.kind == "open" and (attempt := attempts.find(device, str(move.value))):
            open_attempt(attempt)

recent, at_tables = attempts.recent(device, state["shown"]), tables.recent_alone(device, state["shown"])
html = render(
    "home/my_games.html",
    # A preset that was opened and never touched is not a game yet.
    attempts=[
        attempt
        for attempt in recent
        if attempt.undo or attempt.redo or attempt.par is not None or not attempt.origin
    ],
    tables=[(saved, tables.game_at(saved)) for saved in at_tables],
    more=state["shown"] in (len(recent), len(at_tables)),
    bests=attempts.personal_bests(device),
    deleting=state["deleting"],
    boards=BOARDS,
    has_secrets=has_secrets,
    when=visitor.local_time,
)
surface("my-games", html)
