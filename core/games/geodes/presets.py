"""The preset puzzles, and how a seed deals new ones like them."""

from functools import partial
from random import Random

from core.contract.game import Preset
from core.games.geodes.instance import Blueprint, Geodes
from core.i18n import N_


def _deal(cheapest: Blueprint, costliest: Blueprint, minutes: int, seed: int) -> Geodes:
    random = Random(seed)
    costs = (random.randint(least, most) for least, most in zip(cheapest, costliest, strict=True))
    return Geodes.of(Blueprint(*costs), minutes)


def _preset(
    title: str, difficulty: int, minutes: int, *, own: Blueprint, cheapest: Blueprint, costliest: Blueprint
) -> Preset[Geodes]:
    """Higher costs never raise the best score, so every deal yields at least as much as `costliest`."""
    return Preset(
        title, difficulty, partial(Geodes.of, own, minutes), partial(_deal, cheapest, costliest, minutes)
    )


PRESETS = {
    "lesson": Preset(N_("First geodes"), 1, partial(Geodes.of, Blueprint(2, 1, 1, 2, 1, 2), 10)),
    "short": _preset(
        N_("Short shift"),
        2,
        16,
        own=Blueprint(2, 2, 2, 4, 2, 4),
        cheapest=Blueprint(1, 1, 1, 3, 1, 3),
        costliest=Blueprint(3, 2, 3, 5, 3, 4),
    ),
    "classic": _preset(
        N_("Classic blueprint"),
        3,
        24,
        own=Blueprint(4, 2, 3, 14, 2, 7),
        cheapest=Blueprint(2, 2, 2, 5, 2, 6),
        costliest=Blueprint(4, 3, 4, 12, 4, 10),
    ),
    "long": _preset(
        N_("Long shift"),
        4,
        32,
        own=Blueprint(2, 3, 3, 8, 3, 12),
        cheapest=Blueprint(2, 2, 2, 7, 2, 8),
        costliest=Blueprint(4, 4, 4, 18, 4, 16),
    ),
    "deep": _preset(
        N_("Deep mine"),
        5,
        40,
        own=Blueprint(5, 4, 6, 21, 7, 18),
        cheapest=Blueprint(3, 3, 4, 14, 4, 12),
        costliest=Blueprint(6, 6, 8, 24, 8, 20),
    ),
}
