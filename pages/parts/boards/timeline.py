"""Two plans of a game of turns, aligned, with the turns that differ marked."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from core.i18n import _
from pages.parts.figures import NAMES
from pages.parts.web.surface import surface
from pages.parts.web.templates import render


class Cell(NamedTuple):
    icon: str
    caption: str
    description: str  # cells differ when this does
    idle: bool = False


def show_timeline(rows: Mapping[str, Sequence[Cell]]) -> None:
    """Every row has a cell for every turn."""
    turns = [
        (len({cell.description for cell in cells}) > 1, cells) for cells in zip(*rows.values(), strict=True)
    ]
    names = {who: _(NAMES[who]) for who in rows}
    surface("timeline", render("boards/timeline.html", turns=turns, names=names))
