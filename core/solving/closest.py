"""Which pieces of a layout are well placed: those that one best layout has too.

There may be many best layouts. The search for one that keeps many of the player's pieces is greedy, and
takes them by their numbers, so the order in which they were placed plays no part.
"""

from dataclasses import replace
from typing import Any

from core.compiled import clock
from core.contract.game import Plan
from core.contract.schema import Instance
from core.games import game_of
from core.solving.solve import Budget, Result, Watch, solve

SHARE_FOR_ONE_SOLVE = 1 / 4  # of the time that is left


def closest_best(instance: Instance, plan: Plan, best: Result, seconds: float, watch: Watch) -> Result:
    """A layout as good as `best`, whose plan starts with the well-placed pieces.

    Given enough time, no other piece of the player's can be kept as well without a loss.
    """
    game, deadline = game_of(instance), clock.now() + seconds
    pieces = by_piece(instance, plan)

    def shared_with(result: Result) -> list[Any]:
        places = {game.piece(step): step for step in result.plan}
        return [step for step in pieces if places.get(game.piece(step)) == step]

    kept = shared_with(best)

    def try_keeping(keep: Plan, near: Plan = ()) -> None:
        nonlocal best, kept
        if len(kept) < len(pieces) and (left := deadline - clock.now()) > 0:
            found = solve(instance, keep, near, budget=Budget(left * SHARE_FOR_ONE_SOLVE), watch=watch)
            if (found.score, len(shared := shared_with(found))) > (best.score, len(kept)):
                best, kept = replace(best, plan=found.plan, score=found.score), shared

    try_keeping([], near=pieces)
    for suspect in pieces:  # these solves are quick, and often one piece alone is wrong
        if len(kept) < len(pieces) - 1:
            try_keeping([step for step in pieces if step != suspect])
    for step in pieces:
        if step not in kept:
            try_keeping([*kept, step])
    placed = {game.piece(step) for step in kept}
    return replace(best, plan=[*kept, *(step for step in best.plan if game.piece(step) not in placed)])


def by_piece(instance: Instance, plan: Plan) -> list[Any]:
    piece: Any = game_of(instance).piece
    return sorted(plan, key=piece)
