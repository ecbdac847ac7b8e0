"""From two shops in a yard to a whole ramen hall."""

from typing import Any

from core.i18n import N_
from core.i18n.names import SHOPS
from core.puzzles.ladders.level import Level

Json = dict[str, Any]


def _shop(width: int, height: int, door: tuple[int, int], value: int | None = None) -> Json:
    return {"width": width, "height": height, "door": door, "value": value}


def _lot(width: int, height: int, *shops: Json, rotations: int = 1, **extras: Any) -> Json:
    named = [shop | {"name": name} for shop, name in zip(shops, SHOPS, strict=False)]
    return {
        "game": "ramen",
        "width": width,
        "height": height,
        "rotations": rotations,
        "shops": named,
    } | extras


LEVELS = (
    Level(
        N_("Grandpa's yard"),
        N_("Two cooks want to open in Grandpa's yard. Drag a shop onto the lot, then fit the other."),
        N_("Start from one side. A shop in the middle leaves gaps that are too small to use."),
        10,
        _lot(5, 3, _shop(3, 2, (1, 2)), _shop(2, 2, (0, 2))),
    ),
    Level(
        N_("Mind the door"),
        N_("The soup smells good, and the first customers are here. Can they get in?"),
        N_("A door needs a free cell inside the lot. Miso's door faces down, so Miso takes the top."),
        16,
        _lot(5, 4, _shop(3, 2, (3, 1)), _shop(5, 2, (0, 2))),
    ),
    Level(
        N_("Good neighbours"),
        N_("Four cooks each want a path of their own. Grandpa says that they should talk."),
        N_("Shops that face each other share one path, which leaves more room to build."),
        20,
        _lot(5, 5, _shop(3, 2, (1, -1)), _shop(2, 2, (0, -1)), _shop(3, 2, (1, 2)), _shop(2, 2, (1, 2))),
    ),
    Level(
        N_("A new angle"),
        N_("The carpenter has good news: from today, she can turn a shop on its side."),
        N_("Turning a shop changes its shape and moves its door. Here, two shops must turn."),
        24,
        _lot(6, 5, _shop(6, 2, (0, 2)), _shop(3, 2, (1, 2)), _shop(3, 2, (2, 2)), rotations=2),
    ),
)
