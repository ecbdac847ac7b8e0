"""What the buttons above a board open: puzzles, rules, the editor, and sharing."""

import secrets

import streamlit as st

from core.contract.errors import InvalidInput
from core.contract.schema import Instance
from core.games import game_named, instance_from
from core.i18n import _
from core.play import attempts
from core.play.moves import has_secrets, rewrite
from core.puzzles import links
from core.puzzles.files import read_instance, read_plan, to_text
from core.puzzles.puzzle import MAX_SEED, Puzzle, preset_puzzle
from core.store.records import Attempt
from pages.parts import visitor
from pages.parts.boards import BOARDS
from pages.parts.play.opening import open_attempt, open_daily, open_lesson, open_puzzle
from pages.parts.web.guard import guarded, notice
from pages.parts.web.surface import received, surface
from pages.parts.web.templates import render
from pages.parts.web.widgets import copyable


def choose(attempt: Attempt) -> None:
    name, game = attempt.game, game_named(attempt.game)
    presets = sorted(game.presets.items(), key=lambda preset: preset[0] != game.default_preset)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        hint = _("The same seed deals the same puzzle.")
        seed = st.number_input(_("Seed"), 0, MAX_SEED, None, placeholder=_("None"), help=hint, width=150)
        options = BOARDS[name].options()
    for move in received("presets"):
        preset = game.presets.get(str(move.value))
        if preset is None:
            open_daily(name, options)
        if move.kind == "deal" and seed is None:
            puzzle = preset_puzzle(name, move.value, secrets.randbelow(10**6))
        else:
            puzzle = preset_puzzle(name, move.value, seed if preset.deal else None)
        open_puzzle(puzzle.varied(options))
    surface("presets", render("play/presets.html", presets=presets, lesson=next(iter(game.presets))))


def rules(attempt: Attempt) -> None:
    show_rules(attempt.game)
    if st.button(_("Learn with a guided puzzle"), icon=":material/school:", type="primary"):
        open_lesson(attempt.game)


def show_rules(game: str) -> None:
    surface("rules", render("play/rules.html", board=BOARDS[game]))


def edit(attempt: Attempt) -> None:
    attempt = _saved(attempt)
    if has_secrets(attempt):
        notice(_("Editing waits until the cards are turned over."), "info")
        return
    name = st.text_input(_("Name"), attempt.instance.name or "", max_chars=80)
    data = BOARDS[attempt.game].editor(attempt.instance) | {
        "game": attempt.game,
        "name": name.strip() or None,
    }
    refusal = None
    for move in received("editor-dock"):
        if move.kind == "discard":
            st.rerun()
        try:
            _open_own(instance_from(data))
        except InvalidInput as fault:
            refusal = str(fault)
    surface("editor-dock", render("play/editor_dock.html", refusal=refusal))


def share(attempt: Attempt) -> None:
    attempt = _saved(attempt)
    if has_secrets(attempt):
        notice(_("Links and downloads wait until the cards are turned over."), "info")
    else:
        _offer_link(attempt)
        _offer_downloads(attempt)
    _take_uploads(attempt)


def _offer_link(attempt: Attempt) -> None:
    with_plan = st.toggle(_("With my plan to beat"), disabled=not attempt.legal_plan)
    with guarded():
        token = links.pack(attempt.instance, attempt.legal_plan if with_plan else None)
        copyable("share-link", visitor.link_to(attempt.game, p=token))


def _offer_downloads(attempt: Attempt) -> None:
    with st.container(horizontal=True):
        for label, kind, data in (
            (_("Download the puzzle"), "puzzle", attempt.instance.to_json()),
            (_("Download my plan"), "plan", attempt.legal_plan),
        ):
            name = f"{attempt.game}-{kind}.json"
            st.download_button(
                label, to_text(data), name, "application/json", on_click="ignore", icon=":material/download:"
            )
    if attempt.last_legal is not None:
        st.caption(_("Your layout breaks a rule just now, so the last legal one is used."))


def _take_uploads(attempt: Attempt) -> None:
    if file := st.file_uploader(_("Open a puzzle file"), key=f"puzzle-file-{attempt.id}"):
        with guarded(file.name):
            _open_own(read_instance(file.getvalue(), attempt.game))
    if file := st.file_uploader(
        _("Open a plan for this puzzle"), key=f"plan-file-{attempt.id}", disabled=has_secrets(attempt)
    ):
        with guarded(file.name):
            plan = read_plan(attempt.instance, file.getvalue())
            game_named(attempt.game).referee(attempt.instance, plan)
            with attempts.changing(visitor.device(), attempt.id) as changed:
                changed.assisted = True  # any solver may have written the file
                rewrite(changed, plan)
            st.session_state.pop("desk", None)
            open_attempt(attempt)


def _open_own(instance: Instance) -> None:
    BOARDS[instance.game].check(instance)
    open_puzzle(Puzzle(instance))


def _saved(attempt: Attempt) -> Attempt:
    """Moves rerun only the board, so the page's copy of the attempt may be behind."""
    return attempts.find(visitor.device(), attempt.id) or attempt
