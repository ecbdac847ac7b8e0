"""A game's page: which attempt is open, the heading, and the frame."""

from functools import partial

import streamlit as st

from core.i18n import _
from core.play import attempts
from core.play.moves import has_secrets
from core.puzzles import links
from core.puzzles.puzzle import Puzzle, daily_puzzle, preset_puzzle
from core.store.records import Attempt
from pages.parts import visitor
from pages.parts.boards import BOARDS
from pages.parts.boards.editing import forget_edits
from pages.parts.play import dialogs
from pages.parts.play.solo import play_alone
from pages.parts.web.guard import dialog, fragment, guarded


def game_page(game: str) -> None:
    board = BOARDS[game]
    heading, faults = (
        st.container(key="heading", horizontal=True, vertical_alignment="center"),
        st.container(),
    )
    attempt = None
    with faults, guarded():
        attempt = _asked_for(game)
    attempt = attempt or _latest(game)
    if st.query_params.to_dict() != {"attempt": attempt.id}:
        st.query_params.from_dict({"attempt": attempt.id})
    with heading:
        st.title(_(board.title), anchor=False, width="content")
        st.text(attempt.puzzle.title(with_seed=not has_secrets(attempt)), width="stretch")
        with st.container(horizontal=True, gap="xsmall", width="content", wrap=False):
            opened = [
                (label, show)
                for label, icon, show in (
                    (_("Puzzles"), "extension", dialogs.choose),
                    (_("Rules"), "help", dialogs.rules),
                    (_("Edit"), "edit", dialogs.edit),
                    (_("Share"), "ios_share", dialogs.share),
                )
                if st.button(label, icon=f":material/{icon}:", size="small")
            ]
    fragment(play_alone)(attempt.id)
    board.extras()
    for label, show in opened[:1]:
        forget_edits()
        # A stray tap or Escape must not throw edits away.
        editing = show is dialogs.edit and not has_secrets(attempt)
        dialog(label, partial(show, attempt), "large" if editing else "medium", dismissible=not editing)


def _asked_for(game: str) -> Attempt | None:
    """The attempt that the address names: one of this device's, a shared puzzle, a preset or today's."""
    query, device = st.query_params, visitor.device()
    if "p" in query:
        instance, plan = links.unpack(query["p"])
        if instance.game != game:
            st.switch_page(f"pages/{instance.game}.py", query_params={"p": query["p"]})
        BOARDS[game].check(instance)
        return attempts.resume(device, Puzzle(instance), plan)
    if "preset" in query:
        return attempts.resume(device, preset_puzzle(game, query["preset"]))
    if "daily" in query:
        return attempts.resume(device, daily_puzzle(game, visitor.today()))
    found = attempts.find(device, query["attempt"]) if "attempt" in query else None
    return found if found and found.game == game else None


def _latest(game: str) -> Attempt:
    recent = attempts.recent(visitor.device(), 1, game=game)
    return recent[0] if recent else attempts.start(visitor.device(), preset_puzzle(game))
