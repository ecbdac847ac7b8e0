"""The management game's default solver beside didppy, CP-SAT and a plain forward programme.

Unless a row says otherwise, each of our solves is of a newly read instance, with no table kept.
"""

import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random
from statistics import median
from typing import Any

from benchmarks.measure import Options, Row, duration, timed
from benchmarks.peers import management_cpsat, management_didppy
from core.contract.errors import IllegalStep
from core.games.management import rules
from core.games.management.exact import table_cache
from core.games.management.instance import WAIT, Management
from core.games.management.presets import CLASSIC, deal
from core.solving.review import review
from core.solving.solve import Budget, solve
from tests.management.oracle import forward_programme
from tests.reference import cases

CPSAT_SECONDS = 20
SHORT_OF_CASH = 40  # such a player gives away whatever takes their wealth above this


def run(options: Options) -> Iterator[Row]:
    seeds = range(options.seed, options.seed + (2 if options.quick else 10))
    solve(deal(0))
    solve(_five_products(0, 500), budget=Budget(0.2))
    forward_programme(deal(0, turns=3))
    yield _reference_cases()
    yield _classic(options)
    yield from _market(seeds, options)
    yield _long_game(options.seed)
    yield _review("Management, review of 35 turns", seeds, None, solves=2)
    yield _review("Management, review when short of cash", seeds, SHORT_OF_CASH, solves=5)
    yield _hints(options.seed)
    yield from _too_large(options)


def _timed_without_cache(
    work: Callable[[Management], Any], fields: dict[str, Any], repeats: int = 3
) -> tuple[float, Any]:
    runs = []
    for _ in range(repeats):
        table_cache.clear()
        instance = Management.model_validate(fields)
        runs.append(timed(lambda instance=instance: work(instance)))
    return median(seconds for seconds, _result in runs), runs[0][1]


def _prove(fields: dict[str, Any], repeats: int = 3) -> tuple[float, int]:
    seconds, result = _timed_without_cache(solve, fields, repeats)
    assert result.proven
    return seconds, result.score


