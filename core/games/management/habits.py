"""Whether a habit would cost something in another deal. These are quick estimates, with no solving."""

from core.games.management.instance import NO_AID, Management
from core.games.management.margins import product_margins
from core.games.management.outlook import full_lot, outlook

# How far a power must be from the best product's lot, as a factor, to be clearly wrong.
CLEARLY_OFF = 1.5
LATE_SHARE = 0.25  # the end of a game, in which another product may lead


def margins_by_turn(instance: Management, chips: int = 0) -> dict[str, list[int]]:
    """By product, then by turn: the margin of a full sale in its best market, as the board shows it."""
    best = {product: [0] * instance.turns for product in instance.product_index}
    for market, margins in zip(
        instance.markets, outlook(instance, chips, range(instance.turns)), strict=True
    ):
        best[market.product] = list(map(max, best[market.product], margins.with_rivals))
    return best


def is_not_the_best_product(product: str | None, instance: Management) -> bool:
    return product != _best_product(instance)


def best_product_changes(instance: Management) -> bool:
    margins, late = margins_by_turn(instance), max(1, round(LATE_SHARE * instance.turns))
    first = max(margins, key=lambda product: sum(margins[product][:late]))
    return first != max(margins, key=lambda product: sum(margins[product][-late:]))


def is_too_much_power(power: int, instance: Management) -> bool:
    return power >= CLEARLY_OFF * _lot(instance)


def is_too_little_power(power: int, instance: Management) -> bool:
    return CLEARLY_OFF * power <= _lot(instance)


def is_too_many_chips(chips: int, instance: Management) -> bool:
    return _earnings(instance, 0) > _earnings(instance, chips)


def is_too_few_chips(chips: int, instance: Management) -> bool:
    can_research = chips < (instance.research or NO_AID).max
    return can_research and _earnings(instance, chips + 1) > _earnings(instance, chips)


def has_crowded_markets(instance: Management) -> bool:
    return 2 * turns_with_rivals(instance, _best_product(instance)) >= instance.turns


def has_spoilage(instance: Management) -> bool:
    product = instance.product_index[_best_product(instance)]
    return any(day.spoil[product] for day in instance.calendar)


def turns_with_rivals(instance: Management, product: str) -> int:
    markets = [index for index, market in enumerate(instance.markets) if market.product == product]
    return sum(any(day.demand[index].rivals for index in markets) for day in instance.calendar)


def _best_product(instance: Management) -> str:
    offered = product_margins(instance)
    return max(offered, key=offered.__getitem__)


def _lot(instance: Management) -> int:
    return full_lot(instance, instance.products[instance.product_index[_best_product(instance)]])


def _earnings(instance: Management, chips: int) -> float:
    """Of a company that hires, researches, buys, and then sells its best product on every second turn."""
    sales = max(sum(margins[chips + 2 :]) for margins in margins_by_turn(instance, chips).values())
    return sales / 2 - chips * (instance.research or NO_AID).cost
