import streamlit as st

from pages.parts.boards import BOARDS
from pages.parts.play.opening import open_daily, open_lesson
from pages.parts.web.surface import received, surface
from pages.parts.web.templates import render

for move in received("home"):
    if move.kind == "join" and isinstance(move.value, dict):
        st.switch_page("pages/classroom.py", query_params={"room": str(move.value.get("code", ""))})
    elif move.kind == "table":
        st.switch_page("pages/table.py")
    elif move.value in list(BOARDS):
        if move.kind == "learn":
            open_lesson(move.value)
        if move.kind == "daily":
            open_daily(move.value, {})
        st.switch_page(f"pages/{move.value}.py")

surface("home", render("home/home.html", boards=BOARDS))
