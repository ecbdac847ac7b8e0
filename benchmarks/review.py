"""Whether the review names the flaw that a player really has, whether its lesson helps, and how soon."""

import time
from collections.abc import Iterator, Sequence
from itertools import count
from random import Random
from statistics import mean, median
from typing import NamedTuple

from benchmarks.measure import Options, Row, duration
from benchmarks.ramen_attempts import plausible_attempt
from core.contract.causes import Cause
from core.contract.game import Plan
from core.contract.schema import Instance
from core.games.management.exact import table_cache
from core.games.management.game import GAME
from core.games.management.instance import WAIT, Management
from core.games.management.offers import offer
from core.games.management.rules import state_after
from core.games.ramen.presets import random_hall
from core.solving.causes import diagnose
from core.solving.solve import Result, solve
from tests.management.recipes import Recipe, play, recipes
from tests.management.students import FLAWS, after_lesson

NAMED_SHARE = 0.85
CAUSES_SECONDS = 0.5
DEALS_TO_CHOOSE_FROM = 36


class Deal(NamedTuple):
    instance: Management
    best: Result
    good: Recipe  # the one that scores most here

    def score(self, recipe: Recipe) -> int:
        return score(self.instance, recipe)


def run(options: Options) -> Iterator[Row]:
    seeds = range(options.seed, options.seed + (10 if options.quick else 200))
    yield from flaw_rows([deal(seed) for seed in seeds], Random(options.seed))
    yield from lesson_rows(seeds[: len(seeds) // 2], Random(options.seed))
    yield from time_rows(seeds[:20], Random(options.seed))


def score(instance: Management, recipe: Recipe) -> int:
    return GAME.referee(instance, play(instance, recipe)).score


def deal(seed: int) -> Deal:
    instance = GAME.new("shifting", seed)
    return Deal(instance, solve(instance), max(recipes(instance), key=lambda recipe: score(instance, recipe)))


def first_cause(instance: Management, recipe: Recipe, best: Result) -> Cause:
    return diagnose(instance, play(instance, recipe), best).causes[0]


def flaw_rows(deals: list[Deal], random: Random) -> Iterator[Row]:
    """A game counts if the flaw costs more than the rest of its gap. Each deal gives at most one a flaw."""
    for flaw in FLAWS:
        named = []
        for dealt in deals:
            good = dealt.score(dealt.good)
            costly = [
                recipe
                for recipe in flaw.plant(dealt.instance, dealt.good, random)
                if good - dealt.score(recipe) > dealt.best.score - good
            ]
            if costly:
                named.append(
                    first_cause(dealt.instance, random.choice(costly), dealt.best).name == flaw.cause
                )
        yield Row(
            f"{len(deals)} `shifting` deals, {flaw.name}",
            f"the first cause in {sum(named)} of {len(named)} games",
            target=f"{NAMED_SHARE:.0%}",
            met=mean(named) >= NAMED_SHARE if named else None,
        )


def lesson_rows(seeds: range, random: Random) -> Iterator[Row]:
    """A player with any recipe reads the first lesson, and changes only what it says."""
    scores: dict[str, list[tuple[int, int]]] = {}
    other_seeds = count(seeds.stop)
    for seed in seeds:
        instance = GAME.new("shifting", seed)
        habit = random.choice(recipes(instance))
        cause = first_cause(instance, habit, solve(instance))
        others = (GAME.new("shifting", next(other_seeds)) for _deal in range(DEALS_TO_CHOOSE_FROM))
        new = next(others)
        for name, game in {
            "the same deal": instance,
            "a new deal": new,
            "a new deal chosen for the lesson": next(filter(cause.matters_in, others), new),
        }.items():
            scores.setdefault(name, []).append(
                (score(game, habit), score(game, after_lesson(game, habit, cause)))
            )
    for name, pairs in scores.items():
        before, after = map(mean, zip(*pairs, strict=True))
        higher, lower = sum(new > old for old, new in pairs), sum(new < old for old, new in pairs)
        yield Row(
            f"{len(seeds)} players follow their first lesson, on {name}",
            f"mean score {before:.0f} to {after:.0f}; {higher} higher, {lower} lower",
            target="higher",
            met=after > before,
        )


def time_rows(seeds: range, random: Random) -> Iterator[Row]:
    for preset in ("shifting-long", "market"):
        deals = [GAME.new(preset, seed) for seed in seeds]
        yield _time_row(f"35-turn `{preset}`", [(game, _careless_plan(game, random)) for game in deals])
    halls = [random_hall(seed) for seed in seeds]
    yield _time_row(
        "12-shop `hall`", [(hall, plausible_attempt(hall, solve(hall).bound, random)) for hall in halls]
    )


def _careless_plan(instance: Management, random: Random) -> Plan:
    """Best's plan with a tenth of its turns lost. It trades several products, which is the slow case."""
    plan: Plan = []
    for step in solve(instance).plan:
        wish = {key: value for key, value in step.items() if key not in ("units", "ask")}
        turn = offer(instance, state_after(instance, plan), wish).turn
        plan = [*plan, turn.step if turn and random.random() > 0.1 else WAIT]
    return plan


def _time_row(name: str, games: Sequence[tuple[Instance, Plan]]) -> Row:
    times = []
    for instance, plan in [games[0], *games]:  # the first run compiles the kernels, and is left out
        table_cache.clear()
        best, started = solve(instance, near=plan), time.process_time()
        lessons = [cause.lesson() for cause in diagnose(instance, plan, best).causes]
        times.append(time.process_time() - started)
        assert lessons, "the game names no causes, so there is nothing to time"
    return Row(
        f"the causes of {len(games)} attempts at a {name}, in CPU time",
        f"median {duration(median(times[1:]))}, slowest {duration(max(times[1:]))}",
        target=f"{CAUSES_SECONDS} s",
        met=max(times[1:]) < CAUSES_SECONDS,
    )
