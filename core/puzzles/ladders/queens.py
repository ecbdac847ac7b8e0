"""Seating proud queens, from a tea party to a royal wedding."""

from collections.abc import Sequence
from typing import Any

from core.i18n import N_
from core.puzzles.ladders.level import Level

Cells = Sequence[tuple[int, int]]


def _board(size: int, fixed: Cells = (), blocked: Cells = ()) -> dict[str, Any]:
    return {"game": "queens", "size": size, "fixed": fixed, "blocked": blocked}


LEVELS = (
    Level(
        N_("Tea for five"),
        N_("Five proud queens come to tea. Tap a seat in each empty column, where no queen attacks."),
        N_("A free row is not enough: queens also attack along the diagonals."),
        0,
        _board(5, fixed=[(0, 0), (2, 4)]),
    ),
    Level(
        N_("The corner seat"),
        N_("Four queens stay for cards, and each of them would love a corner seat."),
        N_("A safe seat can still be wrong. On this board, a queen in a corner always leads to a conflict."),
        0,
        _board(4),
    ),
    Level(
        N_("Wet paint"),
        N_("Some seats have just been painted. One queen has hardly any choice left."),
        N_("Start with a column that has only one safe cell. Each queen then shows you the next."),
        0,
        _board(6, fixed=[(1, 3)], blocked=[(0, 0), (0, 5), (3, 2), (5, 5)]),
    ),
    Level(
        N_("The garden party"),
        N_("Seven queens, and seven rows of seats among the roses. No row should stay empty."),
        N_("Every row needs a queen too. When no column is forced, look for a row with one safe cell."),
        0,
        _board(7, fixed=[(1, 3)], blocked=[(0, 6), (2, 5), (3, 2), (3, 4), (3, 6)]),
    ),
)
