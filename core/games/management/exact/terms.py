"""An instance's numbers as flat arrays, for the exact solver's kernels."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from core.compiled.kernels import inlined
from core.games.management.instance import MAX_PRODUCTS, MAX_UNITS, NO_AID, Demand, Management, Role

Record = Any  # one element of a structured array
UNLIMITED = 2**60


def record_type(numbers: str, lists: str = "") -> np.dtype:
    """A record of these whole numbers, and of these lists with one number for each product."""
    nested = [(name, np.int64, (MAX_PRODUCTS,)) for name in lists.split()]
    return np.dtype([(name, np.int64) for name in numbers.split()] + nested, align=True)


ROLE = record_type("cost settlement power max per_turn")
# `useful_power` and `useful_chips` are the most that can make a difference to any step.
RULES = record_type(
    "turns products markets storage useful_power useful_chips "
    "chip_cost chip_edge flyer_cost flyer_max flyer_edge",
    lists="cost most_bought most_sold",
)
# A turn's offers are those from `first_offer` up to, but not including, `end_offer`.
DAY = record_type("closed fee first_offer end_offer", lists="spoil")
# From `fewest` to `most` units all sell in this market, at any competing price up to `bid`.
OFFER = record_type("market product price bid fewest most")


class Terms(NamedTuple):
    rules: np.ndarray  # RULES[1]
    roles: np.ndarray  # ROLE[2]: part-time, full-time; `max` leaves out people who could add nothing
    days: np.ndarray  # DAY[turns]
    offers: np.ndarray  # OFFER[]


class Lots(NamedTuple):
    """The most units that one step can move, by product."""

    bought: list[int]
    sold: list[int]


def lots_of(instance: Management) -> Lots:
    power = sum(role.power * min(role.max, role.per_turn * instance.turns) for role in instance.roles)
    handled = _least(power, instance.storage)
    sold = [0] * len(instance.products)
    for market in instance.markets:
        product = instance.product_index[market.product]
        sold[product] = max(sold[product], _least(handled, market.volume))
    return Lots([_least(handled, product.supply) for product in instance.products], sold)


def terms_of(instance: Management) -> Terms:
    lots = lots_of(instance)
    days, offers = _calendar(instance, lots)
    useful_power = max(lots.bought + lots.sold)
    research, flyers = instance.research or NO_AID, instance.flyers or NO_AID
    undercut = int((offers["price"] - offers["bid"]).max(initial=0))
    useful_chips = min(_enough(undercut, research.edge), research.max, instance.turns)
    costs = [product.cost for product in instance.products]
    rules = (
        *(instance.turns, len(costs), len(instance.markets)),
        *(_least(UNLIMITED, instance.storage), useful_power, useful_chips),
        *(research.cost, research.edge, flyers.cost, flyers.max, flyers.edge),
        *map(_by_product, (costs, lots.bought, lots.sold)),
    )
    roles = [_role_row(role, useful_power) for role in instance.roles]
    return Terms(np.array([rules], RULES), np.array(roles, ROLE), days, offers)


def stock_caps(instance: Management) -> list[int]:
    """By product, a stock that some best plan never buys beyond.

    Stock is at most what the turns so far could buy, and need not be more than the turns to come
    could sell or spoil. Without cards all turns are alike, so a purchase loses nothing by waiting
    until after the next sale, unless that sale needs it.
    """
    caps = []
    for product, (bought, sold) in enumerate(zip(*lots_of(instance), strict=True)):
        cap = instance.turns * bought * sold // max(1, bought + sold)
        if instance.cards:
            cap += sum([day.spoil[product] for day in instance.calendar])
        else:
            cap = min(cap, max(0, bought + sold - 1))
        caps.append(_least(min(cap, instance.turns * bought), instance.storage))
    return caps


@inlined
def best_sale(rules: Record, offer: Record, chips: int, units: int) -> tuple[int, int]:
    """The most money that selling these units can bring, and the fewest flyers that bring it.

    The money is -UNLIMITED if they cannot all be sold. Each flyer adds the same amount until the
    ask meets the price, so only the ends of that stretch need trying.
    """
    ask = offer.bid + chips * rules.chip_edge
    best, best_flyers = (units * min(ask, offer.price) if ask >= 1 else -UNLIMITED), 0
    if ask < offer.price and rules.flyer_edge > 0:
        legal = 1 if ask >= 1 else -ask // rules.flyer_edge + 1
        below_price = (offer.price - ask) // rules.flyer_edge
        for wanted in (legal, below_price, below_price + 1):
            flyers = min(wanted, rules.flyer_max)
            money = units * min(ask + flyers * rules.flyer_edge, offer.price) - flyers * rules.flyer_cost
            if flyers >= legal and money > best:
                best, best_flyers = money, flyers
    return best, best_flyers


def _role_row(role: Role, useful_power: int) -> tuple[int, ...]:
    most = min(role.max, _enough(useful_power, role.power))
    return role.cost, role.settlement, role.power, most, role.per_turn


def _calendar(instance: Management, lots: Lots) -> tuple[np.ndarray, np.ndarray]:
    products = [instance.product_index[market.product] for market in instance.markets]
    offer_size = OFFER.itemsize // 8
    days: list[int] = []
    offers: list[int] = []
    for day, alike in groupby(instance.calendar):
        first = len(offers) // offer_size
        for market, demand in enumerate(() if day.closed else day.demand):
            for bid, fewest, most in _tiers(demand, lots.sold[products[market]]):
                offers += market, products[market], demand.price, bid, fewest, most
        row = [day.closed, day.fee, first, len(offers) // offer_size, *_by_product(day.spoil)]
        days += row * len(list(alike))
    return np.array(days, np.int64).view(DAY), np.array(offers, np.int64).view(OFFER)


def _tiers(demand: Demand, largest: int) -> Iterator[tuple[int, int, int]]:
    """(bid to meet, fewest units, most units): the more units, the more rivals must be undercut."""
    if demand.price < 1:
        return
    room = MAX_UNITS if demand.volume is None else demand.volume
    for bid, units in () if demand.volume is None else demand.rivals:
        if bid >= demand.price or room < 1:
            break
        most, room = min(room, largest), room - units
        if most > max(room, 0):
            yield bid, max(room, 0) + 1, most
    if min(room, largest) >= 1:
        yield demand.price, 1, min(room, largest)


def _by_product(numbers: Any) -> list[int]:
    return [*numbers, *[0] * (MAX_PRODUCTS - len(numbers))]


def _least(number: int, limit: int | None) -> int:
    return number if limit is None else min(number, limit)


def _enough(wanted: int, each: int) -> int:
    """How many it takes to reach what is wanted; none, if each adds nothing."""
    return -(-wanted // each) if each else 0
