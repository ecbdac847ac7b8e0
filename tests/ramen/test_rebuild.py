from itertools import islice, pairwise

import pytest
from hypothesis import given

from core.contract.search import Request
from core.games import instance_from
from core.games.ramen.game import GAME
from core.games.ramen.rebuild import improve
from tests.ramen import checker
from tests.ramen.extremes import EXTREMES
from tests.ramen.strategies import legal_steps, positions
from tests.reference import cases

CASES = {case["name"]: case for case in cases("ramen")}


def plans(instance, slices, **request):
    return [
        progress.plan for progress in islice(improve(Request(instance, **request)), slices) if progress.plan
    ]


def score(instance, plan):
    return GAME.referee(instance, plan).score


@given(positions(side=7, most_shops=6, largest=4))
def test_plans_are_legal_keep_the_kept_and_only_get_better(position):
    instance, keep = position
    found = plans(instance, 3, keep=keep, to_beat=score(instance, keep))
    assert bool(found) == bool(legal_steps(instance, keep))
    assert all(checker.legal(instance, plan) and plan[: len(keep)] == keep for plan in found)
    assert all(score(instance, old) < score(instance, new) for old, new in pairwise([keep, *found]))


@pytest.mark.parametrize("name", [name for name in CASES if name.startswith(("teach", "small"))])
def test_small_cases_reach_their_optimum(name):
    instance = instance_from(CASES[name]["instance"])
    assert score(instance, plans(instance, 20)[-1]) == CASES[name]["best"]


@pytest.mark.parametrize("name", [name for name in CASES if name.startswith("large")])
def test_large_cases_soon_come_near_their_best_known(name):
    instance = instance_from(CASES[name]["instance"])
    assert score(instance, plans(instance, 30)[-1]) >= 0.97 * CASES[name]["best"]


def test_the_same_seed_gives_the_same_run():
    instance = GAME.new("stadium")
    assert plans(instance, 4, seed=1) == plans(instance, 4, seed=1) != plans(instance, 4, seed=2)


def test_it_starts_from_a_legal_attempt_and_ignores_an_illegal_one():
    case = CASES["large-100"]
    instance = instance_from(case["instance"])
    assert score(instance, plans(instance, 1, near=case["plan"])[0]) >= case["best"]
    assert plans(instance, 1, near=case["plan"] * 2) == plans(instance, 1)


def test_it_ends_when_it_meets_its_bound():
    instance = EXTREMES["full width"]
    run = list(improve(Request(instance)))
    best = [progress.plan for progress in run if progress.plan][-1]
    assert [progress.bound for progress in run if progress.bound] == [score(instance, best)]


@pytest.mark.parametrize("name", EXTREMES)
def test_extremes(name):
    found = plans(EXTREMES[name], 8)
    assert bool(found) == (name not in ("no shops", "one cell", "all blocked"))
    assert all(checker.legal(EXTREMES[name], plan) for plan in found)
