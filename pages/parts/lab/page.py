"""The lab's page: which attempt it works on, the heading, and the way back."""

from typing import NoReturn

import streamlit as st

from core import attempts
from core.games import NAMES, game_named
from core.i18n import _
from core.moves import has_secrets
from core.puzzles import preset_puzzle
from core.store.records import Attempt
from pages.parts import visitor
from pages.parts.boards import BOARDS
from pages.parts.lab.bench import bench_for
from pages.parts.lab.racing import show_race
from pages.parts.lab.watching import show_method
from pages.parts.play.opening import open_attempt
from pages.parts.web.guard import fragment, notice
from pages.parts.web.surface import received, surface
from pages.parts.web.templates import render


def lab_page() -> None:
    device = visitor.device()
    attempt = attempts.find(device, st.query_params.get("attempt", "")) or _latest()
    if st.query_params.to_dict() != {"attempt": attempt.id}:
        st.query_params.from_dict({"attempt": attempt.id})
    _heading(attempt)
    for move in received("lab-tabs"):
        if move.kind == "game" and move.value in NAMES:
            _open(_latest(game=move.value))
        st.session_state["racing"] = move.value == "race"
    racing = st.session_state.get("racing", False)
    surface("lab-tabs", render("lab/tabs.html", boards=BOARDS, game=attempt.game, racing=racing))
    if has_secrets(attempt):
        text = _("Cards that are still face down are left out here, so these scores are not the real game's.")
        notice(text, "info")
    with st.container(key=f"bench-{racing}"):
        (fragment(show_race) if racing else show_method)(bench_for(attempt))


def _heading(attempt: Attempt) -> None:
    presets = game_named(attempt.game).presets
    with st.container(key="heading", horizontal=True, vertical_alignment="center"):
        st.title(_("Solver lab"), anchor=False, width="content")
        st.text(attempt.puzzle.title(with_seed=not has_secrets(attempt)), width="stretch")
        with st.container(horizontal=True, gap="xsmall", width="content", wrap=False):
            if st.button(_("Back to my game"), icon=":material/arrow_back:", size="small"):
                open_attempt(attempt)
            preset = st.menu_button(
                _("Puzzles"),
                presets,
                format_func=lambda name: _(presets[name].title),
                icon=":material/extension:",
                size="small",
            )
    if preset:
        _open(attempts.resume(visitor.device(), preset_puzzle(attempt.game, preset)))


def _latest(**matching: str) -> Attempt:
    recent = attempts.recent(visitor.device(), 1, **matching)
    return (
        recent[0]
        if recent
        else attempts.start(visitor.device(), preset_puzzle(matching.get("game", NAMES[0])))
    )


def _open(attempt: Attempt) -> NoReturn:
    st.query_params.from_dict({"attempt": attempt.id})
    st.rerun()
