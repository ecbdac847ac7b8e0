import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.contract.search import Request
from core.games.management import exact, rules
from core.games.management.exact import gain_bound, gain_table, lagrangian, layout, table_cache
from core.games.management.exact.a_star import AStarLimits
from core.games.management.exact.beam import BeamLimits
from core.games.management.instance import MAX_AIDS, MAX_MONEY, MAX_UNITS, WAIT, Management
from core.games.management.presets import CLASSIC, MARKET, deal
from core.solving.solve import Budget, solve
from tests.management.oracle import brute_force, forward_programme
from tests.management.strategies import attempts
from tests.reference import cases

# Limits that make tiny instances take the paths of large ones.
COARSE = [
    (layout, "MAX_POWER_BANDS", 3),
    (layout, "MAX_CHIP_BANDS", 2),
    (layout, "RUN_ENTRIES", 12),
    (layout, "BLOCK_LINKS", 5),
    (gain_bound, "HIRE_BANDS", 2),
    (lagrangian, "MAX_POWER_BANDS", 3),
    (lagrangian, "MAX_CHIP_BANDS", 2),
]
NO_TABLE = [(layout, "MAX_ENTRIES", 0), (lagrangian, "MAX_ROUNDS", 20)]
SMALL_SEARCHES = [
    (
        exact,
        "A_STAR_ONLY",
        (
            AStarLimits(gap_share=1, capacity=8, max_amounts=2),
            AStarLimits(gap_share=1, capacity=16, max_amounts=1),
        ),
    ),
    (exact, "QUICK", (BeamLimits(width=2, max_amounts=1, stock_in_trades=1),)),
]
LIMITS = {
    "as they are": [],
    "a coarse table": COARSE,
    "a table with a unit of 5": [(gain_table, "_unit", lambda arrays, shape: 5)],
    "small searches": SMALL_SEARCHES,
    "the Lagrangian bound": NO_TABLE,
    "a coarse Lagrangian bound": NO_TABLE + COARSE + SMALL_SEARCHES,
}


@contextmanager
def limited(limits):
    table_cache.clear()
    with pytest.MonkeyPatch.context() as patch:
        for limit in limits:
            patch.setattr(*limit)
        yield
    table_cache.clear()


def edited(fields, **changes):
    return Management.model_validate(fields | changes)


def after_slices(instance, slices):
    """The result of a fixed amount of work, however busy the machine is."""
    left = iter(range(slices))
    return solve(instance, budget=Budget(600), watch=lambda result: next(left, None) is not None)


def buy(units):
    return {"do": "buy", "units": units, "product": "C"}


def sell(units, **more):
    return {"do": "sell", "units": units, "product": "C", "region": "Home", **more}


def hire(part_time, full_time):
    return {"do": "hire", "part_time": part_time, "full_time": full_time}


@pytest.mark.parametrize("case", cases("management"), ids=lambda case: case["name"])
def test_proves_every_reference_case(case):
    instance = Management.model_validate(case["instance"])
    result = solve(instance)
    assert (result.score, result.bound, len(result.plan)) == (case["best"], case["best"], instance.turns)


@settings(max_examples=40)
@given(attempts(max_turns=5))
def test_agrees_with_brute_force_and_so_does_the_oracle(attempt):
    instance, plan = attempt
    for keep in ([], plan):
        best = brute_force(instance, keep)
        assert solve(instance, keep).score == forward_programme(instance, keep) == best


@given(attempts(max_turns=10), st.integers(0, 4))
def test_every_path_proves_the_best_score(attempt, kept):
    instance, plan = attempt
    for keep in ([], plan[:kept]):
        best = forward_programme(instance, keep)
        for name, limits in LIMITS.items():
            with limited(limits):
                result = solve(instance, keep, near=plan[::-1])
            assert (result.score, result.bound) == (best, best), name


@pytest.mark.parametrize("limits", LIMITS)
def test_every_path_proves_a_short_deal(limits):
    instance = edited(deal(2, turns=9).to_json(), storage=9, funds=120)
    with limited(LIMITS[limits]):
        result = solve(instance)
    assert result.score == result.bound == forward_programme(instance)


@pytest.mark.parametrize("limits", ["a coarse table", "the Lagrangian bound"])
def test_a_search_that_runs_out_of_memory_says_so_and_keeps_a_true_bound(limits):
    case = next(case for case in cases("management") if case["name"] == "market-funds-60")
    narrow = [(exact, "THOROUGH", (BeamLimits(width=64, max_amounts=64, capacity=500),))]
    with limited(LIMITS[limits] + SMALL_SEARCHES + narrow):
        result = solve(Management.model_validate(case["instance"]))
    assert 60 < result.score <= case["best"] < result.bound
    assert "too many positions" in result.note


def test_money_in_millions_changes_nothing_but_the_scale():
    def scaled(row):
        return row | {key: row[key] * 10**6 for key in ("cost", "settlement", "price") if key in row}

    parts = {part: scaled(CLASSIC[part]) for part in ("part_time", "full_time")}
    lists = {part: [scaled(row) for row in CLASSIC[part]] for part in ("products", "markets")}
    result = solve(edited(CLASSIC, funds=300 * 10**6, **parts, **lists))
    assert result.score == result.bound == 2256 * 10**6


def test_a_start_with_more_stock_than_a_best_plan_would_hold():
    instance = edited(CLASSIC, funds=5000, turns=20)
    keep = [hire(3, 9), *[buy(21)] * 8]
    result = solve(instance, keep)
    assert result.score == result.bound == forward_programme(instance, keep)


