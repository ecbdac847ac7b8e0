"""What the benchmark suites share. A suite is a module whose `run(options)` yields Rows."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Options:
    seed: int  # for the freshly dealt instances
    quick: bool = False  # fewer instances and short budgets for the peers: a check, not a measurement
    rust_geodes: Path | None = None


@dataclass(frozen=True)
class Row:
    work: str
    ours: str
    peer: str = ""
    target: str = ""
    met: bool | None = None  # None where there is no target


def timed(work: Callable[[], T]) -> tuple[float, T]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def duration(seconds: float) -> str:
    for unit, scale in (("s", 1), ("ms", 1e3)):
        if seconds * scale >= 1:
            return f"{seconds * scale:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"
