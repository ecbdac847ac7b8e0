"""Going to a puzzle. The attempt that was open stays in My games."""

from typing import NoReturn

import streamlit as st

from core import attempts
from core.puzzles import Puzzle
from core.store.records import Attempt
from pages.parts import visitor


def open_puzzle(puzzle: Puzzle) -> NoReturn:
    open_attempt(attempts.start(visitor.device(), puzzle))


def open_attempt(attempt: Attempt) -> NoReturn:
    st.switch_page(f"pages/{attempt.game}.py", query_params={"attempt": attempt.id})
