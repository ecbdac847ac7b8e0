"""The lab's page: which attempt it works on, the heading, and the way back."""

import streamlit as st

from core.games import NAMES, game_named
from core.i18n import _
from core.play import attempts
from core.play.moves import Move, has_secrets
from core.puzzles.puzzle import preset_puzzle
from core.store.records import Attempt
from pages.boards import BOARDS
from pages.lab.bench import bench_for
from pages.lab.racing import show_race
from pages.lab.watching import show_method
from pages.parts import visitor
from pages.play.opening import open_attempt
from pages.web.guard import fragment, notice
from pages.web.surface import received, surface
from pages.web.templates import render


def lab_page() -> None:
    attempt = attempts.find(visitor.device(), st.query_params.get("attempt", "")) or _latest()
    # These are surfaces because a playback's polling can swallow the click of a Streamlit button.
    for move in received("lab-actions") + received("lab-tabs"):
        attempt = _obey(move, attempt)
    if st.query_params.to_dict() != {"attempt": attempt.id}:
        st.query_params.from_dict({"attempt": attempt.id})
    racing = st.session_state.get("racing", False)
    _heading(attempt)
    surface("lab-tabs", render("lab/tabs.html", boards=BOARDS, game=attempt.game, racing=racing))
    with st.container(key=f"bench-{racing}"):
        if has_secrets(attempt):
            notice(
                _(
                    "Cards that are still face down are left out here, so these scores are not the real game's."
                ),
                "info",
            )
        (fragment(show_race) if racing else show_method)(bench_for(attempt))


def _obey(move: Move, attempt: Attempt) -> Attempt:
    """The attempt to work on after this move."""
    if move.kind == "back":
        open_attempt(attempt)
    elif move.kind == "game" and move.value in NAMES and move.value != attempt.game:
        return _latest(game=move.value)
    elif move.kind == "preset" and move.value in list(game_named(attempt.game).presets):
        return attempts.resume(visitor.device(), preset_puzzle(attempt.game, move.value))
    elif move.kind == "mode":
        st.session_state["racing"] = move.value == "race"
    return attempt


def _heading(attempt: Attempt) -> None:
    with st.container(key="heading", horizontal=True, vertical_alignment="center"):
        st.title(_("Solver lab"), anchor=False, width="content")
        st.text(attempt.puzzle.title(with_seed=not has_secrets(attempt)), width="stretch")
        with st.container(width=300):
            surface(
                "lab-actions",
                render("lab/actions.html", attempt=attempt, presets=game_named(attempt.game).presets),
            )


def _latest(**matching: str) -> Attempt:
    recent = attempts.recent(visitor.device(), 1, **matching)
    return (
        recent[0]
        if recent
        else attempts.start(visitor.device(), preset_puzzle(matching.get("game", NAMES[0])))
    )
