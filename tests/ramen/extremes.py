"""Instances at the edges of the limits."""

from core.games.ramen.instance import MAX_SHOPS, MAX_SIDE, MAX_VALUE, Ramen, Shop
from core.games.ramen.presets import large_hall, random_hall

KIOSK = Shop(width=1, height=1, door=(0, 1))
LAST = MAX_SIDE - 1


def _lot(shops, width=MAX_SIDE, height=MAX_SIDE, blocked=()):
    return Ramen(width=width, height=height, rotations=4, blocked=blocked, shops=shops)


def _maze():
    """One corridor that winds up and down the whole lot from a single gate."""
    walls = {
        (x, y) for x in range(MAX_SIDE) for y in range(MAX_SIDE) if x % 2 == 0 or x == LAST or y in (0, LAST)
    }
    return sorted(walls - {(0, 1)} - {(x, 1 if x % 4 == 0 else LAST - 1) for x in range(2, LAST - 1, 2)})


EXTREMES = {
    "no shops": _lot([]),
    "one cell": _lot([KIOSK], 1, 1),
    "one row": _lot([KIOSK] * MAX_SHOPS, height=1),
    "one column": _lot([KIOSK] * MAX_SHOPS, width=1),
    "all blocked": _lot([KIOSK], 2, 1, [(0, 0), (1, 0)]),
    "too large": _lot([Shop(width=MAX_SIDE, height=MAX_SIDE, door=(MAX_SIDE, LAST)), KIOSK], 5, 5),
    "full width": _lot([Shop(width=MAX_SIDE, height=31, door=(LAST, 31), value=MAX_VALUE)] * MAX_SHOPS),
    "door past the edge": _lot([Shop(width=MAX_SIDE, height=2, door=(MAX_SIDE, 0)), KIOSK]),
    "needles": _lot(
        [Shop(width=1, height=30 + n % 34, door=(0, -1), value=1 + n**3) for n in range(MAX_SHOPS)]
    ),
    "maze": _lot([KIOSK] * 3, blocked=_maze()),
    "crowd": random_hall(1, large_hall(MAX_SHOPS)),
}
