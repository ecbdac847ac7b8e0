"""The positions of the exact search, and its move: save for one robot, and build it as soon as possible.

Building the same robot later never helps, because the stock afterwards would be no larger. A robot is
pruned when waiting in its place would lose nothing. There are two such cases:

- The robot comes too late to lead to a geode. An ore robot must also earn back its own cost first.
- There is already enough of its mineral to pay the highest price in every minute that still matters.

Stock above that amount is thrown away. This changes no score, and it lets more positions dominate each
other.
"""

from typing import Any, NamedTuple

import numpy as np

from core.compiled.kernels import inlined
from core.games.geodes.instance import MAX_MINUTES, Blueprint
from core.games.geodes.rules import MINUTES_TO_PAY_OFF

ORE, CLAY, OBSIDIAN, GEODE, WAIT = range(5)  # indices into STEPS

# In a kernel, `int(x)` leaves a 16-bit number as 16 bits. This widens it to 64.
_int64: Any = np.int64


class Position(NamedTuple):
    minutes_left: int
    ore_robots: int
    clay_robots: int
    obsidian_robots: int
    ore: int
    clay: int
    obsidian: int
    geodes: int  # certain by the end: all of a geode robot's geodes are counted when it is built


@inlined
def position_at(rows: np.ndarray, row: int) -> Position:
    return Position(
        _int64(rows[row, 0]),
        _int64(rows[row, 1]),
        _int64(rows[row, 2]),
        _int64(rows[row, 3]),
        _int64(rows[row, 4]),
        _int64(rows[row, 5]),
        _int64(rows[row, 6]),
        _int64(rows[row, 7]),
    )


@inlined
def build_next(costs: Blueprint, now: Position, kind: int) -> tuple[bool, Position]:
    """Whether that robot is worth building next, and the position once it is built."""
    ore_price = (costs.ore_ore, costs.clay_ore, costs.obsidian_ore, costs.geode_ore)[kind]
    clay_price = costs.obsidian_clay if kind == OBSIDIAN else 0
    obsidian_price = costs.geode_obsidian if kind == GEODE else 0
    minutes = 1 + max(
        _waits(ore_price - now.ore, now.ore_robots),
        _waits(clay_price - now.clay, now.clay_robots),
        _waits(obsidian_price - now.obsidian, now.obsidian_robots),
    )
    left = now.minutes_left - minutes
    if left < MINUTES_TO_PAY_OFF[kind] + (costs.ore_ore if kind == ORE else 0):
        return False, now
    ore = now.ore + minutes * now.ore_robots
    clay = now.clay + minutes * now.clay_robots
    obsidian = now.obsidian + minutes * now.obsidian_robots
    # With enough ore no more ore robots are built, so their own price does not count.
    enough_ore = _enough(max(costs.clay_ore, costs.obsidian_ore, costs.geode_ore), now.ore_robots, left)
    enough_clay = _enough(costs.obsidian_clay, now.clay_robots, left)
    enough_obsidian = _enough(costs.geode_obsidian, now.obsidian_robots, left)
    wanted = (ore < enough_ore, clay < enough_clay, obsidian < enough_obsidian, True)[kind]
    return wanted, Position(
        left,
        now.ore_robots + (kind == ORE),
        now.clay_robots + (kind == CLAY),
        now.obsidian_robots + (kind == OBSIDIAN),
        min(ore - ore_price, enough_ore),
        min(clay - clay_price, enough_clay),
        min(obsidian - obsidian_price, enough_obsidian),
        now.geodes + (left if kind == GEODE else 0),
    )


@inlined
def robot_between(earlier: Position, later: Position) -> int:
    if later.ore_robots > earlier.ore_robots:
        return ORE
    if later.clay_robots > earlier.clay_robots:
        return CLAY
    return OBSIDIAN if later.obsidian_robots > earlier.obsidian_robots else GEODE


@inlined
def dominates(one: Position, other: Position) -> bool:
    """Whether `one` has the same minute and robots as `other`, and at least as much of everything else.

    It uses `&`, because `and` would add branches that the processor often predicts wrongly.
    """
    return (
        (one.minutes_left == other.minutes_left)
        & (one.ore_robots == other.ore_robots)
        & (one.clay_robots == other.clay_robots)
        & (one.obsidian_robots == other.obsidian_robots)
        & (one.ore >= other.ore)
        & (one.clay >= other.clay)
        & (one.obsidian >= other.obsidian)
        & (one.geodes >= other.geodes)
    )


@inlined
def _waits(shortfall: int, robots: int) -> int:
    if shortfall <= 0:
        return 0
    if robots == 0:
        return MAX_MINUTES
    # Unsigned division is quicker, because it needs no correction for negative numbers.
    return _int64(np.uint32(shortfall + robots - 1) // np.uint32(robots))


@inlined
def _enough(price: int, robots: int, minutes_left: int) -> int:
    """The stock that pays this price now and in every later minute but the last."""
    return price + max(0, price - robots) * (minutes_left - 2)
