"""What a solver is.

A solver is a module or package in its game's folder with a generator `search(request)`, and optionally a
`Settings` model. It works in slices of a few milliseconds and yields a Progress after each.
`core.solving.solve` keeps the clock, referees the plans and simply stops asking when time is up. The
generator returns when it has nothing left to do. In a game where a partial plan has no score, the
default solver's first slice gives a whole plan.

A solver may also have `solve_batch(instances)`: it makes one quick pass over many instances together,
and returns a Progress for each.
"""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Generic

from core.contract.game import InstanceT, Plan

# Solvers log phases at INFO, steps at DEBUG, and every move tried at TRACE.
log = logging.getLogger("parlour.search")
TRACE = 5


@dataclass(frozen=True)
class Request(Generic[InstanceT]):
    instance: InstanceT
    keep: Plan = ()  # legal steps that every plan must start with
    near: Plan = ()  # of equally good plans, prefer one like this; it may be illegal
    to_beat: int | None = None  # the score of a plan already in hand, so only better ones matter
    seed: int = 0
    iterations: int | None = None  # the most to run, in the solver's own unit
    settings: Any = None  # the solver's Settings, if it has any
    tracing: bool = False  # whether anyone wants frames


@dataclass(frozen=True)
class Frame:
    """A look at a method while it works, for the lab."""

    iteration: int
    plan: Plan  # what to draw on the board
    figures: Mapping[str, float] = field(default_factory=dict)  # what to chart
    detail: Any = None  # whatever else the method has to show


@dataclass(frozen=True)
class Progress:
    plan: Plan | None = None  # a new best plan, kept steps first; in a game of turns, one step for every turn
    bound: int | None = None  # no plan that starts with the kept steps scores more
    frame: Frame | None = None
    note: str | None = None  # why the search gave up, in words for the user
