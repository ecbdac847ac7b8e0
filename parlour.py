"""Parlour's command and Python interface. In the wheel this file is `parlour/__init__.py`."""

import atexit
import gc
from importlib import import_module
from typing import Any

# Installed, `core` is inside this package. In a checkout it is beside this file.
_PREFIX = f"{__package__}." if __package__ else ""

_HOMES = {
    "Budget": "core.solving.solve",
    "IllegalStep": "core.contract.errors",
    "InvalidInput": "core.contract.errors",
    "game_named": "core.games",
    "game_of": "core.games",
    "instance_from": "core.games",
    "read_instances": "core.puzzles.files",
    "read_plan": "core.puzzles.files",
    "review": "core.solving.review",
    "solve": "core.solving.solve",
    "solve_all": "core.solving.solve",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'parlour' has no attribute {name!r}")
    return getattr(import_module(_PREFIX + _HOMES[name]), name)


def main() -> None:
    # Imports make a great many lasting objects. Sweeping them, then and at exit, would only slow a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    from core.cli.commands import run

    run()


if __name__ == "__main__":
    main()
