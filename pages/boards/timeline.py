"""Two plans of a game of turns, aligned, with the turns that differ marked."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from core.i18n import _
from pages.web.charts import NAMES
from pages.web.templates import render


class Cell(NamedTuple):
    icon: str
    caption: str
    description: str  # cells differ when this does
    idle: bool = False


def timeline(rows: Mapping[str, Sequence[Cell]]) -> Markup:
    """Every row has a cell for every turn."""
    turns = [
        (len({cell.description for cell in cells}) > 1, cells) for cells in zip(*rows.values(), strict=True)
    ]
    names = {who: _(NAMES[who]) for who in rows}
    return render("boards/timeline.html", turns=turns, names=names)
