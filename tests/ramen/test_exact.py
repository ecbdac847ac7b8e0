import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given

from core.contract.search import Request
from core.games.ramen.exact import search, tree
from core.games.ramen.exact.closest import closest_layout, relabelled
from core.games.ramen.exact.proofs import Incumbent, LargestFirst, TwoHalves
from core.games.ramen.game import GAME
from core.games.ramen.instance import Ramen, Shop
from core.games.ramen.presets import Recipe, random_hall
from core.solving.solve import Budget, solve
from tests.ramen.extremes import EXTREMES
from tests.ramen.oracle import best_score
from tests.ramen.strategies import legal_steps, positions
from tests.reference import cases

PROOFS = (TwoHalves, LargestFirst)
LONG_BUDGET = Budget(600)
CASES = {case["name"]: case for case in cases("ramen")}


def step(shop, x, y, turn=0):
    return {"shop": shop, "x": x, "y": y, "turn": turn}


def proven_by(proof, instance, keep=(), to_beat=0):
    """One proof with no help, in slices so short that it stops at almost every node."""
    subproblem = tree.Subproblem(instance, keep)
    kept = subproblem.kept_worth
    incumbent = Incumbent(subproblem, max(to_beat - kept, 0))
    start = incumbent.best
    if incumbent.best < incumbent.bound:
        running = proof(subproblem, incumbent)
        work = 1
        while incumbent.best < incumbent.bound:
            running.advance(work := work + 5)
    assert incumbent.best == incumbent.bound
    if incumbent.best > start:
        assert GAME.referee(instance, [*keep, *incumbent.unreported]).score == kept + incumbent.best
    return kept + incumbent.best


def assert_both_proofs_give(best, instance, keep=()):
    # With the score just below the best to beat, every cut is as tight as it can be.
    for proof in PROOFS:
        assert [proven_by(proof, instance, keep, to_beat) for to_beat in (0, best - 1, best)] == [best] * 3


def crowded_position(seed):
    """Mostly without thin shops, and often with twins or a symmetric lot, so that every cut has work."""
    rng = random.Random(seed)
    width, height, thinnest = rng.randint(3, 7), rng.randint(4, 6), rng.choice((1, 2, 2, 2))
    valued, shops = rng.random() < 0.4, []
    for _ in range(4 if thinnest == 1 else 5):
        across, down = rng.randint(thinnest, 4), rng.randint(thinnest, 3)
        x, y = rng.randrange(across), rng.randrange(down)
        shop = Shop(width=across, height=down, door=rng.choice(((x, down), (x, -1), (-1, y), (across, y))))
        shop = rng.choice(shops) if shops and rng.random() < 0.25 else shop
        shops.append(shop.model_copy(update={"value": rng.randint(1, 30) if valued else None}))
    blocked = [(rng.randrange(width), rng.randrange(height)) for _ in range(rng.choice((0, 1, 3)))]
    if rng.random() < 0.3:
        blocked += [(width - 1 - x, height - 1 - y) for x, y in blocked]
    instance = Ramen(
        width=width, height=height, rotations=rng.choice((1, 2, 4)), blocked=blocked, shops=shops
    )
    first_steps = legal_steps(instance, [])
    return instance, [rng.choice(first_steps)] if first_steps and seed % 3 == 0 else []


@given(positions())
def test_solve_agrees_with_brute_force(position):
    instance, keep = position
    result = solve(instance, keep, budget=LONG_BUDGET)
    assert result.score == result.bound == best_score(instance, keep)
    assert list(result.plan[: len(keep)]) == keep


@given(positions())
def test_each_proof_agrees_with_brute_force(position):
    assert_both_proofs_give(best_score(*position), *position)


@pytest.mark.parametrize("board", ["small", "large"])
def test_each_proof_agrees_with_brute_force_on_crowded_lots(board, monkeypatch):
    if board == "large":
        monkeypatch.setattr(tree, "SMALL_ROWS", 0)
    for seed in range(300) if board == "small" else range(300, 400):
        position = crowded_position(seed)
        assert_both_proofs_give(best_score(*position), *position)


