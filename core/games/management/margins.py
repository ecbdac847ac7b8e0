"""Where and when the money is: what the markets offer to a company that has the staff and the stock."""

from core.games.management import rules
from core.games.management.instance import Demand, Management
from core.games.management.offers import best_units_and_ask


def sale_margin(demand: Demand, most: int, cost: int, edge: int = 0) -> int:
    """The most that one sale of up to `most` units earns above their cost."""
    units, ask = best_units_and_ask(demand, most, edge, cost)
    return max(0, units * (ask - cost))


def market_margins(instance: Management, chips: int = 0) -> list[list[int]]:
    """By market, then by turn: the margin of the best sale that a full staff could make there."""
    most, edge = instance.most_units, rules.edge(instance, chips, 0)
    return [
        [
            sale_margin(day.demand[index], most, instance.cost_of(market.product), edge)
            for day in instance.calendar
        ]
        for index, market in enumerate(instance.markets)
    ]


def product_margins(instance: Management) -> dict[str, int]:
    """What each product's markets offer, added up over the whole game."""
    totals = dict.fromkeys(instance.product_index, 0)
    for market, margins in zip(instance.markets, market_margins(instance), strict=True):
        totals[market.product] += sum(margins)
    return totals
