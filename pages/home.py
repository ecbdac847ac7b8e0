import streamlit as st

from core.games import game_named
from pages.parts.boards import BOARDS
from pages.parts.web.surface import received, surface
from pages.parts.web.templates import render

for move in received("home"):
    if move.kind == "join" and isinstance(move.value, dict):
        st.switch_page("pages/classroom.py", query_params={"room": str(move.value.get("code", ""))})
    elif move.kind == "table":
        st.switch_page("pages/table.py")
    elif move.value in list(BOARDS):
        lesson = next(iter(game_named(move.value).presets))
        query = {"learn": {"preset": lesson}, "daily": {"daily": "today"}}.get(move.kind, {})
        st.switch_page(f"pages/{move.value}.py", query_params=query)

surface("home", render("home/home.html", boards=BOARDS))
