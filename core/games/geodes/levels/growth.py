"""The kernels of the minute-by-minute search in levels.py. A level is an array of one minute's plans."""

from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.games.geodes.positions import CLAY, GEODE, OBSIDIAN, ORE, WAIT
from core.games.geodes.rules import State

# A plan's last step, the index of the rest in the level before, and the state that it leads to.
PLAN = np.dtype([("step", np.int8), ("parent", np.int32), ("robots", np.int8, 4), ("stock", np.int16, 4)])


class Pruning(NamedTuple):
    prices: np.ndarray  # [robot, mineral]
    largest_costs: np.ndarray  # [mineral]
    last_calls: np.ndarray  # [mineral]: with this many minutes left or fewer, rule 4 wants some in stock
    no_delay: bool
    no_hoarding: bool
    enough_robots: bool
    deadlines: bool
    bound: bool


class Sieve(NamedTuple):
    """What is known of a level, as far as it has been sifted."""

    most_sure: int  # the most geodes that any of its plans is sure of
    survivors: int
    leader: int  # a survivor that is sure of that many
    by_geodes: np.ndarray  # [geodes held]: survivors


def first_level(state: State) -> np.ndarray:
    """Its step is never a wait, since rule 1 must not blame a plan for a wait that it was given."""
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
    """Extend parents[first:last] under rules 1 to 4, into plans[grown:]. Returns the two new tallies."""
    for index in range(first, last):
        for step in range(WAIT + 1):
            if _allowed(parents[index], step, pruning):
                plan = plans[grown]
                plan.parent = index
                _take_step(parents[index], step, pruning, plan)
                if not (pruning.deadlines and _overdue(plan, pruning, left)):
                    grown += 1
                    most_sure = max(most_sure, _sure_geodes(plan, left))
    return grown, most_sure


@kernel
def sift(plans: np.ndarray, first: int, last: int, sieve: Sieve, pruning: Pruning, left: int) -> Sieve:
    """Apply rule 5 to plans[first:last], moving the survivors up to the earlier ones."""
    most_sure, survivors, leader, by_geodes = sieve
    for index in range(first, last):
        sure = _sure_geodes(plans[index], left)
        if pruning.bound and sure + left * (left - 1) // 2 < most_sure:
            continue
        plans[survivors] = plans[index]
        by_geodes[plans[survivors].stock[GEODE]] += 1
        if sure > _sure_geodes(plans[leader], left):
            leader = survivors
        survivors += 1
    return Sieve(most_sure, survivors, leader, by_geodes)


@inlined
def _allowed(plan: np.record, step: int, pruning: Pruning) -> bool:
    if step == WAIT:
        return not (pruning.no_hoarding and _covers(plan, pruning.largest_costs, 0))
    if pruning.enough_robots and step != GEODE and plan.robots[step] >= pruning.largest_costs[step]:
        return False
    if pruning.no_delay and plan.step == WAIT and _covers(plan, pruning.prices[step], 1):
        return False
    return _covers(plan, pruning.prices[step], 0)


@inlined
def _covers(plan: np.record, price: np.ndarray, waits_ago: int) -> bool:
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
def _overdue(plan: np.record, pruning: Pruning, left: int) -> bool:
    overdue = False
    for mineral in range(GEODE + 1):
        overdue |= plan.stock[mineral] == 0 and left <= pruning.last_calls[mineral]
    return overdue


@inlined
def _sure_geodes(plan: np.record, left: int) -> int:
    return plan.stock[GEODE] + plan.robots[GEODE] * left
