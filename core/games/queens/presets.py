"""The puzzles on offer. A dealt puzzle's difficulty follows its size and the reasoning that it needs."""

from collections.abc import Callable
from functools import partial

from core.contract.game import Preset
from core.games.queens.generator import puzzle, puzzle_with_conflict
from core.games.queens.instance import Queens
from core.games.queens.logic import Reasoning
from core.i18n import N_


def _dealt(title: str, difficulty: int, deal: Callable[[int], Queens]) -> Preset[Queens]:
    return Preset(title, difficulty, partial(deal, 0), deal)


PRESETS = {
    "lesson": Preset(N_("First lesson, 4 × 4"), 1, lambda: Queens(size=4, fixed=((0, 1),))),
    "gentle": _dealt(N_("Gentle, 6 × 6"), 1, partial(puzzle, 6, 0, Reasoning.COLUMNS)),
    "easy": _dealt(N_("Easy, 8 × 8"), 2, partial(puzzle, 8, 1, Reasoning.ROWS)),
    "medium": _dealt(N_("Medium, 10 × 10"), 3, partial(puzzle, 10, 2, Reasoning.FORWARD_CHECKS)),
    "hard": _dealt(N_("Hard, 12 × 12"), 4, partial(puzzle, 12, 3, Reasoning.TRIALS)),
    "large": _dealt(N_("Large, 16 × 16"), 4, partial(puzzle, 16, 5, Reasoning.FORWARD_CHECKS)),
    "giant": _dealt(N_("Giant, 24 × 24"), 5, partial(puzzle, 24, 10, Reasoning.TRIALS)),
    "no-peace": _dealt(
        N_("No perfect answer, 8 × 8"), 3, partial(puzzle_with_conflict, 8, 2, Reasoning.ROWS)
    ),
    "empty-8": Preset(N_("Empty board, 8 × 8"), 3, lambda: Queens(size=8)),
    "empty-12": Preset(N_("Empty board, 12 × 12"), 4, lambda: Queens(size=12)),
    "empty-24": Preset(N_("Empty board, 24 × 24"), 5, lambda: Queens(size=24)),
}