def test_the_proofs_agree_beyond_the_reach_of_brute_force():
    for seed in range(40):
        hall = random_hall(seed, Recipe(shops=(7, 8), width=(8, 11), height=(8, 10)))
        assert_both_proofs_give(proven_by(LargestFirst, hall), hall)


@pytest.mark.parametrize(("width", "height"), [(16, 3), (3, 32), (33, 3), (64, 3), (3, 64), (17, 17)])
def test_long_shops_reach_the_last_row_and_column(width, height):
    length = max(width, height)
    doors = [(length - 1, 1), (0, -1), (length - 1, 0), (-1, 0)]
    sizes = [length, length, length - 1, length - 1]
    shops = [Shop(width=size, height=1, door=door) for size, door in zip(sizes, doors, strict=True)]
    instance = Ramen(width=width, height=height, rotations=2, shops=shops)
    assert_both_proofs_give(best_score(instance), instance)


@pytest.mark.parametrize("name", [name for name in CASES if not name.startswith("large")])
def test_reference_cases_are_proven(name):
    result = solve(Ramen.model_validate(CASES[name]["instance"]), budget=LONG_BUDGET)
    assert result.score == result.bound == CASES[name]["best"]


@pytest.mark.parametrize("name", [name for name in CASES if name.startswith("large")])
def test_large_cases_get_a_good_layout_and_a_true_bound(name):
    case = CASES[name]
    result = solve(Ramen.model_validate(case["instance"]), budget=Budget(600, iterations=60))
    assert 0.9 * case["best"] <= result.score <= case["bound"]
    assert case["best"] <= result.bound <= case["bound"]


@pytest.mark.parametrize("name", EXTREMES)
def test_extreme_instances_get_legal_layouts(name):
    instance = EXTREMES[name]
    result = solve(instance, budget=Budget(600, iterations=25))
    assert GAME.referee(instance, result.plan).score == result.score <= result.bound


def test_a_run_can_be_repeated_even_on_several_threads():
    hall = random_hall(3)
    with ThreadPoolExecutor(3) as pool:
        plans = list(pool.map(lambda _: solve(hall, budget=LONG_BUDGET).plan, range(3)))
    assert plans[0] == plans[1] == plans[2]


def test_only_better_layouts_than_the_one_to_beat_are_reported():
    case = CASES["medium-1"]
    reports = list(search(Request(Ramen.model_validate(case["instance"]), to_beat=case["best"])))
    assert not any(report.plan for report in reports)
    assert reports[-1].bound == case["best"]


BOOTH = Shop(width=2, height=2, door=(0, 2))
STALL = Shop(width=3, height=2, door=(1, 2))
YARD = Ramen(width=7, height=3, rotations=4, shops=[BOOTH, BOOTH, STALL, BOOTH])


def test_twins_take_the_names_that_the_player_gave_them():
    found = [step(0, 0, 0), step(1, 2, 0), step(2, 4, 0)]
    near = [step(3, 2, 0), step(1, 5, 1), step(9, 0, 0), step(2, 0, 0, turn=7)]
    assert relabelled(YARD, [], found, near) == [step(1, 0, 0), step(3, 2, 0), step(2, 4, 0)]
    assert relabelled(YARD, [step(3, 0, 0)], found[1:], near) == found[1:]


def test_a_layout_is_turned_round_to_face_the_player_s():
    found = [step(0, 0, 0), step(1, 2, 0), step(2, 4, 0)]
    turned = [step(0, 5, 1, 2), step(1, 3, 1, 2), step(2, 0, 1, 2)]
    assert closest_layout(YARD, [], found, turned[1:]) == turned


def test_a_roomy_lot_leaves_the_player_s_shops_where_they_are():
    instance = YARD.model_copy(update={"width": 12, "height": 12})
    near = [step(3, 5, 5, 1), step(2, 8, 8, 3)]
    result = solve(instance, near=near, budget=LONG_BUDGET)
    assert result.proven
    assert all(placed in result.plan for placed in near)


@given(positions(longest=3))
def test_staying_close_to_the_player_s_layout_loses_no_score(position):
    instance, near = position
    result = solve(instance, near=near[::-1], budget=LONG_BUDGET)
    assert result.score == result.bound == solve(instance, budget=LONG_BUDGET).score
