from itertools import product
from typing import NamedTuple

import pytest

from core.contract.errors import IllegalStep
from core.games import instance_from
from core.games.ramen.rules import is_legal, place
from core.solving.solve import solve
from tests.ladders.plays import TWO_STARS, levels_by_title, score, share_of_par

LEVELS = levels_by_title("ramen")
SHOYU, MISO = 0, 1


def drags(layout):
    """Each shop in the tray's order is written as the digits of x, y and turn, or as "-" if left out."""
    return [
        dict(zip(("shop", "x", "y", "turn"), (shop, *map(int, word)), strict=True))
        for shop, word in enumerate(layout.split())
        if word != "-"
    ]


def places(instance, shop):
    spots = product(range(instance.width), range(instance.height), range(instance.rotations))
    steps = [{"shop": shop, "x": x, "y": y, "turn": turn} for x, y, turn in spots]
    return [step for step in steps if is_legal(instance, [step])]


def layouts_at_par(level):
    instance, plans = level.instance, [([], 0)]
    for shop, terms in enumerate(instance.shops):
        steps, to_come = places(instance, shop), sum(later.worth for later in instance.shops[shop + 1 :])
        plans += [
            ([*plan, step], worth + terms.worth)
            for plan, worth in plans
            for step in steps
            if is_legal(instance, [*plan, step])
        ]
        plans = [(plan, worth) for plan, worth in plans if worth + to_come >= level.par]
    return [plan for plan, _worth in plans]


class Layout:
    def __init__(self, instance, plan):
        self.lot = instance
        self.shops = {step["shop"]: place(instance, step, 1) for step in plan}
        self.doors = [shop.door for shop in self.shops.values()]
        self.turns = [shop.turn for shop in self.shops.values()]
        self.built = {
            cell
            for shop in self.shops.values()
            for cell in product(range(shop.x, shop.x + shop.width), range(shop.y, shop.y + shop.height))
        }

    def at_a_side(self, shop):
        return self.shops[shop].x in (0, self.lot.width - self.shops[shop].width)

    def door_on_edge(self, shop):
        x, y = self.shops[shop].door
        return x in (0, self.lot.width - 1) or y in (0, self.lot.height - 1)

    def has_one_path(self):
        """Whether free cells join every door to every other."""
        free = (
            set(product(range(self.lot.width), range(self.lot.height))) - self.built - set(self.lot.blocked)
        )
        joined = self.doors[:1]
        for x, y in joined:
            near = free & {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)}
            joined += near
            free -= near
        return set(self.doors) <= set(joined)


class Plays(NamedTuple):
    obvious: str
    idea: str
    has_idea: object  # says whether a Layout does what the level's idea says
    rotations: int | None = None  # those that the obvious play tries, where turning is the idea


PLAYS = {
    "Grandpa's yard": Plays("100 -", "000 300", lambda it: it.at_a_side(SHOYU)),
    "Mind the door": Plays("000 -", "120 000", lambda it: MISO in it.shops and it.shops[MISO].y == 0),
    "Good neighbours": Plays("010 310 - -", "030 330 000 300", lambda it: {y for _x, y in it.doors} == {2}),
    "A new angle": Plays("000 120 -", "000 120 421", lambda it: any(it.turns), rotations=1),
    "The old pillar": Plays("000 - 430", "301 000 031", lambda it: it.shops[SHOYU][1:4] == (3, 0, 1)),
    "The big chef": Plays("000 - -", "- 000 301", lambda it: SHOYU not in it.shops),
    "Small but famous": Plays(
        "000 400 - -", "- - 000 300", lambda it: 2 * len(it.built) < it.lot.width * it.lot.height
    ),
    "No way in": Plays("000 421 200 -", "121 000 300 431", lambda it: len(it.shops) == 4),
    "Turn around": Plays("000 - 300", "000 132 300", lambda it: max(it.turns) >= 2, rotations=2),
    "A street view": Plays(
        "400 030 000 -", "100 030 400 521", lambda it: it.door_on_edge(SHOYU) and not it.at_a_side(SHOYU)
    ),
    "One doormat": Plays("000 301 -", "311 000 023", lambda it: len(set(it.doors)) == 1),
    "Grandpa's ramen hall": Plays(
        "000 041 510 - 541", "231 010 530 201 500", lambda it: not it.has_one_path()
    ),
}


@pytest.mark.parametrize("title", LEVELS)
def test_the_obvious_play_misses_par_and_the_idea_reaches_it(title):
    level, obvious = LEVELS[title], drags(PLAYS[title].obvious)
    assert share_of_par(level, obvious) < TWO_STARS
    as_tried = instance_from(level.data | {"rotations": PLAYS[title].rotations or level.instance.rotations})
    assert solve(as_tried, obvious).score == score(level, obvious), "another shop still fits"
    assert score(level, drags(PLAYS[title].idea)) == level.par


@pytest.mark.parametrize("title", LEVELS)
def test_every_layout_at_par_has_the_idea_and_the_obvious_one_lacks_it(title):
    level, plays = LEVELS[title], PLAYS[title]
    at_par = layouts_at_par(level)
    assert drags(plays.idea) in at_par
    assert all(plays.has_idea(Layout(level.instance, plan)) for plan in at_par)
    assert not plays.has_idea(Layout(level.instance, drags(plays.obvious)))


def test_the_pillar_leaves_shoyu_three_places():
    assert len(places(LEVELS["The old pillar"].instance, SHOYU)) == 3


def test_only_a_path_keeps_the_last_shop_out_of_the_obvious_layout():
    plan = drags(PLAYS["No way in"].obvious.replace("-", "231"))
    with pytest.raises(IllegalStep, match="walls in"):
        score(LEVELS["No way in"], plan)
    layout = Layout(LEVELS["No way in"].instance, plan)
    assert len(layout.built) == LEVELS["No way in"].par and layout.built.isdisjoint(layout.doors)
