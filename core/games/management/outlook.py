"""The figures that a player decides by: what each market offers on each turn, and what a step is worth."""

from functools import lru_cache
from typing import NamedTuple

from core.games.management import rules
from core.games.management.instance import Day, Demand, Management, Product
from core.games.management.margins import sale_margin
from core.games.management.rules import Sale, Staff, State

# A purchase is judged by a sale within this many turns. A player seldom holds stock for longer.
SELLING_TURNS = 3


class Margins(NamedTuple):
    """By turn: the margin of the best sale of one full lot in one market. It is 0 on a closed turn."""

    with_rivals: tuple[int, ...]
    without_rivals: tuple[int, ...]


def full_lot(instance: Management, product: Product) -> int:
    """The most that a full staff can buy in one step."""
    return instance.most_units if product.supply is None else min(instance.most_units, product.supply)


def outlook(instance: Management, chips: int, turns: range) -> tuple[Margins, ...]:
    """By market, for a company with that many research chips and no flyers. `turns` are indices."""
    products = [instance.products[instance.product_index[market.product]] for market in instance.markets]
    lots = tuple([(full_lot(instance, product), product.cost) for product in products])
    return _outlook(instance.calendar[turns.start : turns.stop], lots, rules.edge(instance, chips, 0))


@lru_cache(maxsize=256)
def _outlook(days: tuple[Day, ...], lots: tuple[tuple[int, int], ...], edge: int) -> tuple[Margins, ...]:
    """Cached by days and not by instance, because a face-down instance is made anew for every request."""
    found = []
    for market, (lot, cost) in enumerate(lots):
        sales = [(day.demand[market], 0 if day.closed else lot) for day in days]
        found.append(
            Margins(
                tuple(sale_margin(demand, units, cost, edge) for demand, units in sales),
                tuple(sale_margin(demand._replace(rivals=()), units, cost) for demand, units in sales),
            )
        )
    return tuple(found)


def margin_of(instance: Management, sale: Sale) -> int:
    """What a sale brings, less its flyers and what the units sold had cost."""
    return sale.money - sale.sold * instance.cost_of(instance.markets[sale.market].product)


def whole_cost(instance: Management, staff: Staff) -> int:
    return rules.hiring_cost(instance, staff) + rules.settlement(instance, staff)


def sold_by_rivals(demand: Demand, competing: int) -> int:
    """How much of a market's volume goes to the rivals who are served before that competing price."""
    return 0 if demand.volume is None else demand.volume - rules.units_sold(demand, demand.volume, competing)


def purchase_gain(instance: Management, after: State, name: str, units: int) -> int:
    """The most that the units just bought can add to net worth, by one sale within SELLING_TURNS.

    Units that spoil before the sale are lost, and so are those left at the end. Older stock spoils first.
    """
    product, cost = instance.product_index[name], instance.cost_of(name)
    markets = [index for index, market in enumerate(instance.markets) if market.product == name]
    edge, stock, worths = rules.edge(instance, after.chips, 0), after.stock[product], []
    for turn, day in enumerate(instance.calendar[after.turn : after.turn + SELLING_TURNS], after.turn + 1):
        stock = max(0, stock - day.spoil[product])
        left, kept_worth = min(units, stock), cost if turn < instance.turns else 0
        margins = [sale_margin(day.demand[at], left, kept_worth, edge) for at in markets if not day.closed]
        worths.append(left * kept_worth + max(margins, default=0))
    return max(worths, default=0) - units * cost
