"""Going to a puzzle. The attempt that was open stays in My games."""

from typing import Any, NoReturn

import streamlit as st

from core.games import game_named
from core.play import attempts
from core.puzzles.puzzle import Puzzle, daily_puzzle, preset_puzzle
from core.store.records import Attempt
from pages.parts import visitor


def open_puzzle(puzzle: Puzzle) -> NoReturn:
    open_attempt(attempts.start(visitor.device(), puzzle))


def open_lesson(game: str) -> NoReturn:
    """Where it was left, unless it is over."""
    attempt = attempts.resume(visitor.device(), preset_puzzle(game, next(iter(game_named(game).presets))))
    if attempt.finished or attempt.saw_best:
        open_puzzle(attempt.puzzle)
    open_attempt(attempt)


def open_daily(game: str, options: dict[str, Any]) -> NoReturn:
    open_attempt(attempts.resume(visitor.device(), daily_puzzle(game, visitor.today()).varied(options)))


def open_attempt(attempt: Attempt) -> NoReturn:
    st.switch_page(f"pages/{attempt.game}.py", query_params={"attempt": attempt.id})
