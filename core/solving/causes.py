"""Splits the gap between a plan and the best one into its causes, for any game."""

from collections.abc import Callable
from dataclasses import dataclass

from core.compiled import clock
from core.contract.causes import Cause, Hindsight, Solved
from core.contract.game import Plan
from core.contract.schema import Instance
from core.games import game_of
from core.solving.solve import Budget, Result, solve

SHARE_FOR_ONE_SOLVE = 1 / 3  # of the time that is left, since a game needs several


@dataclass(frozen=True)
class Diagnosis:
    causes: list[Cause]  # the largest first
    proven: bool  # if not, the amounts add up to the gap to the best plan found, and are estimates

    @property
    def leading(self) -> Cause | None:
        """The largest that the player could have avoided, or else the largest."""
        costly = [cause for cause in self.causes if cause.amount]
        return min(costly, key=lambda cause: cause.needs_foresight, default=None)


def diagnose(
    instance: Instance,
    plan: Plan,
    best: Result,
    seconds: float = Budget.seconds,
    known: Instance | None = None,
    watch: Callable[[Result], bool] | None = None,
) -> Diagnosis:
    game, deadline, results = game_of(instance), clock.now() + seconds, [best]

    def solve_variation(instance: Instance, keep: Plan = (), near: Plan = ()) -> Solved:
        budget = Budget((deadline - clock.now()) * SHARE_FOR_ONE_SOLVE)
        results.append(solve(instance, keep, near, budget=budget, watch=watch))
        return _solved(results[-1])

    known = known or game.visible(instance, [])
    causes = game.causes(Hindsight(instance, plan, _solved(best), known, solve_variation))
    return Diagnosis(
        sorted(causes, key=lambda cause: -cause.amount), all(result.proven for result in results)
    )


def _solved(result: Result) -> Solved:
    assert result.score is not None, "a default solver's first slice gives a whole plan"
    return Solved(result.plan, result.score)
