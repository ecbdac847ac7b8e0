"""The management game's simulated annealing, beside the program that it follows."""

from collections.abc import Iterator
from statistics import mean

from benchmarks.measure import Options, Row, duration, timed
from core.games.management.game import GAME
from core.solving.solve import Budget, solve

CLASSIC_BEST = 2256
# Nully00/ManagementGameSimulatedAnnealing in release mode on .NET 10. It is not run here.
ORIGINAL_SECONDS = 58


def run(options: Options) -> Iterator[Row]:
    solve(GAME.new("classic"), solver="annealing", budget=Budget(iterations=1))
    yield original_settings(options)
    yield sound_schedule(options)
    yield market_deals(options)


def original_settings(options: Options) -> Row:
    classic, settings = GAME.new("classic"), {"schedule": "original"}
    seconds, result = timed(
        lambda: solve(classic, solver="annealing", budget=Budget(600), seed=options.seed, settings=settings)
    )
    speed_up = ORIGINAL_SECONDS / seconds
    return Row(
        "Annealing, Classic, the original's 1,000 restarts",
        f"{result.score} in {duration(seconds)} ({speed_up:.0f}×)",
        f"the original: {CLASSIC_BEST} in {ORIGINAL_SECONDS} CPU s, timed on another machine",
        f"{CLASSIC_BEST}, 20× faster",
        result.score == CLASSIC_BEST and speed_up >= 20,
    )


def sound_schedule(options: Options) -> Row:
    classic, count = GAME.new("classic"), 4 if options.quick else 20
    results = [
        solve(classic, solver="annealing", budget=Budget(1), seed=options.seed + run) for run in range(count)
    ]
    times = [result.history[-1][0] for result in results if result.score == CLASSIC_BEST]
    slowest = f", the slowest after {duration(max(times))}" if times else ""
    return Row(
        "Annealing, Classic, the sound schedule for 1 s",
        f"{CLASSIC_BEST} on {len(times)} seeds of {count}{slowest}",
        target="19 of 20",
        met=len(times) * 20 >= count * 19,
    )


def market_deals(options: Options) -> Row:
    gaps = []
    for seed in range(options.seed, options.seed + (2 if options.quick else 10)):
        deal = GAME.new("market", seed)
        found, bound = solve(deal, solver="annealing", budget=Budget(1), seed=seed).score, solve(deal).bound
        assert found is not None
        gaps.append(1 - found / bound)
    return Row(
        f"Annealing, {len(gaps)} Market deals, the sound schedule for 1 s",
        f"{mean(gaps):.1%} below the exact solver's bound on average, {max(gaps):.1%} at worst",
    )
