"""The one call that solves any game."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

from core.compiled import clock
from core.contract.errors import IllegalStep, InvalidInput
from core.contract.game import Plan
from core.contract.schema import Instance, quoted, validate
from core.contract.search import Frame, Progress, Request
from core.games import game_of
from core.i18n import _

MAX_FRAMES = 400
BATCH_SIZE = 2000  # instances: enough to share a solver's set-up, few enough that answers come steadily


@dataclass(frozen=True)
class Budget:
    seconds: float = 10.0
    iterations: int | None = None


@dataclass
class Result:
    """The best plan so far. It has always passed the referee."""

    solver: str
    plan: Plan
    score: int | None  # None only if a method was stopped before it had a whole plan
    bound: int
    seconds: float = 0.0
    history: list[tuple[float, int]] = field(default_factory=list)  # (seconds, score) at each gain
    frames: list[Frame] = field(default_factory=list)
    note: str | None = None

    @property
    def proven(self) -> bool:
        return self.score == self.bound

    def offer(self, plan: Plan, score: int | None) -> None:
        """Take a refereed plan, unless it is worse."""
        if score is not None and (self.score is None or score >= self.score):
            self.plan, self.score = plan, score


# Called between slices of work with the result so far. Returning False stops the solve.
Watch = Callable[[Result], bool]


def solve(
    instance: Instance,
    keep: Plan = (),
    near: Plan = (),
    solver: str | None = None,
    budget: Budget = Budget(),
    seed: int = 0,
    *,
    beat: Result | None = None,
    settings: Mapping[str, Any] | None = None,
    tracing: bool = False,
    watch: Watch | None = None,
) -> Result:
    """The best plan that starts with `keep`, and a true upper bound on all such plans.

    The result is never worse than `near` or the earlier result `beat`, where those are legal and
    start with `keep`. Of equal plans, one like `near` is preferred.
    """
    game = game_of(instance)
    solver = solver or game.solvers[0]
    method = solver_named(instance, solver)
    chosen = validate(method.Settings, dict(settings or {})) if hasattr(method, "Settings") else None
    started = clock.now()
    result = Result(solver, keep, game.referee(instance, keep).score, game.bound(instance))
    if beat and starts_with(beat.plan, keep):
        result.offer(beat.plan, beat.score)
    if len(near) > len(keep) and starts_with(near, keep):
        with suppress(IllegalStep):
            result.offer(near, game.referee(instance, near).score)
    request = Request(instance, keep, near, result.score, seed, budget.iterations, chosen, tracing)
    sampler = _FrameSampler(result.frames)
    for progress in method.search(request):
        _take(instance, result, progress, started)
        sampler.add(progress.frame)
        result.seconds = clock.now() - started
        if watch:
            with clock.paused():
                if not watch(result):
                    break
        if result.seconds >= budget.seconds:
            break
    result.seconds = clock.now() - started
    return result


def solve_all(
    instances: Sequence[Instance], solver: str | None = None, budget: Budget = Budget(), seed: int = 0
) -> Iterator[Result]:
    """As `solve` for each of one game's instances, but far quicker where the solver has a `solve_batch`."""
    for first in range(0, len(instances), BATCH_SIZE):
        some = instances[first : first + BATCH_SIZE]
        game = game_of(some[0])
        solver = solver or game.solvers[0]
        method = solver_named(some[0], solver)
        solve_batch = getattr(method, "solve_batch", lambda many: [Progress()] * len(many))
        started = clock.now()
        answers = solve_batch(some)
        share = (clock.now() - started) / len(some)
        for instance, progress in zip(some, answers, strict=True):
            result = Result(solver, (), None, game.bound(instance), share)
            _take(instance, result, progress, clock.now() - share)
            yield result if result.proven else solve(instance, (), (), solver, budget, seed, beat=result)


def solver_named(instance: Instance, name: str) -> ModuleType:
    names = game_of(instance).solvers
    if name not in names:
        raise InvalidInput(
            _(
                "There is no solver {name} for this game. Choose from: {names}",
                name=quoted(name),
                names=", ".join(names),
            )
        )
    return _load(instance.game, name)


def starts_with(plan: Plan, steps: Plan) -> bool:
    return list(plan[: len(steps)]) == list(steps)


@cache
def _load(game: str, solver: str) -> ModuleType:
    return import_module(f"..games.{game}.{solver}", __package__)


def _take(instance: Instance, result: Result, progress: Progress, started: float) -> None:
    if progress.plan is not None:
        result.offer(progress.plan, game_of(instance).referee(instance, progress.plan).score)
    if progress.bound is not None:
        result.bound = min(result.bound, progress.bound)
    result.note = progress.note or result.note
    if result.score is None:
        return
    if result.score > result.bound:
        raise AssertionError(f"{result.solver} scored {result.score}, above its bound of {result.bound}")
    if not result.history or result.score > result.history[-1][1]:
        result.history.append((clock.now() - started, result.score))


class _FrameSampler:
    """Keeps at most MAX_FRAMES, evenly spaced and ending with the latest, however long a run is."""

    def __init__(self, frames: list[Frame]) -> None:
        self.frames = frames
        self.seen = 0
        self.stride = 1

    def add(self, frame: Frame | None) -> None:
        if frame is None:
            return
        if (self.seen - 1) % self.stride:
            self.frames.pop()  # it was kept only because it was the latest
        if len(self.frames) == MAX_FRAMES:
            del self.frames[1::2]
            self.stride *= 2
        self.frames.append(frame)
        self.seen += 1
