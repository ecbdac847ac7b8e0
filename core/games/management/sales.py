"""The best sale that one turn allows, flyers included, and a sale in words."""

from collections.abc import Iterator

from core.games.management import offers, rules
from core.games.management.instance import NO_AID, Demand, Management
from core.games.management.rules import Sale, State
from core.i18n import _


def product_of(instance: Management, sale: Sale) -> str:
    return instance.markets[sale.market].product


def sale_in_words(instance: Management, sale: Sale) -> str:
    """All that a player needs to make the same sale."""
    market = instance.markets[sale.market]
    words = _(
        "{units} {product} in {region} at {ask}",
        units=sale.sold,
        product=market.product,
        region=instance.region_name(market.region),
        ask=sale.ask,
    )
    return _("{sale} (flyers: {flyers})", sale=words, flyers=sale.flyers) if sale.flyers else words


def good_sales(
    instance: Management, state: State, product: str, most: int, most_flyers: int
) -> Iterator[Sale]:
    """Sales of up to `most` units on the coming turn. If any sale has a margin, the widest is among them.

    They also include the best ask for all `most` units in each market.
    """
    day, cost = instance.calendar[state.turn], instance.cost_of(product)
    if day.closed or not most:
        return
    for index, (market, demand) in enumerate(zip(instance.markets, day.demand, strict=True)):
        if market.product != product:
            continue
        for flyers in _useful_flyers(instance, demand, state.chips, most_flyers):
            edge, flyer_cost = rules.edge(instance, state.chips, flyers), (instance.flyers or NO_AID).cost
            for units, ask in (
                offers.best_units_and_ask(demand, most, edge, cost),
                (most, rules.highest_ask(demand, most, edge)),
            ):
                if ask:
                    yield Sale(index, units, units, ask, ask - edge, flyers, flyers * flyer_cost)


def _useful_flyers(instance: Management, demand: Demand, chips: int, most: int) -> list[int]:
    """Each flyer adds the same until the ask reaches the price, so only the ends of that range matter."""
    counts = {0}
    if edge := (instance.flyers or NO_AID).edge:
        for rival in demand.rivals:
            below_price = (demand.price - rival.bid - rules.edge(instance, chips, 0)) // edge
            counts |= {min(count, most) for count in (below_price, below_price + 1) if count > 0}
    return sorted(counts)
