"""The same solves through the Python call, the command line and the page; start-up; and stopping."""

import gc
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.measure import Options, Row, duration, timed
from core.games import game_named, game_of, instance_from
from core.games.geodes.instance import Blueprint, Geodes
from core.games.management.presets import deal
from core.games.queens.instance import Queens
from core.games.ramen.presets import Recipe, large_hall, random_hall
from core.puzzles import links
from core.puzzles.files import to_text
from core.solving import warm
from core.solving.solve import Budget, solve
from tests.browser.driver import Visitor, launch
from tests.server import ROOT, Server

# Label, game, preset, whether each run is a fresh deal, and the page's target in seconds.
WORK = (
    ("Classic", "management", "classic", False, 0.5),
    ("Market", "management", "market", True, None),
    ("12-shop hall", "ramen", "hall", True, 1.0),
    ("Queens, 24 × 24", "queens", "giant", True, None),
    ("Geodes, 32 minutes", "geodes", "long", True, None),
)
BARE_NUMBA = "import numba\n@numba.njit(cache=True)\ndef one(): return 1\none()\n"
# From the click to the frame that shows the overlay, with its first chart drawn if it has charts.
TIME_OPTIMIZE = """async () => {
    const started = performance.now();
    document.querySelector('[data-action*="optimize"]').click();
    while (!document.querySelector(".js-plotly-plot .scatterlayer .trace, .overlay :is(.lot, .squares)"))
        await new Promise(requestAnimationFrame);
    return (performance.now() - started) / 1000;
}"""


def run(options: Options) -> Iterator[Row]:
    warm.exercise_defaults()
    warm.exercise_the_rest()
    runs = 2 if options.quick else 7
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = launch(playwright)
        yield start_up(Path(folder), 3 * runs)
        with Server(f"sqlite:///{folder}/parlour.db") as server:
            server.wait_until_warm()
            yield from through_each_interface(Visitor(browser, server.url), Path(folder), options.seed, runs)
        yield first_start(browser, folder)
    yield from stopping(options)


def seconds_to_run(*arguments: object) -> float:
    return timed(
        lambda: subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)
    )[0]


def solve_command(instance, folder: Path) -> tuple[object, ...]:
    (folder / "puzzle.json").write_text(to_text(instance.to_json()), encoding="utf-8")
    return ROOT / "parlour.py", "solve", folder / "puzzle.json"


def start_up(folder: Path, runs: int) -> Row:
    (folder / "bare.py").write_text(BARE_NUMBA)
    command = solve_command(game_named("management").new("classic"), folder)
    pairs = [(seconds_to_run(*command), seconds_to_run(folder / "bare.py")) for _run in range(runs + 1)][1:]
    ours, bare = map(statistics.median, zip(*pairs, strict=True))
    peer = f"importing numba and calling one cached function: {duration(bare)}"
    return Row(
        "Start-up: `parlour solve` on Classic",
        f"{duration(ours)} ({ours / bare:.2f}×)",
        peer,
        "under 1.5×",
        ours < 1.5 * bare,
    )


def through_each_interface(player: Visitor, folder: Path, seed: int, runs: int) -> Iterator[Row]:
    for label, game, preset, fresh, target in WORK:
        times = []
        for run in range(runs + 1):
            dealt = game_named(game).new(preset, seed + run if fresh else None)
            instance = instance_from(dealt.to_json() | {"name": f"Run {run}"})  # so that no cache knows it
            player.go(f"{game}?p={links.pack(instance)}")
            player.page.wait_for_timeout(2000)  # a player looks at the board first
            page = player.page.evaluate(TIME_OPTIMIZE)
            player.sees("proven optimal").go("my-games")
            times.append(
                (timed(partial(solve, instance))[0], seconds_to_run(*solve_command(instance, folder)), page)
            )
        call, command, page = map(statistics.median, zip(*times[1:], strict=True))
        ours = f"Python {duration(call)}; command {duration(command)}; click to overlay {duration(page)}"
        yield Row(
            f"{label}, through each interface",
            ours,
            "",
            f"page under {target} s" if target else "",
            target and page < target,
        )


def first_start(browser, folder: str) -> Row:
    with Server(f"sqlite:///{folder}/first.db", NUMBA_CACHE_DIR=f"{folder}/empty") as server:
        started = time.perf_counter()
        Visitor(browser, server.url).go("management")
        board = time.perf_counter() - started
        server.wait_until_warm()
        compiled = time.perf_counter() - started
    ours = f"board in {duration(board)}; all solvers compiled behind it in {duration(compiled)}"
    return Row("First page of a first start", ours, "", "does not wait for compiling", board < compiled / 4)


def stopping(options: Options) -> Iterator[Row]:
    """A solver can stop after any slice, so its longest slice is its slowest stop."""
    gc.freeze()  # as the server does once it is warm
    longest, largest = (0.0, ""), (0, "")
    for instance in extremes(options.seed):
        for solver in game_of(instance).solvers:
            name, budget = f"{instance.game} `{solver}`", Budget(0.3 if options.quick else 3)
            longest = max(longest, (longest_slice(instance, solver, budget), name))
            tracemalloc.start()
            solve(instance_from(instance.to_json() | {"name": "Again"}), solver=solver, budget=budget)
            largest = max(largest, (tracemalloc.get_traced_memory()[1], name))
            tracemalloc.stop()
    yield Row(
        "Every solver at the limits: slowest stop",
        f"{duration(longest[0])} ({longest[1]})",
        "",
        "100 ms",
        longest[0] < 0.1,
    )
    yield Row(
        "Every solver at the limits: most allocated",
        f"{largest[0] / 1e6:.0f} MB ({largest[1]})",
        "",
        "512 MB",
        largest[0] < 512e6,
    )


def longest_slice(instance, solver: str, budget: Budget) -> float:
    moments = [time.perf_counter()]
    solve(
        instance, solver=solver, budget=budget, watch=lambda so_far: not moments.append(time.perf_counter())
    )
    return max(later - earlier for earlier, later in pairwise([*moments, time.perf_counter()]))


def extremes(seed: int):
    market = deal(seed, turns=500).to_json()
    yield instance_from(market)
    yield instance_from(
        market | {"storage": None, "full_time": market["full_time"] | {"max": 400, "per_turn": 50}}
    )
    yield random_hall(seed, large_hall(200))
    yield random_hall(seed, Recipe(shops=(16, 16), width=(18, 20), height=(14, 16)))
    yield Queens(size=1_000_000, fixed=((7, 500_000),), blocked=((0, 1),))
    yield Queens(size=50, fixed=tuple((column, column * column % 50) for column in range(0, 50, 2)))
    yield Geodes.of(Blueprint(3, 17, 36, 6, 58, 15), 64)
