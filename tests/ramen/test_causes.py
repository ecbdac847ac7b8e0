"""Each claim in a lesson, a reason or a small change, checked cell by cell."""

from itertools import combinations
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from core.games.ramen.fitting import smallest_change
from core.games.ramen.game import GAME
from core.games.ramen.instance import Ramen, Shop
from core.solving.review import review
from core.solving.solve import solve
from pages.boards import BOARDS
from pages.boards.ramen.evidence import change_between, in_words
from tests.ramen import checker
from tests.ramen.strategies import legal_steps, positions
from tests.reviewing import causes_of, read


@st.composite
def dealt_games(draw):
    """A player who puts shops anywhere legal, and mostly goes on until none fits."""
    random = Random(draw(st.integers(0, 10**6)))
    instance, plan = GAME.new(random.choice(["alley", "night-market"]), random.randrange(1000)), []
    while random.random() < 0.95 and (steps := legal_steps(instance, plan)):
        plan.append(random.choice(steps))
    return instance, plan


games = dealt_games() | positions(longest=4)


def shop_named(instance, name):
    return [instance.shop_name(shop) for shop in range(len(instance.shops))].index(name)


def shops_of(plan):
    return {step["shop"] for step in plan}


def score(instance, plan):
    return GAME.referee(instance, plan).score


def free_cells(instance, plan):
    return checker.floor(instance).difference(*(checker.cells_and_door(instance, step)[0] for step in plan))


def places(instance, plan, shop):
    return [step for step in legal_steps(instance, plan) if step["shop"] == shop]


def check_floor(instance, use):
    free = free_cells(instance, use.plan)
    assert checker.legal(instance, use.plan) and sorted(use.paths + use.gaps) == sorted(free)
    shortest, along_paths = checker.distances(instance, free), checker.distances(instance, set(use.paths))
    doors = [checker.cells_and_door(instance, step)[1] for step in use.plan]
    assert all(along_paths[door] == shortest[door] for door in doors)
    assert len(use.paths) <= sum(shortest[door] + 1 for door in doors)
    assert not legal_steps(instance, use.plan), "no shop fits in a dead gap"


@given(games)
def test_lessons_are_true(game):
    instance, plan = game
    causes, best = causes_of(instance, plan)
    assert causes.keys() == {"unplaced", "paths", "gaps", "low_value"}
    seen = causes["paths"].evidence
    check_floor(instance, seen.yours)
    check_floor(instance, seen.best)
    assert all(step in seen.yours.plan for step in plan) and seen.best.plan == best.plan
    added = shops_of(seen.yours.plan) - shops_of(plan)
    assert causes["unplaced"].amount == solve(instance, plan).score - score(instance, plan)
    if len(added) == 1:
        assert causes["unplaced"].lesson().startswith(f"{instance.shop_name(*added)} still fits")
    elif added:
        count, name = read(r"(\d+) more shops .*, (.*) among them", causes["unplaced"].lesson())
        assert count == len(added) and shop_named(instance, name) in added
    for name in ("paths", "gaps"):
        counts = read(r"take (\d+) of your cells, and (\d+) of", causes[name].lesson())
        assert bool(counts) >= bool(causes[name].amount)
        if counts:
            assert counts == [len(getattr(use, name)) for use in (seen.yours, seen.best)]
            assert counts[0] > counts[1] and ("still fit" in causes[name].lesson()) == bool(added)
    a_shop = r"(.*) \((\d+) for an area of (\d+)\)"
    swap = read(f"leaves out {a_shop}, and builds {a_shop}", causes["low_value"].lesson())
    assert bool(swap) == bool(causes["low_value"].amount)
    if swap:
        poor, rich = shop_named(instance, swap[0]), shop_named(instance, swap[3])
        assert poor in shops_of(seen.yours.plan) - shops_of(best.plan)
        assert rich in shops_of(best.plan) - shops_of(seen.yours.plan)
        assert [swap[1:3], swap[4:]] == [
            [instance.shops[it].worth, instance.shops[it].area] for it in (poor, rich)
        ]
        assert swap[1] / swap[2] < swap[4] / swap[5]
    assert BOARDS["ramen"].evidence(instance, plan, best.plan, list(causes.values())).count("<svg") == 2 + (
        best.score > score(instance, plan)
    )


