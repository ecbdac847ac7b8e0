"""Geodes, beside the day 19 solver of maneatingape/advent-of-code-rust, each on one thread.

The peer is timed only if the path of its binary is given. That program takes the minutes as its one
argument and reads one blueprint a line: six costs in the order of `Blueprint`, separated by spaces.
It prints one score a line, and last the seconds that it spent solving. It finds no plans.

Our times include building the tables and writing out every plan as a list of steps.
"""

import subprocess
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.measure import Options, Row, duration, timed
from core.games.geodes.exact.batch import Batch
from core.games.geodes.game import GAME
from core.games.geodes.instance import MAX_MINUTES, Blueprint, Geodes, Step
from core.solving.solve import solve, solve_all
from tests.geodes.known_scores import best_scores

TARGET_MINUTES = 32
TARGET_RATIO = 2
REPEATS = 3  # of the batch and of the peer; the quickest counts
HIGH_COSTS = Blueprint(10, 10, 10, 50, 10, 50)  # 2.5 times the puzzle's highest


def run(options: Options) -> Iterator[Row]:
    random = Random(options.seed)
    solve(GAME.new())
    for minutes in (24, 32):
        known = best_scores(minutes)
        blueprints = random.sample(list(known), 1000) if options.quick else list(known)
        best = [known[blueprint] for blueprint in blueprints]
        yield from _compare("reference", blueprints, minutes, options.rust_geodes, best)
    for minutes in (48, MAX_MINUTES):
        blueprints = random.sample(list(known), 100 if options.quick else 2000)
        yield from _compare("sampled", blueprints, minutes, options.rust_geodes)
    costly = [
        Blueprint(*(random.randint(1, highest) for highest in HIGH_COSTS))
        for _blueprint in range(20 if options.quick else 200)
    ]
    yield _high_costs(costly)


def _compare(
    origin: str,
    blueprints: Sequence[Blueprint],
    minutes: int,
    peer: Path | None,
    best: list[int] | None = None,
) -> Iterator[Row]:
    count = len(blueprints)
    work = f"Geodes, {count:,} {origin} blueprints, {minutes} minutes"
    instances = [Geodes.of(blueprint, minutes) for blueprint in blueprints]
    seconds, plans = min(timed(lambda: _solve_batch(blueprints, minutes)) for _repeat in range(REPEATS))
    scores = [GAME.referee(instance, plan).score for instance, plan in zip(instances, plans, strict=True)]
    assert best is None or scores == best, "the batch differs from the reference table"

    ours, theirs, met = f"{duration(seconds / count)} each", "", None
    if peer:
        peer_seconds, peer_scores = min(_run_peer(peer, blueprints, minutes) for _repeat in range(REPEATS))
        wrong = sum(score != peer_score for score, peer_score in zip(scores, peer_scores, strict=True))
        ours += f", {peer_seconds / seconds:.1f}× as fast"
        theirs = f"Rust: {duration(peer_seconds / count)} each, no plans, {wrong} wrong"
        met = peer_seconds >= TARGET_RATIO * seconds if minutes == TARGET_MINUTES else None
    target = f"{TARGET_RATIO}× as fast" if minutes == TARGET_MINUTES else ""
    yield Row(f"{work}, as a batch", ours, theirs, target, met)

    refereed = []
    for call, solve_each in (("solve_all", solve_all), ("solve", partial(map, solve))):
        seconds, results = timed(partial(_answers, solve_each, instances))
        assert results == [(score, score) for score in scores]
        refereed.append(f"`{call}` {duration(seconds / count)} each")
    yield Row(f"{work}, refereed", "; ".join(refereed))


def _answers(solve_each, instances: Sequence[Geodes]) -> list[tuple[int, int]]:
    return [(result.score, result.bound) for result in solve_each(instances)]


def _solve_batch(blueprints: Sequence[Blueprint], minutes: int) -> list[list[Step]]:
    batch = Batch(blueprints, minutes)
    for _slice in batch.run():
        pass
    assert batch.proven == len(blueprints)
    return batch.plans()


def _run_peer(binary: Path, blueprints: Sequence[Blueprint], minutes: int) -> tuple[float, list[int]]:
    lines = "".join(" ".join(map(str, blueprint)) + "\n" for blueprint in blueprints)
    command = [str(binary.resolve()), str(minutes)]
    *scores, seconds = subprocess.check_output(command, input=lines, text=True).split()
    return float(seconds), [int(score) for score in scores]


def _high_costs(blueprints: Sequence[Blueprint]) -> Row:
    results = [solve(Geodes.of(blueprint, MAX_MINUTES)) for blueprint in blueprints]
    seconds = [result.seconds for result in results]
    proven = sum(result.proven for result in results)
    return Row(
        f"Geodes, {len(results)} fresh blueprints with costs up to {max(HIGH_COSTS)}, {MAX_MINUTES} minutes",
        f"{proven} proven; median {duration(median(seconds))}, slowest {duration(max(seconds))}",
    )
