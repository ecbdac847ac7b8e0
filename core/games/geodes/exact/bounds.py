"""Upper bounds on a position's score, from two relaxations: games that are easier than the real one.

The one-mineral game has a single mineral. Each minute you build either a gatherer, which is free, or a
geode robot, which has a price in that mineral. Dynamic programming solves this game exactly, in a
BoundTable. It relaxes the real game in two ways. In the obsidian table, the mineral is obsidian and ore is
free. In the pooled table, ore and obsidian count as the same mineral.

In the unshared game, each kind of robot pays from its own copy of the stock, and several kinds can be
built in one minute. So every robot is built as early as possible, and no real plan has its nth robot of
any kind sooner. One rule makes this bound tighter: a new ore robot adds no ore to the other kinds' copies
until it has earned back its cost.

The two can be combined. Play the unshared game up to any minute, and read the rest from the obsidian
table. At that minute a real plan may have more obsidian, because it has built fewer geode robots. But the
obsidian saved on one geode robot buys at most one geode robot, and at a later minute. So the result is
still an upper bound.
"""

from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.games.geodes.instance import MAX_MINUTES, Blueprint
from core.games.geodes.positions import Position


class BoundTable(NamedTuple):
    """The most geodes still to be gained in the one-mineral game, for every position that can be reached.

    There is one row for each number of minutes left and of gatherers. It has one entry for each stock,
    from 0 to gatherers × minutes passed.
    """

    geodes: np.ndarray  # int16[entry]: all the rows, one after another
    row_starts: np.ndarray  # int32[minutes left, gatherers]: where the row starts in `geodes`


def empty_table(minutes: int, highest_price: int) -> BoundTable:
    rows = min(highest_price, minutes + 1) + 1
    # An average row has half the gatherers and half the minutes passed, hence the division by 4.
    size = (minutes + 1) * rows * (minutes * rows // 4 + 2)
    return BoundTable(np.empty(size, np.int16), np.empty((minutes + 1, rows), np.int32))


@kernel
def fill_table(table: BoundTable, price: int) -> int:
    """Solve the one-mineral game backwards from its last minute. Returns the table's size."""
    minutes = len(table.row_starts) - 1
    size = 0
    for left in range(minutes + 1):
        passed = minutes - left
        for gatherers in range(min(price, passed + 1) + 1):
            table.row_starts[left, gatherers] = size
            row = table.geodes[size : size + gatherers * passed + 1]
            size += len(row)
            if left == 0 or gatherers == price:
                _fill_steady_row(row, price, left)
            else:
                _fill_row(row, table, price, left, gatherers)
    return size


@inlined
def _fill_steady_row(row: np.ndarray, price: int, left: int) -> None:
    """With as many gatherers as the price, a geode robot is built in every minute after the first one."""
    for stock in range(len(row)):
        building = left if stock >= price else max(0, left - 1)
        row[stock] = building * (building - 1) // 2


@inlined
def _fill_row(row: np.ndarray, table: BoundTable, price: int, left: int, gatherers: int) -> None:
    after_gatherer = table.geodes[table.row_starts[left - 1, gatherers + 1] + gatherers :]
    after_geode_robot = table.geodes[table.row_starts[left - 1, gatherers] + gatherers :]
    for stock in range(len(row)):
        row[stock] = after_gatherer[stock]
    can_pay = row[price:]
    for spare in range(len(can_pay)):
        can_pay[spare] = max(can_pay[spare], np.int16(after_geode_robot[spare] + left - 1))


@inlined
def _look_up(table: BoundTable, price: int, left: int, gatherers: int, stock: int) -> int:
    """More gatherers than the price add nothing, so they and their extra stock are not counted."""
    gatherers = min(gatherers, price)
    passed = len(table.row_starts) - 1 - left
    return table.geodes[table.row_starts[left, gatherers] + min(stock, gatherers * passed)]


@inlined
def pooled_bound(pooled_table: BoundTable, costs: Blueprint, now: Position) -> int:
    price = costs.geode_ore + costs.geode_obsidian
    gatherers = now.ore_robots + now.obsidian_robots
    return now.geodes + _look_up(pooled_table, price, now.minutes_left, gatherers, now.ore + now.obsidian)


@inlined
def unshared_bound(
    obsidian_table: BoundTable, costs: Blueprint, now: Position, bound: int, stop_early: bool
) -> int:
    """Lower `bound` by playing the unshared game.

    The obsidian table is read just before each geode robot, because the combined bound is lowest there.
    With `stop_early`, the game stops once there is enough ore for a geode robot in every minute. The bound
    seldom falls much after that.
    """
    minutes_left, ore_robots, clay_robots, obsidian_robots, ore, clay, obsidian, geodes = now
    ore_for_ore = ore_for_clay = ore_for_obsidian = ore_for_geode = ore
    repaid_robots = ore_robots  # the ore robots that have earned back their cost
    repaying = 0  # bit n: an ore robot has n more minutes to go before it has earned back its cost
    for left in range(minutes_left, 1, -1):
        if (ore_for_geode >= costs.geode_ore) & (obsidian >= costs.geode_obsidian):
            rest = _look_up(obsidian_table, costs.geode_obsidian, left, obsidian_robots, obsidian)
            bound = min(bound, geodes + rest)
            if stop_early and repaid_robots >= costs.geode_ore:
                return bound
            ore_for_geode -= costs.geode_ore
            obsidian -= costs.geode_obsidian
            geodes += left - 1
        new_ore_robot = ore_for_ore >= costs.ore_ore
        new_clay_robot = ore_for_clay >= costs.clay_ore
        new_obsidian_robot = (ore_for_obsidian >= costs.obsidian_ore) & (clay >= costs.obsidian_clay)
        repaid_robots += repaying & 1
        repaying = repaying >> 1 | new_ore_robot << min(costs.ore_ore, MAX_MINUTES - 2)
        ore_for_ore += ore_robots - new_ore_robot * costs.ore_ore
        ore_for_clay += repaid_robots - new_clay_robot * costs.clay_ore
        ore_for_obsidian += repaid_robots - new_obsidian_robot * costs.obsidian_ore
        ore_for_geode += repaid_robots
        clay += clay_robots - new_obsidian_robot * costs.obsidian_clay
        obsidian += obsidian_robots
        ore_robots += new_ore_robot
        clay_robots += new_clay_robot
        obsidian_robots += new_obsidian_robot
    return min(bound, geodes)