def test_the_best_classic_plan_waits_last():
    assert solve(edited(CLASSIC)).plan == [
        *(hire(3, 9), buy(21), sell(21), hire(3, 0)),
        *[buy(24), sell(24)] * 15,
        WAIT,
    ]


def test_takes_no_step_just_because_it_is_free():
    free = {"cost": 0, "max": 2, "edge": 1}
    rival = {"turn": 1, "kind": "rival", "region": "Home", "product": "C", "bid": 3, "units": 9}
    instance = edited(
        CLASSIC,
        turns=4,
        products=[{"name": "C", "cost": 0}],
        markets=[{"region": "Home", "product": "C", "price": 16, "volume": 3}],
        research=free,
        flyers=free,
        cards=[rival],
    )
    first, _purchase, *rest = solve(instance, [hire(3, 0)]).plan
    assert [first, *rest] == [hire(3, 0), sell(3), WAIT]


def test_follows_the_player_wherever_that_loses_nothing():
    instance = edited(CLASSIC, funds=5000, turns=12)
    opening = [{"do": "hire", "part_time": 3, "full_time": 1}, hire(3, 8), *[buy(24)] * 4, sell(24, ask=16)]
    result = solve(instance, near=[*opening, WAIT, WAIT])
    assert result.score == solve(instance).score
    assert result.plan[:7] == opening


def test_an_illegal_plan_to_follow_does_no_harm():
    near = [buy(10**18), sell(-(10**18)), sell(1) | {"region": "Nowhere"}, hire(None, -1)] * 20
    assert solve(edited(CLASSIC), near=near).score == 2256


def test_following_hints_reaches_the_best_score_from_one_table():
    table_cache.clear()
    instance, plan = deal(4, turns=15), [hire(1, 2)]
    best, held = solve(instance, plan).score, table_cache.held_bytes()
    while len(plan) < instance.turns:
        plan.append(solve(deal(4, turns=15), plan).plan[len(plan)])
    assert rules.score(instance, rules.state_after(instance, plan)) == best
    assert table_cache.held_bytes() == held


def test_threads_share_a_table_cache_that_stays_within_its_bytes():
    instances = [deal(seed, turns=8) for seed in range(4)]
    expected = [solve(instance).score for instance in instances]
    with limited([(table_cache, "MAX_BYTES", 15 * 10**6)]), ThreadPoolExecutor(4) as pool:
        results = list(pool.map(solve, [instance for instance in instances for _ in range(3)]))
        assert 0 < table_cache.held_bytes() <= table_cache.MAX_BYTES
    assert [result.score for result in results[::3]] == expected
    assert all(result.proven for result in results)


def test_a_table_left_half_filled_is_finished_by_the_next_solve():
    instance = deal(8)
    expected = solve(instance).score
    table_cache.clear()
    assert not any(progress.plan for progress in islice(exact.search(Request(instance)), 6))
    assert solve(instance).score == expected


def test_without_a_storage_limit_the_plan_is_good_and_the_bound_close():
    result = after_slices(edited(deal(3).to_json(), storage=None), 900)
    assert solve(deal(3)).score < result.score <= result.bound < 1.1 * result.score


def test_a_staff_that_takes_many_turns_to_hire_is_still_hired():
    staff = CLASSIC["full_time"] | {"max": 10**5, "per_turn": 2000}
    instance = edited(CLASSIC, turns=200, funds=10**9, full_time=staff)
    result = after_slices(instance, 600)
    assert rules.state_after(instance, result.plan).staff.full_time > 90_000
    assert result.bound - 10**9 < 1.25 * (result.score - 10**9)


def test_rules_too_large_for_a_table_are_proven_where_little_is_within_reach():
    staff = {"cost": 9, "settlement": 1, "power": 2, "max": 10**5, "per_turn": 10**5}
    large = edited(CLASSIC, turns=7, funds=60, full_time=staff)
    result = solve(large)
    assert (
        result.score
        == result.bound
        == forward_programme(edited(large.to_json(), full_time=staff | {"max": 25}))
    )


@pytest.mark.parametrize("storage", [None, 0, 3, MAX_UNITS])
@pytest.mark.parametrize("cost", [0, MAX_MONEY // 10**4])
def test_the_largest_numbers_neither_overflow_nor_outgrow_memory(storage, cost):
    role = {"cost": cost, "settlement": MAX_MONEY, "power": 1, "max": MAX_UNITS // 2, "per_turn": MAX_UNITS}
    aid = {"cost": cost, "max": MAX_AIDS, "edge": MAX_MONEY // 500}
    names = "ABCDEFGHIJ"
    rival = {"kind": "rival", "region": "Home", "bid": -MAX_MONEY, "units": MAX_UNITS // 2}
    cards = [{"kind": "price", "change": MAX_MONEY}, rival, {"kind": "spoil", "units": MAX_UNITS}]
    instance = edited(
        MARKET,
        turns=500,
        funds=MAX_MONEY,
        part_time=role,
        full_time=role | {"settlement": 0},
        products=[{"name": name, "cost": cost} for name in names],
        markets=[
            {"region": "Home", "product": name, "price": MAX_MONEY, "volume": MAX_UNITS} for name in names
        ],
        storage=storage,
        research=aid,
        flyers=aid,
        cards=[cards[turn % 3] | {"turn": turn, "product": names[turn % 10]} for turn in range(1, 501)],
    )
    tracemalloc.start()
    result = after_slices(instance, 100)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (result.score > MAX_MONEY) == (storage != 0)
    assert result.score <= result.bound < 2**60
    assert peak < 512 * 2**20
