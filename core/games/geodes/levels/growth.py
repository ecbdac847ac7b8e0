"""The kernels of the breadth-first search. A level is an array PLAN[plan] of one minute's plans."""

from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.games.geodes.positions import CLAY, GEODE, OBSIDIAN, ORE, WAIT
from core.games.geodes.rules import State

# A plan is stored as its last step, the index of its parent in the level before, and its state.
PLAN = np.dtype([("step", np.int8), ("parent", np.int32), ("robots", np.int8, 4), ("stock", np.int16, 4)])


class Pruning(NamedTuple):
    prices: np.ndarray  # int64[robot, mineral]: what the robot costs
    largest_costs: np.ndarray  # int64[mineral]: the most of it that any robot costs
    deadline_minutes: np.ndarray  # int64[mineral]: from this many minutes left, rule 4 requires some in stock
    no_delay: bool
    no_hoarding: bool
    enough_robots: bool
    deadlines: bool
    bound: bool


class LevelSummary(NamedTuple):
    """What is known about the part of a level that rule 5 has checked so far."""

    most_sure: int  # the most geodes that any of its plans is sure of
    survivors: int
    best_index: int  # the index of a survivor that is sure of that many
    by_geodes: np.ndarray  # int64[geodes held]: how many survivors hold that many


def first_level(state: State) -> np.ndarray:
    """The level to start from. Its step is not a wait, so that rule 1 ignores a wait in the kept steps."""
    return np.array([(ORE, 0, state.robots, state.stock)], PLAN)


@kernel
def grow(
    parents: np.ndarray,
    first: int,
    last: int,
    plans: np.ndarray,
    grown: int,
    most_sure: int,
    pruning: Pruning,
    left: int,
) -> tuple[int, int]:
    """Extend parents[first:last] by every step that rules 1 to 4 allow, and write them to plans[grown:].

    Returns the new values of `grown` and `most_sure`.
    """
    for index in range(first, last):
        for step in range(WAIT + 1):
            if _allowed(parents[index], step, pruning):
                plan = plans[grown]
                plan.parent = index
                _take_step(parents[index], step, pruning, plan)
                if not (pruning.deadlines and _misses_deadline(plan, pruning, left)):
                    grown += 1
                    most_sure = max(most_sure, _sure_geodes(plan, left))
    return grown, most_sure


@kernel
def prune_by_bound(
    plans: np.ndarray, first: int, last: int, summary: LevelSummary, pruning: Pruning, left: int
) -> LevelSummary:
    """Apply rule 5 to plans[first:last], and move the survivors to the front of the array."""
    most_sure, survivors, best_index, by_geodes = summary
    for index in range(first, last):
        sure = _sure_geodes(plans[index], left)
        if pruning.bound and sure + left * (left - 1) // 2 < most_sure:
            continue
        plans[survivors] = plans[index]
        by_geodes[plans[survivors].stock[GEODE]] += 1
        if sure > _sure_geodes(plans[best_index], left):
            best_index = survivors
        survivors += 1
    return LevelSummary(most_sure, survivors, best_index, by_geodes)


@inlined
def _allowed(plan: np.record, step: int, pruning: Pruning) -> bool:
    if step == WAIT:
        return not (pruning.no_hoarding and _can_pay(plan, pruning.largest_costs, 0))
    if pruning.enough_robots and step != GEODE and plan.robots[step] >= pruning.largest_costs[step]:
        return False
    if pruning.no_delay and plan.step == WAIT and _can_pay(plan, pruning.prices[step], 1):
        return False
    return _can_pay(plan, pruning.prices[step], 0)


@inlined
def _can_pay(plan: np.record, price: np.ndarray, waits_ago: int) -> bool:
    """Whether the plan can pay this price now, or, if `waits_ago` is 1, could before its last wait."""
    return (
        (plan.stock[ORE] - waits_ago * plan.robots[ORE] >= price[ORE])
        & (plan.stock[CLAY] - waits_ago * plan.robots[CLAY] >= price[CLAY])
        & (plan.stock[OBSIDIAN] - waits_ago * plan.robots[OBSIDIAN] >= price[OBSIDIAN])
    )


@inlined
def _take_step(parent: np.record, step: int, pruning: Pruning, plan: np.record) -> None:
    plan.step = step
    for mineral in range(GEODE + 1):
        price = 0 if step == WAIT else pruning.prices[step, mineral]
        plan.stock[mineral] = parent.stock[mineral] - price + parent.robots[mineral]
        plan.robots[mineral] = parent.robots[mineral] + (mineral == step)


@inlined
def _misses_deadline(plan: np.record, pruning: Pruning, left: int) -> bool:
    missed = False
    for mineral in range(GEODE + 1):
        missed |= plan.stock[mineral] == 0 and left <= pruning.deadline_minutes[mineral]
    return missed


@inlined
def _sure_geodes(plan: np.record, left: int) -> int:
    return plan.stock[GEODE] + plan.robots[GEODE] * left
