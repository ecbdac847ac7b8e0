"""The steps worth trying from one position.

Left out, as never better than a step that is listed: people and chips beyond the useful, offers of
more units than will sell, and any ask or flyers but the best for the units sold. Where a step has
more amounts than `breadth`, only evenly spaced ones are listed, and the list says that it is partial.
"""

from math import sqrt

import numpy as np

from core.games.management.terms import UNLIMITED, Record, best_sale, record_type
from core.kernels import inlined

WAIT, HIRE, BUY, SELL, RESEARCH = range(5)

# `item` and `amount` are part-timers and full-timers, or a product and units. `market` is a sale's.
MOVE = record_type("kind item amount market flyers money")
# Moves are written to MOVE[count], and `partial` is set if some were left out for want of breadth.
LISTING = record_type("count partial breadth")


def most_moves(products: int, markets: int, offers: int, breadth: int) -> int:
    return 2 + 4 * breadth + (products + markets) * breadth + offers


@inlined
def add_move(listing: Record, moves: np.ndarray, kind: int, item: int, amount: int, money: int) -> Record:
    move = moves[np.uint64(listing.count)]
    move.kind, move.item, move.amount, move.money, move.market, move.flyers = kind, item, amount, money, 0, 0
    listing.count += 1
    return move


@inlined
def list_hires(listing: Record, moves: np.ndarray, roles: np.ndarray, needed: int, company: Record) -> None:
    """`needed` is the power that the company lacks of the useful."""
    part, full, side = roles[0], roles[1], int(sqrt(listing.breadth))
    most_full = _most_hired(full, company.full_time, needed, company.cash)
    for fulls in _amounts(listing, 0, most_full, side):
        cost, lacking = max(0, fulls) * full.cost, needed - max(0, fulls) * full.power
        for parts in _amounts(
            listing, 0, _most_hired(part, company.part_time, lacking, company.cash - cost), side
        ):
            if parts > 0 or fulls > 0:
                add_move(
                    listing, moves, HIRE, max(0, parts), max(0, fulls), -cost - max(0, parts) * part.cost
                )


@inlined
def list_purchases(
    listing: Record, moves: np.ndarray, rules: Record, caps: np.ndarray, power: int, company: Record
) -> None:
    room = rules.storage
    for product in range(rules.products):
        room -= company.stock[product]
    for product in range(rules.products):
        most = min(power, room, rules.most_bought[product], caps[product] - company.stock[product])
        cost = rules.cost[product]
        for units in _amounts(listing, 1, _affordable(most, cost, company.cash), listing.breadth):
            if units > 0:
                add_move(listing, moves, BUY, product, units, -units * cost)


@inlined
def list_sales(
    listing: Record, moves: np.ndarray, rules: Record, offer: Record, power: int, company: Record
) -> None:
    most = min(offer.most, power, company.stock[offer.product])
    # A market's offers share the breadth, by their sizes.
    breadth = listing.breadth
    if rules.most_sold[offer.product] > breadth:
        breadth = breadth * (most - offer.fewest + 1) // max(1, min(power, company.stock[offer.product]))
    for units in _amounts(listing, offer.fewest, most, max(1, breadth)):
        money, flyers = best_sale(rules, offer, company.chips, units)
        if units >= offer.fewest and money > -UNLIMITED:
            move = add_move(listing, moves, SELL, offer.product, units, money)
            move.market, move.flyers = offer.market, flyers


@inlined
def _amounts(listing: Record, fewest: int, most: int, breadth: int) -> range:
    """From the most down to the fewest, or where they are spaced out, to at most the fewest."""
    if most - fewest < breadth:
        return range(most, fewest - 1, -1)
    listing.partial = 1
    stride = (most - fewest) // breadth + 1
    return range(most, fewest - stride, -stride)


@inlined
def _most_hired(role: Record, employed: int, needed: int, cash: int) -> int:
    if needed <= 0 or role.power == 0:
        return 0
    most = min(role.per_turn, role.max - employed, (needed + role.power - 1) // role.power)
    return max(0, _affordable(most, role.cost, cash))


@inlined
def _affordable(most: int, cost: int, cash: int) -> int:
    if cash < 0:
        return 0
    return most if most * cost <= cash else cash // cost