@given(games)
def test_the_change_gains_what_it_says(game):
    instance, plan = game
    after = causes_of(instance, plan)[0]["paths"].evidence.change
    if after is None:
        assert score(instance, plan) == solve(instance).score
        return
    text = in_words(instance, change_between(instance, plan, after))
    assert checker.legal(instance, after)
    assert read(r": \+(\d+)\.$", text) == [score(instance, after) - score(instance, plan)]
    if "as Best does" in text:
        assert score(instance, after) == solve(instance).score
        return

    def named(pattern):
        found = read(pattern, text)
        return {shop_named(instance, name) for name in found[0].split(" and ")} if found else set()

    assert named(r"(?:^|, and )([^,]*?) (?:still )?fits") == shops_of(after) - shops_of(plan)
    assert named(r"Take out (.*?)(?:,| and move)") == shops_of(plan) - shops_of(after)
    moved = [step for step in after if step not in plan and step["shop"] in shops_of(plan)]
    assert named(r"(?:Move and turn|[Mm]ove|Turn) (.*?),") == shops_of(moved)
    turns = {step["shop"]: step["turn"] for step in plan}
    assert "turn " not in text.lower() or all(step["turn"] != turns[step["shop"]] for step in moved)


@given(positions(longest=4))
def test_no_change_with_one_new_shop_touches_fewer(game):
    instance, plan = game

    def gains(kept, lifted, is_new_placed=False):
        return (is_new_placed and score(instance, kept) > score(instance, plan)) or any(
            gains([*kept, step], lifted, True)
            for step in legal_steps(instance, kept)
            if (step["shop"] in lifted) == is_new_placed
        )

    counts = (
        count
        for count in range(3)
        for lifted in combinations(plan, count)
        if gains([step for step in plan if step not in lifted], shops_of(lifted))
    )
    after = smallest_change(instance, plan)
    assert (after and sum(step not in after for step in plan)) == next(counts, None)


@given(games)
def test_reasons_are_true_of_the_lot_as_it_stands(game):
    instance, plan = game
    for graded in review(instance, plan).costliest:
        text, before = graded.reason, graded.before(plan)
        kept = [*before, graded.step]
        assert f"Better: {GAME.describe(instance, graded.better)}." in text
        if found := read(r"there, (.*) no longer fits anywhere", text):
            other = shop_named(instance, found[0])
            assert other not in shops_of(plan) and places(instance, before, other)
            assert not places(instance, kept, other)
        elif found := read(r"there, (.*) and (.*) no longer both fit", text):
            first, second = (shop_named(instance, name) for name in found)
            assert not {first, second} & shops_of(kept)
            for layout, both_fit in ((before, True), (kept, False)):
                firsts = places(instance, layout, first)
                assert any(places(instance, [*layout, step], second) for step in firsts) == both_fit
        elif found := read(r"a path of at least (\d+) cells", text):
            door = checker.cells_and_door(instance, graded.step)[1]
            assert checker.distances(instance, free_cells(instance, plan))[door] + 1 >= found[0]
        elif found := read(r"no other shop can stand on (\d+) of the free cells", text):
            useless = free_cells(instance, kept).difference(
                *(checker.cells_and_door(instance, step)[0] for step in legal_steps(instance, kept))
            )
            assert len(useless & free_cells(instance, plan)) >= found[0]
        elif found := read(r"places for (.*) falls to (\d+) at most", text):
            other = shop_named(instance, found[0])
            assert len(places(instance, kept, other)) == found[1] < len(places(instance, before, other))
        else:
            assert text.startswith("Better: ")


def test_a_turn_that_makes_room_is_named():
    shops = (
        Shop(name="Shoyu", width=2, height=1, door=(-1, 0)),
        Shop(name="Shio", width=2, height=3, door=(1, 3)),
    )
    instance = Ramen(width=3, height=4, rotations=4, shops=shops)
    plan = [{"shop": 0, "x": 1, "y": 1, "turn": 0}]
    change = change_between(instance, plan, smallest_change(instance, plan))
    assert in_words(instance, change) == "Turn Shoyu, and Shio fits: +6."
