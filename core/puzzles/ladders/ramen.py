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
        N_("Turning a shop changes its shape and moves its door, so it can fit a different gap."),
        24,
        _lot(6, 5, _shop(6, 2, (0, 2)), _shop(3, 2, (1, 2)), _shop(3, 2, (2, 2)), rotations=2),
    ),
    Level(
        N_("The old pillar"),
        N_("The yard has a roof now, and one thick pillar holds it up. It is not going to move."),
        N_("A pillar leaves few places for a large shop: Shoyu has only 3. Try each of them first."),
        22,
        _lot(
            6,
            5,
            _shop(4, 3, (4, 2)),
            _shop(3, 2, (2, 2)),
            _shop(2, 2, (-1, 0)),
            rotations=2,
            blocked=[(2, 3)],
        ),
    ),
    Level(
        N_("The big chef"),
        N_("A famous chef wants a huge Shoyu shop. Two young cooks wait shyly behind him."),
        N_("Not every shop has to fit. Two smaller shops can beat the largest one."),
        17,
        _lot(5, 4, _shop(4, 3, (0, 3)), _shop(3, 3, (0, 3)), _shop(4, 2, (3, 2)), rotations=2),
    ),
    Level(
        N_("Small but famous"),
        N_("A food writer came by. Now each shop has its own value, and size is not everything."),
        N_("Count value, not floor. The best layout here leaves more than half of the lot empty."),
        70,
        _lot(
            6,
            4,
            _shop(4, 3, (1, 3), 30),
            _shop(2, 3, (0, 3), 20),
            _shop(3, 2, (1, 2), 45),
            _shop(2, 2, (1, 2), 25),
        ),
    ),
    Level(
        N_("No way in"),
        N_("Last night a customer could smell the noodles, but found no way to reach them."),
        N_("A free cell at the door is not enough. Keep a path from it to the street as you build."),
        22,
        _lot(
            6,
            5,
            _shop(2, 3, (1, 3)),
            _shop(3, 2, (0, 2)),
            _shop(3, 2, (1, 2)),
            _shop(2, 2, (1, 2)),
            rotations=2,
        ),
    ),
    Level(
        N_("Turn around"),
        N_("The carpenter has a new trick: a shop can now face any of the four ways."),
        N_("A half turn keeps a shop's shape, but moves its door to the other side."),
        21,
        _lot(5, 5, _shop(3, 3, (0, 3)), _shop(4, 2, (0, 2)), _shop(2, 2, (1, 2)), rotations=4),
    ),
    Level(
        N_("A street view"),
        N_("The Shoyu cook is tired of dark corners. She wants to see the people walk by."),
        N_("A door on the lot's edge needs no path. That can be worth more than a tidy corner."),
        29,
        _lot(
            7,
            5,
            _shop(3, 3, (-1, 1)),
            _shop(4, 2, (4, 1)),
            _shop(3, 2, (0, 2)),
            _shop(3, 2, (1, 2)),
            rotations=2,
        ),
    ),
    Level(
        N_("One doormat"),
        N_("Three sisters open three shops on a tiny lot. They own just one doormat."),
        N_("Doors may share a cell. Here, all three open onto the same one."),
        16,
        _lot(5, 4, _shop(3, 2, (1, 2)), _shop(3, 2, (2, 2)), _shop(2, 2, (1, 2)), rotations=4),
    ),
    Level(
        N_("Grandpa's ramen hall"),
        N_("Five shops, one pillar, and hungry people all around. Grandpa is ready to cut the ribbon."),
        N_("The street runs all round the lot. Separate short paths can beat one long path."),
        33,
        _lot(
            7,
            6,
            _shop(3, 3, (2, 3)),
            _shop(2, 4, (0, -1)),
            _shop(2, 3, (0, -1)),
            _shop(2, 3, (0, 3)),
            _shop(2, 2, (0, 2)),
            rotations=2,
            blocked=[(4, 2)],
        ),
    ),
)
