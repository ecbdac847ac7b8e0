"""Ramen lots too large to prove: the default solver against the genetic algorithm and CP-SAT."""

from collections.abc import Iterator
from statistics import median

from benchmarks.measure import Options, Row, duration
from benchmarks.peers.ramen import cp_sat
from core.games import instance_from
from core.games.ramen.instance import Ramen
from core.games.ramen.presets import large_hall, random_hall
from core.solving.solve import Budget, solve
from tests.reference import cases

SHORT_SECONDS = 0.1
LARGEST_GAP = 0.05
FRESH_SIZES = (20, 30, 50, 100)
# A large population uses a long run best.
GENETIC = {"population": 300, "generations": 1_000_000}


def run(options: Options) -> Iterator[Row]:
    seconds, peer_seconds = (0.5, 2.0) if options.quick else (10.0, 55.0)
    known = [case for case in cases("ramen") if "bound" in case]
    for solver in ("exact", "genetic"):
        solve(instance_from(known[0]["instance"]), solver=solver, budget=Budget(SHORT_SECONDS))
    for case in known:
        instance = instance_from(case["instance"])
        peers = {f"CP-SAT in {duration(peer_seconds)}": cp_sat(instance, peer_seconds)[0]}
        yield from _rows(f"Ramen, {case['name']}", instance, seconds, peers, case["best"])
    for shops in FRESH_SIZES:
        instance = random_hall(options.seed + shops, large_hall(shops))
        yield from _rows(
            f"Ramen, {shops} fresh shops, rotations {instance.rotations}", instance, seconds, {}, None
        )
    yield _more_gaps(options.seed + 1000, 4 if options.quick else 20, seconds)


def _more_gaps(seed: int, count: int, seconds: float) -> Row:
    lots = (random_hall(seed + lot, large_hall(FRESH_SIZES[lot % len(FRESH_SIZES)])) for lot in range(count))
    gaps = [1 - best.score / best.bound for best in (solve(lot, budget=Budget(seconds)) for lot in lots)]
    within = sum(gap < LARGEST_GAP for gap in gaps)
    return Row(
        f"Ramen, {count} more fresh lots of those sizes, gap to the bound",
        f"median {median(gaps):.1%}, widest {max(gaps):.1%}; {within} under {LARGEST_GAP:.0%}",
        target=f"under {LARGEST_GAP:.0%}",
        met=within == count,
    )


def _rows(
    work: str, instance: Ramen, seconds: float, peers: dict[str, int], best_known: int | None
) -> Iterator[Row]:
    genetic = solve(instance, solver="genetic", budget=Budget(seconds), settings=GENETIC)
    peers = {**peers, f"genetic in {duration(seconds)}": genetic.score}
    first = solve(instance, budget=Budget(SHORT_SECONDS))
    yield Row(
        f"{work}, {duration(SHORT_SECONDS)}",
        str(first.score),
        ", ".join(f"{name}: {score}" for name, score in peers.items()),
        "above every peer",
        first.score > max(peers.values()),
    )
    best = solve(instance, budget=Budget(seconds))
    if best_known is not None:
        yield Row(
            f"{work}, {duration(seconds)}",
            str(best.score),
            f"best known: {best_known}",
            "at or above",
            best.score >= best_known,
        )
    gap = 1 - best.score / best.bound
    yield Row(
        f"{work}, gap to the bound",
        f"{gap:.1%} ({best.score} of at most {best.bound})",
        target=f"under {LARGEST_GAP:.0%}",
        met=gap < LARGEST_GAP,
    )
