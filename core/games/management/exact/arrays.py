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
# More power than `useful_power`, or more chips than `useful_chips`, would change no step.
# `most_bought` and `most_sold` are the most units in one step.
RULES = record_type(
    "turns products markets storage useful_power useful_chips "
    "chip_cost chip_edge flyer_cost flyer_max flyer_edge",
    lists="cost most_bought most_sold",
)
# One turn's cards. Its price tiers are tiers[first_tier:end_tier].
DAY = record_type("closed fee first_tier end_tier", lists="spoil")
# To sell more units in a market, a company must match lower bids, so the market has tiers. Any number of
# units from `fewest` to `most` all sell if the competing price is at most `bid`. No ask may exceed `price`.
PRICE_TIER = record_type("market product price bid fewest most")


class InstanceArrays(NamedTuple):
    rules: np.ndarray  # RULES[1]
    roles: np.ndarray  # ROLE[2]: part-time, full-time; `max` leaves out people who could add nothing
    days: np.ndarray  # DAY[turns]
    tiers: (
        np.ndarray
    )  # PRICE_TIER[tier]: by turn, then by market; neighbouring turns that are equal share theirs


class LargestTrades(NamedTuple):
    """For each product, the most units that one step can buy or sell."""

    bought: list[int]
    sold: list[int]


def largest_trades(instance: Management) -> LargestTrades:
    power = sum(role.power * min(role.max, role.per_turn * instance.turns) for role in instance.roles)
    handled = _least(power, instance.storage)
    sold = [0] * len(instance.products)
    for market in instance.markets:
        product = instance.product_index[market.product]
        sold[product] = max(sold[product], _least(handled, market.volume))
    return LargestTrades([_least(handled, product.supply) for product in instance.products], sold)


def arrays_of(instance: Management) -> InstanceArrays:
    largest = largest_trades(instance)
    days, tiers = _calendar(instance, largest)
    useful_power = max(largest.bought + largest.sold)
    research, flyers = instance.research or NO_AID, instance.flyers or NO_AID
    undercut = int((tiers["price"] - tiers["bid"]).max(initial=0))
    useful_chips = min(_enough(undercut, research.edge), research.max, instance.turns)
    costs = [product.cost for product in instance.products]
    rules = (
        *(instance.turns, len(costs), len(instance.markets)),
        *(_least(UNLIMITED, instance.storage), useful_power, useful_chips),
        *(research.cost, research.edge, flyers.cost, flyers.max, flyers.edge),
        *map(_by_product, (costs, largest.bought, largest.sold)),
    )
    roles = [_role_row(role, useful_power) for role in instance.roles]
    return InstanceArrays(np.array([rules], RULES), np.array(roles, ROLE), days, tiers)


def stock_caps(instance: Management) -> list[int]:
    """For each product, a cap on its stock that at least one best plan obeys.

    The stock cannot be more than the earlier turns could buy. It need not be more than the later turns
    could sell or spoil. The first limit rises and the second falls, so the stock is highest where they
    meet.

    Without cards, all turns are the same. A purchase that the next sale does not need can then be moved to
    after that sale, at no loss. So the stock need never hold a full sale and a full purchase together.
    """
    caps = []
    for product, (bought, sold) in enumerate(zip(*largest_trades(instance), strict=True)):
        cap = instance.turns * bought * sold // max(1, bought + sold)
        if instance.cards:
            cap += sum([day.spoil[product] for day in instance.calendar])
        else:
            cap = min(cap, max(0, bought + sold - 1))
        caps.append(_least(min(cap, instance.turns * bought), instance.storage))
    return caps


@inlined
def best_sale(rules: Record, tier: Record, chips: int, units: int) -> tuple[int, int]:
    """The most money that selling these units can bring, and the fewest flyers that bring it.

    The money is -UNLIMITED if they cannot all be sold. Each flyer changes the money by the same amount
    until the ask reaches the market's price. So the best number of flyers is at one end of that range.
    """
    ask = tier.bid + chips * rules.chip_edge
    best, best_flyers = (units * min(ask, tier.price) if ask >= 1 else -UNLIMITED), 0
    if ask < tier.price and rules.flyer_edge > 0:
        legal = 1 if ask >= 1 else -ask // rules.flyer_edge + 1
        below_price = (tier.price - ask) // rules.flyer_edge
        for wanted in (legal, below_price, below_price + 1):
            flyers = min(wanted, rules.flyer_max)
            money = units * min(ask + flyers * rules.flyer_edge, tier.price) - flyers * rules.flyer_cost
            if flyers >= legal and money > best:
                best, best_flyers = money, flyers
    return best, best_flyers


def _role_row(role: Role, useful_power: int) -> tuple[int, ...]:
    most = min(role.max, _enough(useful_power, role.power))
    return role.cost, role.settlement, role.power, most, role.per_turn


def _calendar(instance: Management, largest: LargestTrades) -> tuple[np.ndarray, np.ndarray]:
    products = [instance.product_index[market.product] for market in instance.markets]
    tier_size = PRICE_TIER.itemsize // 8
    days: list[int] = []
    tiers: list[int] = []
    for day, alike in groupby(instance.calendar):
        first = len(tiers) // tier_size
        for market, demand in enumerate(() if day.closed else day.demand):
            for bid, fewest, most in _tiers(demand, largest.sold[products[market]]):
                tiers += market, products[market], demand.price, bid, fewest, most
        row = [day.closed, day.fee, first, len(tiers) // tier_size, *_by_product(day.spoil)]
        days += row * len(list(alike))
    return np.array(days, np.int64).view(DAY), np.array(tiers, np.int64).view(PRICE_TIER)


def _tiers(demand: Demand, largest: int) -> Iterator[tuple[int, int, int]]:
    """A market's tiers, as (the bid to match, the fewest units, the most units)."""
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
    """How many are needed to reach `wanted`, if one adds `each`; 0 if one adds nothing."""
    return -(-wanted // each) if each else 0
