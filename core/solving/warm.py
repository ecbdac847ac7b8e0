"""Compile the solvers ahead of the first player: `python -m core.solving.warm`."""

import gc
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core.games import NAMES, game_named
from core.solving.solve import Budget, solve

MOMENT = Budget(seconds=0.05)


def exercise_defaults() -> None:
    for game in map(game_named, NAMES):
        for preset in game.presets:
            instance = game.new(preset)
            plan = solve(instance, budget=MOMENT).plan
            solve(instance, keep=plan[:1], near=plan[1:2], budget=MOMENT)
        game.new(seed=0)


def exercise_the_rest() -> None:
    for game in map(game_named, NAMES):
        for instance in game.warm_up_instances():
            solve(instance, budget=Budget(seconds=0.3))
        for solver in game.solvers[1:]:
            solve(game.new(), solver=solver, budget=MOMENT, tracing=True)


@contextmanager
def warming() -> Iterator[None]:
    """Compiling holds the GIL, so another process fills numba's cache; this one then only loads it."""
    import_root = Path(__file__).parents[__name__.count(".")]  # the checkout, or site-packages
    compiler = subprocess.Popen([sys.executable, "-m", __name__], cwd=import_root, start_new_session=True)

    def load() -> None:
        if compiler.wait() == 0:
            exercise_defaults()
        gc.freeze()  # or every full collection would walk all of numba, and stall the players

    threading.Thread(target=load, daemon=True).start()
    try:
        yield
    finally:
        compiler.kill()


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(5)
    exercise_defaults()
    exercise_the_rest()
