"""The host's form for the next round."""

import time
from collections.abc import Callable
from datetime import datetime, timedelta

import streamlit as st
from streamlit.typing import UploadedFile

from core.classroom import debrief, rounds
from core.classroom.rooms import Hosting
from core.classroom.tables import Terms
from core.contract.errors import InvalidInput
from core.games import game_named
from core.games.management.bots import BOTS
from core.games.management.table_edition import MAX_SEATS, MIN_SEATS
from core.i18n import _
from core.puzzles.files import read_instance
from core.puzzles.puzzle import MAX_SEED, Puzzle, preset_puzzle, secret_puzzle
from pages.parts import visitor
from pages.parts.boards import BOARDS
from pages.parts.web.widgets import choice

TABLES = "tables"


def show(hosting: Hosting) -> None:
    games = {name: _(board.title) for name, board in BOARDS.items()} | {TABLES: _("Table")}
    game = choice(_("Game"), games)
    if game == TABLES:
        terms = table_terms(for_class=True)
        if st.button(_("Start the round"), type="primary"):
            rounds.start_at_tables(hosting, terms)
            st.rerun()
        return
    deal = _puzzle_form(game)
    ends = _timing_form()
    if st.button(_("Start the round"), type="primary"):
        puzzle = deal()
        BOARDS[game].check(puzzle.instance)
        debrief.prepare_optimum(rounds.start(hosting, puzzle, ends))
        st.rerun()


def table_terms(for_class: bool) -> Terms:
    with st.container(horizontal=True):
        turns = st.number_input(_("Turns"), 3, 100, 20, width=150)
        seats = (
            st.number_input(_("Seats at a table"), MIN_SEATS, MAX_SEATS, MAX_SEATS, width=150)
            if for_class
            else MAX_SEATS
        )
        seconds = st.number_input(_("Seconds a turn"), 5, 3600, 40, 5, width=150) if for_class else None
        strength = choice(_("Bots"), {name: _(bot.title) for name, bot in BOTS.items()})
    return Terms(turns, strength, seats, seconds)


def _puzzle_form(game: str) -> Callable[[], Puzzle]:
    sources = {"secret": _("Fresh secret deal"), "known": _("Preset or seed"), "file": _("File")}
    source = choice(_("Puzzle"), sources)
    if source != "secret":
        st.caption(
            _("Players could solve a known puzzle on the solo page. `parlour solo off` prevents that.")
        )
    if source == "file":
        file = st.file_uploader(_("Open a puzzle file"))
        return lambda: _uploaded(file, game)
    presets = {
        name: preset for name, preset in game_named(game).presets.items() if preset.deal or source == "known"
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = list(presets).index(game_named(game).default_preset)
        name = st.selectbox(_("Preset"), presets, first, lambda name: _(presets[name].title), width=300)
        seed = (
            st.number_input(_("Seed"), 0, MAX_SEED, None, width=170)
            if source == "known" and presets[name].deal
            else None
        )
        options = BOARDS[game].options()
    if options.get("face_down"):
        st.caption(_("This locks the room, so that nobody can read the cards under a second nickname."))
    return lambda: (
        secret_puzzle(game, name) if source == "secret" else preset_puzzle(game, name, seed)
    ).varied(options)


def _uploaded(file: UploadedFile | None, game: str) -> Puzzle:
    if file is None:
        raise InvalidInput(_("Choose a file first."))
    return Puzzle(read_instance(file.getvalue(), game))


def _timing_form() -> float | None:
    with st.container(horizontal=True):
        timing = choice(_("Ends"), {"timer": _("Timer"), "open": _("When I say"), "homework": _("Homework")})
        if timing == "timer":
            return time.time() + 60 * st.number_input(_("Minutes"), 1, 600, 10, width=150)
        if timing == "homework":
            next_week = datetime.combine(visitor.today() + timedelta(days=7), datetime.max.time()).replace(
                second=0, microsecond=0
            )
            due = st.datetime_input(_("Deadline"), next_week, width=220)
            return due.replace(tzinfo=visitor.zone()).timestamp()
    return None
