"""What each step of an attempt cost.

A step's loss is the best score before it less the best score after it. Every position's best is
known to lie in a range, which is a single number once proven, and the losses follow from those.

A layout has no order of its own, so its well-placed pieces are graded first, and then the others.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property, partial
from itertools import accumulate
from typing import Any, NamedTuple

from core.compiled import clock
from core.contract.errors import InvalidInput
from core.contract.game import Plan
from core.contract.schema import Instance
from core.games import game_of
from core.i18n import _
from core.solving.causes import Diagnosis, diagnose
from core.solving.closest import by_piece, closest_best
from core.solving.solve import Budget, Result, solve, starts_with

MAX_STEPS = 500
SHARE_FOR_CLOSEST = 1 / 3  # of the time for the steps
SHARE_FOR_CAUSES = 1 / 3  # of that time again
# Shares of the distance between doing nothing and par.
MISTAKE_SHARE = 0.02
BLUNDER_SHARE = 0.05


class Grade(StrEnum):
    BEST = "best"
    UNSURE = "unsure"  # not proven to lose anything, nor to lose nothing
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"


class Range(NamedTuple):
    low: int
    high: int

    @property
    def exact(self) -> int | None:
        return self.low if self.low == self.high else None

    def __str__(self) -> str:
        return str(self.low) if self.low == self.high else f"{self.low}–{self.high}"


@dataclass(frozen=True)
class StepReview:
    index: int  # its place in the plan, from 0
    step: Any
    reachable: Range  # the best score before it
    loss: Range
    grade: Grade
    better: Any  # the step that the best known plan takes instead, if this one surely lost
    earlier: Sequence[int]  # the indices of the steps that were graded before it
    instance: Instance = field(repr=False)
    plan: Plan = field(repr=False)

    @property
    def reason(self) -> str | None:
        """Why it surely lost something, and what it cost."""
        if self.better is None:
            return None
        why = game_of(self.instance).explain(self.instance, self.before(self.plan), self.step, self.better)
        return _("{why} Cost: {loss}.", why=why, loss=self.loss)

    @property
    def habit(self) -> Hashable:
        """Equal for steps that made the same kind of error, whatever their numbers. Each piece is its own."""
        return game_of(self.instance).piece(self.step), _words_of(self.step), _words_of(self.better)

    def before(self, plan: Plan) -> Plan:
        """The position in which the step was graded."""
        return [plan[index] for index in self.earlier]


class Finding(NamedTuple):
    cause: str
    amount: int
    lesson: str


@dataclass(frozen=True)
class Review:
    score: int | None
    best: Result
    steps: list[StepReview]  # in the plan's order
    order: Sequence[int]  # the indices of the plan's steps, as they were graded
    stopping_loss: Range | None
    find_causes: Callable[[], Diagnosis] = field(repr=False, compare=False)

    @cached_property
    def diagnosis(self) -> Diagnosis:
        """Worked out when it is first asked for."""
        return self.find_causes()

    @property
    def causes(self) -> list[Finding]:
        return [Finding(cause.name, cause.amount, cause.lesson()) for cause in self.diagnosis.causes]

    @property
    def habits(self) -> list[list[StepReview]]:
        """The costly steps, grouped by habit. The costliest comes first, of the groups and within each."""
        groups = defaultdict(list)
        for step in self.costliest:
            groups[step.habit].append(step)
        return sorted(groups.values(), key=lambda steps: -sum(step.loss.low for step in steps))

    @property
    def proven(self) -> bool:
        return self.best.proven and all(step.loss.exact is not None for step in self.steps)

    @property
    def costliest(self) -> list[StepReview]:
        costly = (step for step in self.steps if step.loss.low)
        return sorted(costly, key=lambda step: (-step.loss.low, len(step.earlier)))

    @property
    def mistakes(self) -> list[StepReview]:
        mistakes = (step for step in self.steps if step.grade in (Grade.MISTAKE, Grade.BLUNDER))
        return sorted(mistakes, key=lambda step: len(step.earlier))

    def without(self, turns: Sequence[int]) -> "Review":
        """Leaves out steps that the player did not choose. Turns count from 1."""
        return replace(self, steps=[step for step in self.steps if step.index + 1 not in turns])


def review(
    instance: Instance,
    plan: Plan,
    seconds: float = Budget.seconds,
    best: Result | None = None,
    watch: Callable[[float], bool] = lambda share_done: True,
) -> Review:
    """Grade a legal plan. The optimum, unless given, gets `seconds`, and the steps as much again."""
    if len(plan) > MAX_STEPS:
        raise InvalidInput(
            _("A review takes up to {limit} steps, not {count}.", limit=MAX_STEPS, count=len(plan))
        )
    game = game_of(instance)
    score = game.referee(instance, plan).score
    best = best or solve(instance, budget=Budget(seconds), watch=lambda so_far: watch(0))
    deadline = clock.now() + seconds
    order: Sequence[int] = range(len(plan))
    if game.wait_step is None and plan:
        best = closest_best(instance, plan, best, seconds * SHARE_FOR_CLOSEST, lambda so_far: watch(0))
        order = _well_placed_first(instance, plan, best.plan)
    positions = _solve_positions(instance, [plan[index] for index in order], best, deadline, watch)
    # A position is no worse than a later one, and no better than an earlier one.
    lows = list(accumulate((_score(position) for position in reversed(positions)), max))[::-1]
    highs = list(accumulate((position.bound for position in positions), min))
    idle = game.idle_score(instance)
    distance = None if idle is None else lows[0] - idle
    steps = []
    for count, index in enumerate(order):
        step, reachable = plan[index], Range(lows[count], highs[count])
        loss = Range(max(0, reachable.low - highs[count + 1]), reachable.high - lows[count + 1])
        better = _instead(instance, step, positions[count].plan, count) if loss.low else None
        grade = _grade(loss, distance)
        steps.append(StepReview(index, step, reachable, loss, grade, better, order[:count], instance, plan))
    stopping_loss = None if score is None else Range(lows[-1] - score, highs[-1] - score)
    steps.sort(key=lambda step: step.index)
    find_causes = partial(diagnose, instance, plan, positions[0], seconds * SHARE_FOR_CAUSES)
    return Review(score, positions[0], steps, order, stopping_loss, find_causes)


def _words_of(step: Any) -> Hashable:
    """A step without its numbers."""
    return (
        frozenset(part for part in step.values() if isinstance(part, str)) if isinstance(step, dict) else step
    )


def _well_placed_first(instance: Instance, plan: Plan, best: Plan) -> list[int]:
    well_placed = list(best[: len(plan)])
    ordered = sorted(by_piece(instance, plan), key=lambda step: step not in well_placed)
    return [plan.index(step) for step in ordered]


def _instead(instance: Instance, step: Any, best: Plan, count: int) -> Any:
    """Where the best plan has the same piece, or else what it does after that many steps."""
    game = game_of(instance)
    same_piece = (other for other in best[count:] if game.piece(other) == game.piece(step))
    return next(same_piece, game.step_at(best, count))


def _solve_positions(
    instance: Instance, plan: Plan, best: Result, deadline: float, watch: Callable[[float], bool]
) -> list[Result]:
    """The best from the start and after each step. Going backwards gives each solve a plan to beat."""
    later: list[Result] = []
    for kept in range(len(plan), 0, -1):
        if later and later[-1].score == best.bound:
            later.append(replace(later[-1], bound=best.bound))
            continue
        # Early positions are the hard ones, so each may take half of the time that is left.
        share = Budget((deadline - clock.now()) / min(kept, 2))
        beat = later[-1] if later and not starts_with(best.plan, plan[:kept]) else best
        later.append(
            solve(
                instance,
                plan[:kept],
                beat=beat,
                budget=share,
                watch=lambda so_far: watch(len(later) / len(plan)),
            )
        )
    if later and _score(later[-1]) > _score(best):
        best = replace(best, plan=later[-1].plan, score=later[-1].score)
    return [best, *reversed(later)]


def _score(result: Result) -> int:
    assert result.score is not None, "a default solver's first slice gives a whole plan"
    return result.score


def _grade(loss: Range, distance: int | None) -> Grade:
    if loss.low == 0:
        return Grade.BEST if loss.high == 0 else Grade.UNSURE
    if distance is None:  # doing nothing has no score to measure from
        return Grade.MISTAKE
    if loss.low >= BLUNDER_SHARE * distance:
        return Grade.BLUNDER
    return Grade.MISTAKE if loss.low >= MISTAKE_SHARE * distance else Grade.INACCURACY
