"""What the game tells a player about steps and layouts."""

import pytest

from core.games.ramen.changes import changes
from core.games.ramen.game import GAME
from core.games.ramen.instance import Ramen, Shop

SMALL = Shop(name="Shoyu", width=2, height=2, door=(0, 2))
TWIN = Shop(name="Miso", width=2, height=2, door=(0, 2))
WIDE = Shop(name="Shio", width=5, height=3, door=(0, 3))


def lot(width, height, *shops):
    return Ramen(width=width, height=height, rotations=2, shops=shops)


def plan(*spots):
    return [{"shop": shop, "x": x, "y": y, "turn": 0} for shop, x, y in spots]


def test_cells_are_counted_from_one_and_every_shop_has_a_name():
    instance = lot(6, 6, SMALL, Shop(width=1, height=1, door=(0, 1)))
    assert GAME.describe(instance, *plan((0, 0, 2))) == "Shoyu at column 1, row 3"
    assert (
        GAME.describe(instance, {"shop": 1, "x": 1, "y": 0, "turn": 1})
        == "Shop 2 at column 2, row 1, turned right"
    )


@pytest.mark.parametrize(
    ("instance", "yours", "better", "reason"),
    [
        (lot(5, 6, SMALL, WIDE), (0, 2, 2), (1, 0, 0), "With Shoyu there, Shio no longer fits anywhere."),
        (lot(8, 8, SMALL, TWIN), (0, 1, 1), (0, 0, 0), "no other shop can stand on 7 of the free cells."),
        (lot(9, 9, SMALL, TWIN), (0, 4, 2), (0, 0, 0), "The door of Shoyu needs a path of at least 5 cells"),
    ],
)
def test_explanations(instance, yours, better, reason):
    step, best = plan(yours, better)
    explanation = GAME.explain(instance, [], step, best)
    assert reason in explanation
    assert explanation.endswith(f"Better: {GAME.describe(instance, best)}.")


def test_no_reason_is_made_up_when_nothing_tells_two_steps_apart():
    step, best = plan((0, 2, 0), (0, 7, 0))
    assert GAME.explain(lot(9, 9, SMALL, TWIN), [], step, best) == "Better: Shoyu at column 8, row 1."


@pytest.mark.parametrize(
    ("old", "new", "added", "dropped", "moved"),
    [
        ([(0, 0, 0), (1, 3, 0)], [(0, 3, 0), (1, 0, 0)], [], [], []),
        ([(0, 0, 0)], [(1, 0, 0)], [], [], []),
        ([(0, 0, 0)], [(1, 0, 0), (0, 3, 0)], [0], [], []),
        ([(0, 0, 0)], [(1, 3, 0)], [], [], [1]),
        ([(0, 0, 0), (1, 3, 0)], [(1, 5, 0), (2, 0, 4)], [2], [0], [1]),
    ],
)
def test_changes_treat_twins_as_one_kind(old, new, added, dropped, moved):
    assert changes(lot(9, 9, SMALL, TWIN, WIDE), plan(*old), plan(*new)) == (added, dropped, moved)
