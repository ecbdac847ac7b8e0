"""Upper bounds on a position's score, from games that are easier than the real one.

The one-mineral game. Each minute, build either a free gatherer or a geode robot, which has a price
in the one mineral. It is solved exactly in a Table, and relaxes the real game in two ways: with
obsidian as the mineral, and with ore and obsidian pooled.

The unshared game. Every kind of robot pays from its own copy of the stock, so all can be built as
early as possible, and in the same minute. No real plan has its nth robot of any kind sooner. To the
other kinds, an ore robot yields nothing until it has earned back its own cost.

Play the unshared game up to any minute and read the rest from the obsidian table: that is a bound
too. A real plan may by then have fewer geode robots and so more obsidian, but each price that it
has saved buys at most one more geode robot, and a later one.
"""

from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.games.geodes.instance import MAX_MINUTES, Blueprint
from core.games.geodes.positions import Position


class Table(NamedTuple):
    """The geodes still to be won in the one-mineral game, for every position that a game can reach."""

    geodes: np.ndarray  # int16: rows by stock, from 0 to gatherers × minutes passed, end to end
    row_starts: np.ndarray  # int32 [minutes left, gatherers]


def empty_table(minutes: int, highest_price: int) -> Table:
    rows = min(highest_price, minutes + 1) + 1
    size = (minutes + 1) * rows * (minutes * rows // 4 + 2)
    return Table(np.empty(size, np.int16), np.empty((minutes + 1, rows), np.int32))


@kernel
def fill_table(table: Table, price: int) -> int:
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
    """With as many gatherers as the price, a geode robot follows in every minute once one is paid for."""
    for stock in range(len(row)):
        building = left if stock >= price else max(0, left - 1)
        row[stock] = building * (building - 1) // 2


@inlined
def _fill_row(row: np.ndarray, table: Table, price: int, left: int, gatherers: int) -> None:
    after_gatherer = table.geodes[table.row_starts[left - 1, gatherers + 1] + gatherers :]
    after_geode_robot = table.geodes[table.row_starts[left - 1, gatherers] + gatherers :]
    for stock in range(len(row)):
        row[stock] = after_gatherer[stock]
    can_pay = row[price:]
    for spare in range(len(can_pay)):
        can_pay[spare] = max(can_pay[spare], np.int16(after_geode_robot[spare] + left - 1))


@inlined
def _look_up(table: Table, price: int, left: int, gatherers: int, stock: int) -> int:
    """Gatherers beyond the price add nothing, and nor does the stock that they have gathered."""
    gatherers = min(gatherers, price)
    passed = len(table.row_starts) - 1 - left
    return table.geodes[table.row_starts[left, gatherers] + min(stock, gatherers * passed)]


@inlined
def pooled_bound(pooled_table: Table, costs: Blueprint, now: Position) -> int:
    price = costs.geode_ore + costs.geode_obsidian
    gatherers = now.ore_robots + now.obsidian_robots
    return now.geodes + _look_up(pooled_table, price, now.minutes_left, gatherers, now.ore + now.obsidian)


@inlined
def unshared_bound(obsidian_table: Table, costs: Blueprint, now: Position, bound: int, hasty: bool) -> int:
    """Tighten a bound, reading the table before each geode robot, which is where it is lowest.

    A hasty bound stops once ore no longer holds geode robots back, after which it seldom falls much.
    """
    minutes_left, ore_robots, clay_robots, obsidian_robots, ore, clay, obsidian, geodes = now
    ore_for_ore = ore_for_clay = ore_for_obsidian = ore_for_geode = ore
    repaid_robots = ore_robots
    repaying = 0  # bit n: an ore robot has n more minutes to go before it has earned back its cost
    for left in range(minutes_left, 1, -1):
        if (ore_for_geode >= costs.geode_ore) & (obsidian >= costs.geode_obsidian):
            rest = _look_up(obsidian_table, costs.geode_obsidian, left, obsidian_robots, obsidian)
            bound = min(bound, geodes + rest)
            if hasty and repaid_robots >= costs.geode_ore:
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
