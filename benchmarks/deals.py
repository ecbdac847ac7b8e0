"""Whether a management deal has a real decision in it, and whether the board shows the answer."""

import time
from collections import Counter
from collections.abc import Iterator
from statistics import mean, median
from typing import NamedTuple

from benchmarks.measure import Options, Row, duration
from core.games.management import rules
from core.games.management.exact import table_cache
from core.games.management.game import GAME
from core.games.management.instance import Management
from core.games.management.margins import product_margins
from core.solving.solve import solve
from tests.management.recipes import Recipe, play, recipes, share_of_par

FAIR_SHARE = 0.2


class Trial(NamedTuple):
    """One deal, solved and played with every recipe."""

    shares: dict[Recipe, float]  # of par
    best_product: str  # the one that the optimum earns most from
    richest_product: str  # the one whose markets offer the most margin
    proven: bool
    cpu_seconds: float

    @property
    def best_recipe(self) -> Recipe:
        return max(self.shares, key=self.shares.__getitem__)


def run(options: Options) -> Iterator[Row]:
    seeds = range(options.seed, options.seed + (10 if options.quick else 200))
    for preset in ("shifting", "shifting-long"):
        yield from rows(f"`{preset}`", [trial(GAME.new(preset, seed)) for seed in seeds])


def trial(instance: Management) -> Trial:
    solve(instance)  # compiles any kernel that this deal is the first to need
    table_cache.clear()
    started = time.process_time()
    result = solve(instance)
    cpu_seconds = time.process_time() - started
    earned: Counter[str] = Counter()
    for turn in rules.ledger(instance, result.plan):
        if turn.step["do"] in ("buy", "sell"):
            earned[turn.step["product"]] += turn.money
    offered = product_margins(instance)
    return Trial(
        {
            recipe: share_of_par(instance, play(instance, recipe), result.score)
            for recipe in recipes(instance)
        },
        max(earned, key=earned.__getitem__),
        max(offered, key=offered.__getitem__),
        result.proven,
        cpu_seconds,
    )


def rows(name: str, trials: list[Trial]) -> Iterator[Row]:
    blind = max(mean(trial.shares[recipe] for trial in trials) for recipe in trials[0].shares)
    yield Row(f"{name}, the one best recipe", f"{blind:.1%} of par", "", "at most 65%", blind <= 0.65)
    fitted = mean(max(trial.shares.values()) for trial in trials)
    yield Row(
        f"{name}, each deal's best recipe", f"{fitted:.1%} of par", "", "75–88%", 0.75 <= fitted <= 0.88
    )
    winners = [trial.best_recipe for trial in trials]
    yield _split(f"{name}, that recipe's product", [recipe.product for recipe in winners], kinds=3)
    staffs = ["half or less" if recipe.staff <= 0.5 else "over half" for recipe in winners]
    yield _split(f"{name}, that recipe's staff", staffs, kinds=2)
    yield _split(f"{name}, that recipe's research", [f"{recipe.chips} chips" for recipe in winners], kinds=2)
    readable = mean(trial.richest_product == trial.best_product for trial in trials)
    work = f"{name}, the optimum earns most from the product that offers most"
    yield Row(work, f"in {readable:.1%} of deals", "", "90%", readable >= 0.9)
    proven, times = sum(trial.proven for trial in trials), [trial.cpu_seconds for trial in trials]
    yield Row(
        f"{name}, proofs, in CPU time",
        f"{proven} of {len(trials)}: median {duration(median(times))}, slowest {duration(max(times))}",
        target="all, in 0.2 s",
        met=proven == len(trials) and max(times) < 0.2,
    )


def _split(work: str, choices: list[str], kinds: int) -> Row:
    shares = {choice: count / len(choices) for choice, count in sorted(Counter(choices).items())}
    ours = ", ".join(f"{choice}: {share:.0%}" for choice, share in shares.items())
    return Row(work, ours, "", "a fifth each", len(shares) == kinds and min(shares.values()) >= FAIR_SHARE)