def _peak_megabytes(fields: dict[str, Any]) -> float:
    tracemalloc.start()
    _prove(fields, repeats=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def _reference_cases() -> Row:
    runs = [(*_prove(case["instance"]), case["best"]) for case in cases("management")]
    right = all(score == best for _seconds, score, best in runs)
    ours = f"the slowest in {duration(max(runs)[0])}"
    return Row(f"Management, {len(runs)} reference cases", ours, target="all proven", met=right)


def _classic(options: Options) -> Row:
    seconds, score = _prove(CLASSIC, repeats=51)
    limit = 10 if options.quick else 60
    peer_seconds, (peer_score, proven) = _timed_without_cache(
        lambda rules: management_didppy.best_score(rules, limit), CLASSIC, 1
    )
    assert not proven or peer_score == score
    ratio = peer_seconds / seconds
    peer = f"didppy: {duration(peer_seconds)}" + ("" if proven else ", unproven")
    return Row("Management, Classic", f"{duration(seconds)} ({ratio:,.0f}×)", peer, "1,000×", ratio >= 1000)


def _market(seeds: range, options: Options) -> Iterator[Row]:
    ours = [_prove(deal(seed).to_json()) for seed in seeds]
    plain = [_timed_without_cache(forward_programme, deal(seed).to_json(), 1) for seed in seeds]
    assert [score for _seconds, score in ours] == [score for _seconds, score in plain]
    seconds, plain_seconds = (median(seconds for seconds, _score in runs) for runs in (ours, plain))
    ratio, megabytes = plain_seconds / seconds, _peak_megabytes(deal(seeds[0]).to_json())
    yield Row(
        f"Management, {len(seeds)} Market deals, median",
        f"{duration(seconds)} ({ratio:.0f}×), {megabytes:.0f} MB",
        f"forward programme in numba: {duration(plain_seconds)}",
        "20×, 300 MB",
        ratio >= 20 and megabytes <= 300,
    )
    limit, shortfalls = 2 if options.quick else CPSAT_SECONDS, []
    for seed, (_seconds, best) in zip(seeds[:3], ours, strict=False):
        instance = deal(seed)
        reached = rules.state_after(instance, management_cpsat.best_plan(instance, limit))
        shortfalls.append(1 - rules.score(instance, reached) / best)
    slowest = max(ours)[0]
    peer = f"CP-SAT, {limit} s: {min(shortfalls):.0%} to {max(shortfalls):.0%} short"
    yield Row(
        "Management, the slowest deal", duration(slowest), peer, "0.2 s", slowest <= CPSAT_SECONDS / 100
    )


def _long_game(seed: int) -> Row:
    short, long = (_prove(deal(seed, turns).to_json(), repeats=7)[0] for turns in (50, 500))
    megabytes = _peak_megabytes(deal(seed, 500).to_json())
    ours = f"{duration(long)} ({long / short:.1f}× 50 turns), {megabytes:.0f} MB"
    return Row("Management, 500 turns", ours, "", "about 10×, 512 MB", long <= 13 * short and megabytes < 512)


def _review(work: str, seeds: range, max_wealth: int | None, solves: int) -> Row:
    times, ratios = [], []
    for seed in seeds:
        fields, plan = deal(seed).to_json(), _attempt(deal(seed), Random(seed), max_wealth)
        seconds, graded = _timed_without_cache(lambda instance, plan=plan: review(instance, plan), fields)
        assert graded.proven
        times.append(seconds)
        ratios.append(seconds / _prove(fields)[0])
    ours = f"{duration(median(times))} ({median(ratios):.1f} solves)"
    return Row(work, ours, target=f"{solves} solves", met=median(ratios) <= solves)


def _hints(seed: int) -> Row:
    instance = deal(seed)
    plan = _attempt(instance, Random(seed), None)
    solve(instance)
    slowest = max(timed(lambda kept=kept: solve(instance, plan[:kept]))[0] for kept in range(len(plan)))
    return Row(
        "Management, the slowest hint after the first", duration(slowest), "", "50 ms", slowest <= 0.05
    )


def _too_large(options: Options) -> Iterator[Row]:
    budget = Budget(1 if options.quick else 10)
    for work, instance in (
        ("no storage limit", deal(options.seed).model_copy(update={"storage": None})),
        ("5 products", _five_products(options.seed, 35)),
        ("5 products and 500 turns", _five_products(options.seed, 500)),
    ):
        result = solve(instance, budget=budget)
        found = "proven" if result.proven else f"within {result.bound / result.score - 1:.1%} of its bound"
        yield Row(f"Management, Market with {work}", f"{found} in {duration(result.seconds)}")


def _five_products(seed: int, turns: int) -> Management:
    """A deal, with another's A and B added as D and E."""
    fields, other, names = deal(seed, turns).to_json(), deal(seed + 1, turns).to_json(), {"A": "D", "B": "E"}
    for part, field in (("products", "name"), ("markets", "product"), ("cards", "product")):
        fields[part] += [row | {field: names[row[field]]} for row in other[part] if row.get(field) in names]
    return Management.model_validate(fields)


def _attempt(instance: Management, random: Random, max_wealth: int | None) -> list[Any]:
    """A careless player's game: hire once, then sell if possible and otherwise buy, all at random."""
    state, plan = rules.start(instance), []
    while state.turn < instance.turns:
        for step in _steps_to_try(instance, state, random, max_wealth):
            with suppress(IllegalStep):
                state = rules.play(instance, state, step).after
                plan.append(step)
                break
    return plan


def _steps_to_try(
    instance: Management, state: rules.State, random: Random, max_wealth: int | None
) -> Iterator[Any]:
    amounts = range(rules.power(instance, state.staff), 0, -1)
    if not amounts:
        yield {"do": "hire", "part_time": random.randint(0, 3), "full_time": random.randint(3, 9)}
    costs = {product.name: product.cost for product in instance.products}
    wealth = state.cash + sum(held * cost for held, cost in zip(state.stock, costs.values(), strict=True))
    for market in random.sample(instance.markets, len(instance.markets)):
        sale = {"do": "sell", "product": market.product, "region": market.region}
        if max_wealth and wealth > max_wealth:
            sale["ask"] = max(1, costs[market.product] * max_wealth // wealth)
        yield from (sale | {"units": units} for units in amounts)
    product = random.choice(instance.products).name
    yield from ({"do": "buy", "units": units, "product": product} for units in amounts)
    yield WAIT
