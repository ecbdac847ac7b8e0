"""One run's share of the solvers' log.

The logger and its level belong to the whole process, where many people solve at once. So a run
listens through a context variable: it hears only itself, and nobody else pays for its trace.
"""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import NamedTuple

from core.contract.search import TRACE, log

LEVELS = {"info": logging.INFO, "debug": logging.DEBUG, "trace": TRACE}
MAX_LINES = {logging.INFO: 1_000, logging.DEBUG: 2_000, TRACE: 20_000}


class Line(NamedTuple):
    after: int  # the iteration of the last frame before it
    level: int
    text: str


@dataclass
class Transcript:
    iteration: int = -1  # of the run's latest frame
    lines: list[Line] = field(default_factory=list)
    counts: Counter[int] = field(default_factory=Counter)

    def has_room(self, level: int) -> bool:
        return self.counts[level] < MAX_LINES.get(level, 0)

    def until(self, iteration: int, level: int) -> list[Line]:
        """What was said at this level or above, up to that frame."""
        return [line for line in self.lines if line.after < iteration and line.level >= level]

    @contextmanager
    def listening(self) -> Iterator[None]:
        token = _listener.set(self)
        try:
            yield
        finally:
            _listener.reset(token)


_listener: ContextVar[Transcript | None] = ContextVar("listener", default=None)


def _is_configured(level: int) -> bool:
    return logging.Logger.isEnabledFor(log, level)


def _is_wanted(level: int) -> bool:
    transcript = _listener.get()
    return (transcript is not None and transcript.has_room(level)) or _is_configured(level)


def _take_down(record: logging.LogRecord) -> bool:
    transcript = _listener.get()
    if transcript is not None and transcript.has_room(record.levelno):
        transcript.lines.append(Line(transcript.iteration, record.levelno, record.getMessage()))
        transcript.counts[record.levelno] += 1
    return _is_configured(record.levelno)


log.isEnabledFor = _is_wanted  # type: ignore[method-assign]
log.addFilter(_take_down)
