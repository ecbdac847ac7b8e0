"""The steps worth trying from one position.

Left out, as never better than a step that is listed: people and chips beyond the useful, offers of
more units than will sell, and any ask or flyers but the best for the units sold. Where a step has
more amounts than `breadth`, only evenly spaced ones are listed, and the list says that it is partial.
"""

from math import sqrt
from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined
from core.games.management.exact.terms import UNLIMITED, Record, Terms, best_sale, record_type

WAIT, HIRE, BUY, SELL, RESEARCH = range(5)
LEAST_HIRE_BREADTH = 64


class Move(NamedTuple):
    kind: int
    item: int  # part-timers, or a product
    amount: int  # full-timers, or units
    market: int
    flyers: int
    money: int  # what it brings in


MOVE = record_type(" ".join(Move._fields))
# `partial` is set if some moves were left out for want of breadth; `work` counts all that was looked at.
LISTING = record_type("count partial work breadth")


@inlined
def list_moves(
    terms: Terms,
    caps: np.ndarray,
    day: Record,
    company: Record,
    power: int,
    listing: Record,
    moves: np.ndarray,
) -> None:
    rules = terms.rules[0]
    listing.count, listing.partial = 0, 0
    if not day.closed:
        for index in range(day.first_offer, day.end_offer):
            _list_sales(listing, moves, rules, terms.offers[index], power, company)
        if company.cash >= 0:
            _list_hires(listing, moves, terms.roles, rules.useful_power - power, company)
            _list_purchases(listing, moves, rules, caps, power, company)
        if company.chips < rules.useful_chips and company.cash >= rules.chip_cost:
            _add_move(listing, moves, RESEARCH, 0, 0, -rules.chip_cost)
    _add_move(listing, moves, WAIT, 0, 0, 0)
    listing.work = listing.count + day.end_offer - day.first_offer + 8


@inlined
def _add_move(listing: Record, moves: np.ndarray, kind: int, item: int, amount: int, money: int) -> Record:
    move = moves[np.uint64(listing.count)]
    move.kind, move.item, move.amount, move.money, move.market, move.flyers = kind, item, amount, money, 0, 0
    listing.count += 1
    return move


@inlined
def _list_hires(listing: Record, moves: np.ndarray, roles: np.ndarray, needed: int, company: Record) -> None:
    """`needed` is the power that the company lacks of the useful."""
    part, full = roles[0], roles[1]
    most_full = _most_hired(full, company.full_time, needed, company.cash)
    most_part = _most_hired(part, company.part_time, needed, company.cash)
    # The two counts share the breadth.
    breadth = max(listing.breadth, LEAST_HIRE_BREADTH)
    full_breadth = max(int(sqrt(breadth)), breadth // (most_part + 1))
    part_breadth = breadth // min(full_breadth, most_full + 1)
    for full_rung in range(_rungs(listing, 0, most_full, full_breadth)):
        fulls = _head_count(full_rung, most_full, full_breadth)
        cost = fulls * full.cost
        most = _most_hired(part, company.part_time, needed - fulls * full.power, company.cash - cost)
        for rung in range(_rungs(listing, 0, most, part_breadth)):
            parts = _head_count(rung, most, part_breadth)
            if parts or fulls:
                _add_move(listing, moves, HIRE, parts, fulls, -cost - parts * part.cost)


@inlined
def _list_purchases(
    listing: Record, moves: np.ndarray, rules: Record, caps: np.ndarray, power: int, company: Record
) -> None:
    room = rules.storage
    for product in range(rules.products):
        room -= company.stock[product]
    for product in range(rules.products):
        most = min(power, room, rules.most_bought[product], caps[product] - company.stock[product])
        cost = rules.cost[product]
        most = _affordable(most, cost, company.cash)
        for rung in range(_rungs(listing, 1, most, listing.breadth)):
            units = _rung(rung, 1, most, listing.breadth)
            _add_move(listing, moves, BUY, product, units, -units * cost)


@inlined
def _list_sales(
    listing: Record, moves: np.ndarray, rules: Record, offer: Record, power: int, company: Record
) -> None:
    at_hand = min(power, company.stock[offer.product], rules.most_sold[offer.product])
    most, breadth = min(offer.most, at_hand), listing.breadth
    if at_hand > breadth:  # a market's offers share the breadth, by their sizes
        breadth = max(1, breadth * (most - offer.fewest + 1) // at_hand)
    for rung in range(_rungs(listing, offer.fewest, most, breadth)):
        units = _rung(rung, offer.fewest, most, breadth)
        money, flyers = best_sale(rules, offer, company.chips, units)
        if money > -UNLIMITED:
            move = _add_move(listing, moves, SELL, offer.product, units, money)
            move.market, move.flyers = offer.market, flyers


@inlined
def _rungs(listing: Record, fewest: int, most: int, breadth: int) -> int:
    """How many of the amounts from `fewest` to `most` to try."""
    if most - fewest >= breadth:
        listing.partial = 1
    return min(breadth, most - fewest + 1)


@inlined
def _rung(rung: int, fewest: int, most: int, breadth: int) -> int:
    """The amounts to try, evenly spaced from the most down."""
    return most - (rung if most - fewest < breadth else rung * (most - fewest + 1) // breadth)


@inlined
def _head_count(rung: int, most: int, breadth: int) -> int:
    """The same for people, where the last to try is always none."""
    return 0 if rung == breadth - 1 else _rung(rung, 1, most, breadth - 1)


@inlined
def _most_hired(role: Record, employed: int, needed: int, cash: int) -> int:
    if needed <= 0 or role.power == 0:
        return 0
    most = min(role.per_turn, role.max - employed, (needed + role.power - 1) // role.power)
    return max(0, _affordable(most, role.cost, cash))


@inlined
def _affordable(most: int, cost: int, cash: int) -> int:
    return most if most * cost <= cash else cash // cost
