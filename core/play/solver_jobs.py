"""What a player can ask of the solver. Each request is a job in the shared queue."""

import json
from dataclasses import replace

from core.contract.game import Plan
from core.contract.schema import Instance
from core.games import game_of
from core.puzzles.puzzle import Puzzle, digest
from core.solving.queue import QUEUE, Job, Report
from core.solving.review import Review, review
from core.solving.solve import Budget, Result, solve

MOMENT = Budget(seconds=0.2)


def best_plan(owner: str, instance: Instance, keep: Plan = (), near: Plan = ()) -> Job[Result]:
    """Its progress is the Result so far."""
    return QUEUE.submit(
        owner,
        request_key("solve", instance, keep, near),
        lambda report: solve(instance, keep, near, watch=lambda so_far: report(replace(so_far))),
    )


def advice(owner: str, instance: Instance, plan: Plan) -> Job[Result]:
    """The best way on. Where no piece is worth adding, the best plan that is most like this one."""

    def work(report: Report) -> Result:
        onward = solve(instance, keep=plan, watch=lambda so_far: report(replace(so_far)))
        if game_of(instance).step_at(onward.plan, len(plan)) is not None:
            return onward
        anew = solve(instance, near=plan, beat=onward, watch=lambda so_far: report(onward))
        moves_a_piece = any(step not in anew.plan for step in plan)
        return anew if moves_a_piece and anew.score != onward.score else onward

    return QUEUE.submit(owner, request_key("advice", instance, plan), work)


def likest_best(owner: str, instance: Instance, best: Result, near: Plan) -> Job[Result]:
    """A moment's look for a plan as good as the known best, and more like the player's."""

    def work(report: Report) -> Result:
        found = solve(instance, near=near, budget=MOMENT, beat=best, watch=report)
        return replace(found, bound=min(found.bound, best.bound))

    return QUEUE.submit(owner, request_key("likest", instance, best.plan, near), work)


def outlook(owner: str, instance: Instance, plan: Plan) -> Job[tuple[Result, Result]]:
    """Par, and the best that can still be reached."""

    def work(report: Report) -> tuple[Result, Result]:
        reachable = solve(instance, keep=plan, watch=report)
        return solve(instance, beat=reachable, watch=report), reachable

    return QUEUE.submit(owner, request_key("outlook", instance, plan), work)


def graded(owner: str, instance: Instance, plan: Plan, best: Result) -> Job[Review]:
    """Its progress is the share done."""
    return QUEUE.submit(
        owner,
        request_key("review", instance, plan, best.plan, [best.bound]),
        lambda report: review(instance, plan, best=best, watch=report),
    )


def request_key(kind: str, instance: Instance, *plans: Plan) -> str:
    return digest(json.dumps([kind, Puzzle(instance).text, *map(list, plans)], sort_keys=True))
