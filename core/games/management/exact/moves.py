"""List the moves that are worth trying from one position.

These moves are left out, because a listed move is always at least as good:

- hiring more power, or buying more chips, than any step can use;
- offering more units than will sell;
- any ask or number of flyers except the best for the units sold.

A step may have more possible amounts than `max_amounts`. Then only evenly spaced amounts are listed, and
the list is marked as partial. A search must treat a partial list as something that it dropped.
"""

from math import sqrt
from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined
from core.games.management.exact.arrays import UNLIMITED, InstanceArrays, Record, best_sale, record_type

WAIT, HIRE, BUY, SELL, RESEARCH = range(5)
# A hire has two amounts, and a wrong staff costs money on every later turn. So even a small search tries
# up to this many hires.
MIN_HIRE_AMOUNTS = 64
EXPANSION_WORK = 8  # the fixed cost of one expansion, counted as this many moves


class Move(NamedTuple):
    kind: int
    item: int  # the part-timers hired, or the product traded
    amount: int  # the full-timers hired, or the units traded
    market: int
    flyers: int
    money: int  # the change in cash


MOVE = record_type(" ".join(Move._fields))
# `count` moves are listed. `partial` is 1 if `max_amounts` left some out. `work` is the cost of listing them.
MOVE_LIST = record_type("count partial work max_amounts")


@inlined
def list_moves(
    arrays: InstanceArrays,
    caps: np.ndarray,
    day: Record,
    company: Record,
    power: int,
    move_list: Record,
    moves: np.ndarray,
) -> None:
    rules = arrays.rules[0]
    move_list.count, move_list.partial = 0, 0
    if not day.closed:
        for index in range(day.first_tier, day.end_tier):
            _list_sales(move_list, moves, rules, arrays.tiers[index], power, company)
        if company.cash >= 0:
            _list_hires(move_list, moves, arrays.roles, rules.useful_power - power, company)
            _list_purchases(move_list, moves, rules, caps, power, company)
        if company.chips < rules.useful_chips and company.cash >= rules.chip_cost:
            _add_move(move_list, moves, RESEARCH, 0, 0, -rules.chip_cost)
    _add_move(move_list, moves, WAIT, 0, 0, 0)
    move_list.work = move_list.count + day.end_tier - day.first_tier + EXPANSION_WORK


@inlined
def _add_move(move_list: Record, moves: np.ndarray, kind: int, item: int, amount: int, money: int) -> Record:
    move = moves[np.uint64(move_list.count)]
    move.kind, move.item, move.amount, move.money, move.market, move.flyers = kind, item, amount, money, 0, 0
    move_list.count += 1
    return move


@inlined
def _list_hires(
    move_list: Record, moves: np.ndarray, roles: np.ndarray, needed: int, company: Record
) -> None:
    """`needed` is how much more power the company could still use."""
    part, full = roles[0], roles[1]
    most_full = _most_hired(full, company.full_time, needed, company.cash)
    most_part = _most_hired(part, company.part_time, needed, company.cash)
    # Every pair of counts is a move, so the product of the two numbers of counts must stay in the limit.
    max_amounts = max(move_list.max_amounts, MIN_HIRE_AMOUNTS)
    full_amounts = max(int(sqrt(max_amounts)), max_amounts // (most_part + 1))
    part_amounts = max_amounts // min(full_amounts, most_full + 1)
    for full_index in range(_count_amounts(move_list, 0, most_full, full_amounts)):
        fulls = _people_at(full_index, most_full, full_amounts)
        cost = fulls * full.cost
        most = _most_hired(part, company.part_time, needed - fulls * full.power, company.cash - cost)
        for index in range(_count_amounts(move_list, 0, most, part_amounts)):
            parts = _people_at(index, most, part_amounts)
            if parts or fulls:
                _add_move(move_list, moves, HIRE, parts, fulls, -cost - parts * part.cost)


@inlined
def _list_purchases(
    move_list: Record, moves: np.ndarray, rules: Record, caps: np.ndarray, power: int, company: Record
) -> None:
    room = rules.storage
    for product in range(rules.products):
        room -= company.stock[product]
    for product in range(rules.products):
        most = min(power, room, rules.most_bought[product], caps[product] - company.stock[product])
        cost = rules.cost[product]
        most = _affordable(most, cost, company.cash)
        for index in range(_count_amounts(move_list, 1, most, move_list.max_amounts)):
            units = _amount_at(index, 1, most, move_list.max_amounts)
            _add_move(move_list, moves, BUY, product, units, -units * cost)


@inlined
def _list_sales(
    move_list: Record, moves: np.ndarray, rules: Record, tier: Record, power: int, company: Record
) -> None:
    sellable = min(power, company.stock[tier.product], rules.most_sold[tier.product])
    most, max_amounts = min(tier.most, sellable), move_list.max_amounts
    if sellable > max_amounts:  # a market's tiers share the limit, in proportion to their sizes
        max_amounts = max(1, max_amounts * (most - tier.fewest + 1) // sellable)
    for index in range(_count_amounts(move_list, tier.fewest, most, max_amounts)):
        units = _amount_at(index, tier.fewest, most, max_amounts)
        money, flyers = best_sale(rules, tier, company.chips, units)
        if money > -UNLIMITED:
            move = _add_move(move_list, moves, SELL, tier.product, units, money)
            move.market, move.flyers = tier.market, flyers


@inlined
def _count_amounts(move_list: Record, fewest: int, most: int, max_amounts: int) -> int:
    """How many of the amounts from `fewest` to `most` to try. Marks the list as partial if not all."""
    if most - fewest >= max_amounts:
        move_list.partial = 1
    return min(max_amounts, most - fewest + 1)


@inlined
def _amount_at(index: int, fewest: int, most: int, max_amounts: int) -> int:
    """The amount with this index. The amounts are evenly spaced, from `most` downwards."""
    return most - (index if most - fewest < max_amounts else index * (most - fewest + 1) // max_amounts)


@inlined
def _people_at(index: int, most: int, max_amounts: int) -> int:
    """As `_amount_at`, for people. The last amount is 0, so that one role can be hired alone."""
    return 0 if index == max_amounts - 1 else _amount_at(index, 1, most, max_amounts - 1)


@inlined
def _most_hired(role: Record, employed: int, needed: int, cash: int) -> int:
    if needed <= 0 or role.power == 0:
        return 0
    most = min(role.per_turn, role.max - employed, (needed + role.power - 1) // role.power)
    return max(0, _affordable(most, role.cost, cash))


@inlined
def _affordable(most: int, cost: int, cash: int) -> int:
    return most if most * cost <= cash else cash // cost
