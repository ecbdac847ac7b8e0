"""What a tab holds beside the saved attempt. Losing it loses no work."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from core.play.moves import EDITS, Move


@dataclass
class Desk:
    subject: str  # what is being played; another subject gets a clear desk
    view: dict[str, Any] = field(default_factory=dict)
    refusal: str | None = None
    question: Any = None  # a hint or the like, asked or answered
    screen: Any = None  # shown instead of the board

    def look(self, moves: Sequence[Move]) -> None:
        """Follow the moves that only change what the board shows. Playing closes what was open."""
        for move in moves:
            self.refusal = None
            if move.kind == "view" and isinstance(move.value, dict):
                self.view = move.value
            elif move.kind in EDITS:
                self.view = {}


def desk_for(subject: str) -> Desk:
    desk = st.session_state.get("desk")
    if desk is None or desk.subject != subject:
        desk = st.session_state["desk"] = Desk(subject)
    return desk
