"""What a player can ask of the solver. Each request is a job in the queue, and asking again finds it."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, TypeVar

from core.contract.game import Plan
from core.contract.schema import Instance
from core.games import game_of
from core.hosting.limits import SOLVES, Caller
from core.play.advice import Prospects
from core.play.practice import Suggestion, suggest
from core.puzzles.puzzle import Puzzle, digest
from core.solving.causes import Diagnosis, diagnose
from core.solving.closest import closest_best
from core.solving.queue import QUEUE, Job, Report
from core.solving.review import Review, review
from core.solving.solve import Budget, Result, Watch, solve

T = TypeVar("T")

TIE_BREAK_BUDGET = Budget(seconds=0.2)
LESSON_SECONDS = 3  # the player is waiting, and an estimate is enough to learn from
PAR_CHECK_BUDGET = Budget(seconds=1)  # a hint is already in hand, and the player is waiting


def job_for(caller: Caller, request: object, work: Callable[[Report], T], size: int = 1) -> Job[T]:
    """`request` is all that the result depends on, as instances and JSON values."""
    key = digest(json.dumps(request, sort_keys=True, default=_plain))
    if job := QUEUE.find(caller.device, key):
        return job
    SOLVES.spend(caller)
    return QUEUE.submit(caller.device, key, work, size=size)


def best_plan(caller: Caller, instance: Instance, keep: Plan = (), near: Plan = ()) -> Job[Result]:
    """Its progress is the Result so far."""
    return job_for(
        caller,
        ("solve", instance, keep, near),
        lambda report: solve(instance, keep, near, watch=lambda so_far: report(replace(so_far))),
    )


def hint(caller: Caller, instance: Instance, plan: Plan) -> Job[Prospects]:
    """Its progress is the Prospects so far."""
    return job_for(caller, ("hint", instance, plan), lambda report: prospects(instance, plan, report))


def prospects(instance: Instance, plan: Plan, report: Report) -> Prospects:
    game = game_of(instance)
    onward = solve(instance, keep=plan, watch=lambda so_far: report(Prospects(replace(so_far))))
    can_go_on = game.step_at(onward.plan, len(plan)) is not None
    # Par may depend on hidden cards, and without a proof for `onward` it is rarely proven to have gone.
    if not plan or game.has_cards or (can_go_on and not onward.proven):
        return Prospects(onward)

    def watch(so_far: Result) -> bool:
        return report(Prospects(onward))

    anew = solve(instance, beat=onward, budget=PAR_CHECK_BUDGET if can_go_on else Budget(), watch=watch)
    if anew.score == onward.score:
        return Prospects(onward)
    if game.wait_step is None:
        anew = closest_best(instance, plan, anew, PAR_CHECK_BUDGET.seconds, watch)
        if all(step in anew.plan for step in plan):  # it only adds what the first search missed
            return Prospects(replace(anew, plan=[*plan, *anew.plan[len(plan) :]]))
    return Prospects(onward, anew)


def par_and_reachable(caller: Caller, instance: Instance, plan: Plan) -> Job[tuple[Result, Result]]:
    def work(report: Report) -> tuple[Result, Result]:
        reachable = solve(instance, keep=plan, watch=lambda so_far: report(None))
        return solve(instance, beat=reachable, watch=lambda so_far: report(None)), reachable

    return job_for(caller, ("par", instance, plan), work)


class Lesson(NamedTuple):
    best: Result  # of the plans as good as the known best, one that is like the player's
    diagnosis: Diagnosis
    next_puzzle: Suggestion


def lesson(
    caller: Caller, puzzle: Puzzle, plan: Plan, best: Result, known: Instance | None = None
) -> Job[Lesson]:
    def work(report: Report) -> Lesson:
        def watch(so_far: Result) -> bool:
            return report(None)

        closest = _closest_optimum(puzzle.instance, plan, best, watch)
        diagnosis = diagnose(puzzle.instance, plan, closest, LESSON_SECONDS, known, watch)
        next_puzzle = suggest(puzzle.instance, puzzle.origin.get("preset"), diagnosis.leading)
        return Lesson(closest, diagnosis, next_puzzle)

    request = "lesson", puzzle.instance, puzzle.origin, plan, best.plan, best.bound, known
    return job_for(caller, request, work)


def graded(caller: Caller, instance: Instance, plan: Plan, best: Result) -> Job[Review]:
    """Its progress is the share done."""
    return job_for(
        caller,
        ("review", instance, plan, best.plan, best.bound),
        lambda report: review(instance, plan, best=best, watch=report),
    )


def _closest_optimum(instance: Instance, plan: Plan, best: Result, watch: Watch) -> Result:
    if game_of(instance).wait_step is None:
        return closest_best(instance, plan, best, TIE_BREAK_BUDGET.seconds, watch)
    found = solve(instance, near=plan, budget=TIE_BREAK_BUDGET, beat=best, watch=watch)
    return replace(found, bound=min(found.bound, best.bound))


def _plain(value: Instance | Plan) -> object:
    return Puzzle(value).text if isinstance(value, Instance) else list(value)
