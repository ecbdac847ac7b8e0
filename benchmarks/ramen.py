"""Ramen halls of up to 16 shops: proofs beside CP-SAT's, and the cost of a review."""

import random
from collections.abc import Iterator
from statistics import geometric_mean, median

from benchmarks.measure import Options, Row, duration, timed
from benchmarks.peers.ramen import cp_sat
from benchmarks.ramen_attempts import plausible_attempt
from core.games.ramen.instance import Ramen
from core.games.ramen.presets import BIG_HALL, random_hall
from core.solving.review import review
from core.solving.solve import Budget, Result, solve
from tests.reference import cases

PEER_SECONDS = 60
MEDIAN_TARGET, SLOWEST_TARGET = 0.06, 1.0  # seconds to prove a hall of 12 shops
REPEATS = 5  # of a solve that takes about a millisecond


def run(options: Options) -> Iterator[Row]:
    solve(random_hall(0, BIG_HALL), budget=Budget(0.1))  # loads every kernel
    first = options.seed * 1000
    yield _beside_cp_sat(options.quick)
    yield _reference_halls()
    yield _fresh_halls(range(first, first + (10 if options.quick else 100)))
    yield _big_halls(
        range(first, first + (4 if options.quick else 24)), 2 if options.quick else Budget.seconds
    )
    yield _reviews(range(first, first + (5 if options.quick else 40)))


def _cases(family: str) -> list[tuple[Ramen, int]]:
    chosen = (case for case in cases("ramen") if case["name"].startswith(family))
    return [(Ramen.model_validate(case["instance"]), case["best"]) for case in chosen]


def _proof(instance: Ramen, best: int | None = None) -> tuple[float, Result]:
    seconds, result = timed(lambda: solve(instance))
    assert result.proven and best in (None, result.score), instance
    return seconds, result


def _beside_cp_sat(quick: bool) -> Row:
    ours, theirs, unproven = [], [], 0
    for instance, best in _cases("medium")[: 2 if quick else None]:
        ours.append(median(_proof(instance, best)[0] for _ in range(REPEATS)))
        seconds, (score, proven) = timed(lambda: cp_sat(instance, 3 if quick else PEER_SECONDS))  # noqa: B023
        assert score == best if proven else score <= best, instance
        theirs.append(seconds)
        unproven += not proven
    ratio = geometric_mean(theirs) / geometric_mean(ours)
    return Row(
        f"Ramen, {len(ours)} cases of 9–10 shops (geometric mean)",
        f"proven in {duration(geometric_mean(ours))}: {ratio:,.0f}× faster",
        f"CP-SAT {duration(geometric_mean(theirs))}" + (f", {unproven} not proven" if unproven else ""),
        "2,000× faster",
        None if quick else ratio >= 2000,
    )


def _reference_halls() -> Row:
    seconds = [_proof(instance, best)[0] for instance, best in _cases("hall")]
    return Row(f"Ramen, {len(seconds)} cases of 12 shops", f"all proven: {_spread(seconds)}")


def _fresh_halls(seeds: range) -> Row:
    runs = [timed(lambda: solve(hall)) for hall in map(random_hall, seeds)]  # noqa: B023
    seconds, proven = [seconds for seconds, _ in runs], sum(result.proven for _, result in runs)
    return Row(
        f"Ramen, {len(runs)} fresh halls of 12 shops",
        f"{proven} proven: {_spread(seconds)}",
        target="all proven; median 60 ms, slowest 1 s",
        met=proven == len(runs) and median(seconds) <= MEDIAN_TARGET and max(seconds) <= SLOWEST_TARGET,
    )


def _big_halls(seeds: range, seconds: float) -> Row:
    results = [solve(random_hall(seed, BIG_HALL), budget=Budget(seconds)) for seed in seeds]
    proven = sum(result.proven for result in results)
    typical = median(result.seconds for result in results)
    return Row(
        f"Ramen, {len(results)} fresh halls of 14–16 shops, up to 20 × 16",
        f"{proven} proven within {seconds:g} s; median {duration(typical)}",
        target="three in four proven",
        met=4 * proven >= 3 * len(results) if seconds == Budget.seconds else None,
    )


def _reviews(seeds: range) -> Row:
    ratios, exact = [], True
    for seed in seeds:
        hall = random_hall(seed)
        one_solve, par = _proof(hall)
        attempt = plausible_attempt(hall, par.bound, random.Random(seed))
        seconds, graded = timed(lambda: review(hall, attempt))  # noqa: B023
        ratios.append(seconds / one_solve)
        exact &= graded.proven
    return Row(
        f"Ramen, review of {len(ratios)} attempts at 12 shops, par included",
        f"{'all' if exact else 'not all'} exact; median {median(ratios):.1f}× one solve",
        target="exact within 3× one solve",
        met=exact and median(ratios) <= 3,
    )


def _spread(seconds: list[float]) -> str:
    return f"median {duration(median(seconds))}, slowest {duration(max(seconds))}"
