"""A deal's opening news: two or three lines that say what to look at, but not what to do."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from core.games.management import rules
from core.games.management.instance import Demand, Management
from core.games.management.margins import sale_margin
from core.i18n import _

MOST_LINES = 3
# A change is news if it lasts for a fifth of the game, and for 3 turns or more.
LASTING_SHARE, LASTING_TURNS = 0.2, 3
# Shares of the turns on which a market has a rival.
CROWDED, QUIET = 0.7, 0.2
# What a full staff costs, as a share of what the best usual sale would earn on every second turn.
COSTLY_STAFF, CHEAP_STAFF = 0.25, 0.12


class Period(NamedTuple):
    first: int  # turns, from 1
    last: int

    @property
    def length(self) -> int:
        return self.last - self.first + 1


def news(instance: Management) -> list[str]:
    """With cards face down, no card is read at all."""
    from_cards: list[str] = []
    if not instance.face_down:
        changes = [*_dry_markets(instance), *_product_changes(instance)]
        longest_first = sorted(changes, key=lambda change: -change[0].length)
        from_cards = [*(line for _period, line in longest_first[:1]), *_rivals(instance)]
    lines = [*from_cards, _staff(instance)]
    return lines if len(lines) == MOST_LINES else [*lines, _largest_market(instance)]


def _lasting(happens: Sequence[bool]) -> Period | None:
    """The longest run of turns on which something happens, if it is long enough to be news."""
    runs = [list(run) for value, run in groupby(range(len(happens)), happens.__getitem__) if value]
    longest = max(runs, key=len, default=[])
    if len(longest) < max(LASTING_TURNS, LASTING_SHARE * len(happens)):
        return None
    return Period(longest[0] + 1, longest[-1] + 1)


def _markets_by_product(instance: Management) -> dict[str, list[int]]:
    """Products that have no market are left out."""
    markets: dict[str, list[int]] = {}
    for index, market in enumerate(instance.markets):
        markets.setdefault(market.product, []).append(index)
    return markets


def _product_changes(instance: Management) -> Iterator[tuple[Period, str]]:
    for product, markets in _markets_by_product(instance).items():
        usual, cost = instance.markets[markets[0]].price, instance.cost_of(product)
        changes = [day.demand[markets[0]].price - usual for day in instance.calendar]
        undercut = [all(_is_undercut(day.demand[at], cost) for at in markets) for day in instance.calendar]
        for happens, line in (
            (
                [change > 0 for change in changes],
                _("Boom: {product} sells for more on turns {first}–{last}."),
            ),
            (
                [change < 0 for change in changes],
                _("Slump: {product} sells for less on turns {first}–{last}."),
            ),
            (undercut, _("Price war: rivals bid very low for {product} on turns {first}–{last}.")),
        ):
            if period := _lasting(happens):
                yield period, line.format(product=product, **period._asdict())


def _is_undercut(demand: Demand, cost: int) -> bool:
    """Whether rivals fill the market with bids that leave less than half of its margin."""
    low = sum(rival.units for rival in demand.rivals if 2 * rival.bid < demand.price + cost)
    return demand.price > cost and demand.volume is not None and low >= demand.volume > 0


def _dry_markets(instance: Management) -> Iterator[tuple[Period, str]]:
    """Markets that usually pay more than a product's cost, and for a time do not."""
    for index, market in enumerate(instance.markets):
        cost = instance.cost_of(market.product)
        period = _lasting([day.demand[index].price <= cost for day in instance.calendar])
        if period and market.price > cost:
            line = _(
                "{region} dries up: no margin on {product} on turns {first}–{last}.",
                region=instance.region_name(market.region),
                product=market.product,
                **period._asdict(),
            )
            yield period, line


def _has_rival(demand: Demand) -> bool:
    return any(rival.units for rival in demand.rivals)


def _rivals(instance: Management) -> Iterator[str]:
    shares = {
        product: sum(_has_rival(day.demand[at]) for day in instance.calendar for at in markets)
        / (len(markets) * instance.turns)
        for product, markets in _markets_by_product(instance).items()
    }
    crowded, quiet = max(shares, key=shares.__getitem__), min(shares, key=shares.__getitem__)
    if shares[crowded] >= CROWDED and shares[quiet] <= QUIET:
        yield _(
            "Rivals crowd the markets for {crowded}, and seldom sell {quiet}.", crowded=crowded, quiet=quiet
        )
    elif shares[crowded] >= CROWDED:
        yield _("Rivals crowd the markets for {product}.", product=crowded)
    elif shares[quiet] <= QUIET < shares[crowded]:
        yield _("Rivals seldom sell {product}.", product=quiet)


def _staff(instance: Management) -> str:
    everyone = rules.Staff(instance.part_time.max, instance.full_time.max)
    cost = rules.hiring_cost(instance, everyone) + rules.settlement(instance, everyone)
    best_sale = max(
        sale_margin(
            Demand(market.price, market.volume, ()), instance.most_units, instance.cost_of(market.product)
        )
        for market in instance.markets
    )
    earnings = best_sale * instance.turns / 2
    if cost > COSTLY_STAFF * earnings:
        return _("Staff are costly: the largest staff costs {cost} in all.", cost=cost)
    if cost < CHEAP_STAFF * earnings:
        return _("Staff are cheap: the largest staff costs {cost} in all.", cost=cost)
    return _("The largest staff costs {cost} in all.", cost=cost)


def _largest_market(instance: Management) -> str:
    market = max(instance.markets, key=lambda market: (market.volume is None, market.volume))
    if market.volume is None:
        return _(
            "{region} takes any amount of {product}.",
            region=instance.region_name(market.region),
            product=market.product,
        )
    return _(
        "{region} takes up to {volume} {product} a turn.",
        region=instance.region_name(market.region),
        volume=market.volume,
        product=market.product,
    )
