"""A stopwatch for solver budgets, which stands still while its thread compiles or waits its turn."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class _Pauses(threading.local):
    depth = 0
    began = 0.0
    total = 0.0


_pauses = _Pauses()


def now() -> float:
    return time.perf_counter() - _pauses.total


def pause() -> None:
    if _pauses.depth == 0:
        _pauses.began = time.perf_counter()
    _pauses.depth += 1


def resume() -> None:
    _pauses.depth -= 1
    if _pauses.depth == 0:
        _pauses.total += time.perf_counter() - _pauses.began


@contextmanager
def paused() -> Iterator[None]:
    pause()
    try:
        yield
    finally:
        resume()
