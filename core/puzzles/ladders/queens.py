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
        _board(6, fixed=[(4, 3)], blocked=[(1, 4), (2, 2), (2, 4)]),
    ),
    Level(
        N_("The garden party"),
        N_("Seven queens, and seven rows of seats among the roses. No row should stay empty."),
        N_("Every row needs a queen too. When the columns do not help, look for a row with one safe cell."),
        0,
        _board(7, fixed=[(3, 4), (6, 3)], blocked=[(0, 2), (4, 2)]),
    ),
    Level(
        N_("A kind neighbour"),
        N_("At the theatre, one queen may pick from two seats. Will the next still have one?"),
        N_("Look ahead. If a queen would attack every safe cell of another column, her cell is wrong."),
        0,
        _board(7, fixed=[(0, 3), (1, 1)], blocked=[(3, 2), (6, 2)]),
    ),
    Level(
        N_("The royal wedding"),
        N_("Eight queens at one wedding: some quarrel is certain. Keep it as small as you can."),
        N_("When a conflict is certain, choose it yourself. Here, a column's only safe cell leads to more."),
        -1,
        _board(8, fixed=[(4, 5), (5, 0)], blocked=[(2, 1), (2, 2), (2, 4), (3, 1)]),
    ),
)
