"""The outlook: a row of bars for each market, with one bar for each turn."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from markupsafe import Markup

from core.games.management.instance import Day, Management
from core.games.management.outlook import Margins, outlook
from core.games.management.rules import State
from core.i18n import language
from pages.boards.management.events import company_events, events
from pages.web.templates import render

MOST_TURNS = 40  # a longer game shows a part, which moves on in steps
TURNS_STEP = 10
MOST_MARKETS = 12  # with more, each product has one row, for its best market on each turn
BAR_HEIGHT = 40  # of the tallest bar, in the units of the drawing


class ProductOutlook(NamedTuple):
    number: int  # its index, which picks its colour
    name: str
    rows: tuple[tuple[str, Margins], ...]  # each with its region


def drawn(instance: Management, state: State, peek: Any) -> Markup:
    """`peek` is the index of the turn that the player has opened, if any."""
    # A face-down instance with no later cards is one that hides them.
    hides_cards = instance.face_down and all(card.turn <= state.turn + 1 for card in instance.cards)
    known = min(state.turn + 1, instance.turns) if hides_cards else instance.turns
    peek = peek if type(peek) is int and 0 <= peek < known else None
    turns = shown_turns(instance, state.turn if peek is None else peek)
    seen = range(turns.start, min(turns.stop, known))
    days, products = instance.calendar[seen.start : seen.stop], _by_product(instance, state.chips, seen)
    looks_back = hides_cards or state.turn >= seen.stop
    first = 0 if looks_back else max(0, state.turn - turns.start)
    return render(
        "boards/management/outlook.html",
        instance=instance,
        turns=turns,
        now=state.turn,
        known=known,
        looks_back=looks_back,
        by_product=len(instance.markets) > MOST_MARKETS,
        bars=_bars(products, len(turns)),
        averages=[(product, average(product, days, first)) for product in products],
        buttons=_turn_buttons(days, turns, tuple(instance.product_index), language.get()),
        peek=peek,
        events=events,
    )


def shown_turns(instance: Management, focus: int) -> range:
    start = max(0, min((focus - 1) // TURNS_STEP * TURNS_STEP, instance.turns - MOST_TURNS))
    return range(start, min(start + MOST_TURNS, instance.turns))


def average(product: ProductOutlook, days: Sequence[Day], first: int) -> int:
    """The margin in the product's best market, over the open days from `first`."""
    best = _highest([margins.with_rivals[first:] for _region, margins in product.rows])
    return round(sum(best) / max(1, sum([not day.closed for day in days[first:]])))


def _highest(rows: Sequence[Sequence[int]]) -> tuple[int, ...]:
    return tuple(map(max, zip(*rows, strict=True)))


def _by_product(instance: Management, chips: int, turns: range) -> tuple[ProductOutlook, ...]:
    rows: dict[str, list[tuple[str, Margins]]] = {name: [] for name in instance.product_index}
    for market, margins in zip(instance.markets, outlook(instance, chips, turns), strict=True):
        rows[market.product].append((instance.region_name(market.region), margins))
    return tuple(
        ProductOutlook(index, name, tuple(own) if len(instance.markets) <= MOST_MARKETS else _as_one_row(own))
        for index, (name, own) in enumerate(rows.items())
        if own
    )


def _as_one_row(rows: Sequence[tuple[str, Margins]]) -> tuple[tuple[str, Margins]]:
    with_rivals, without_rivals = zip(*[margins for _region, margins in rows], strict=True)
    return (("", Margins(_highest(with_rivals), _highest(without_rivals))),)


@lru_cache(maxsize=256)
def _bars(products: tuple[ProductOutlook, ...], width: int) -> list[Markup]:
    """By product. All the bars share one scale, so that the products can be compared."""
    tallest = max(max(margins.without_rivals) for product in products for _region, margins in product.rows)

    def outline(margins: Sequence[int]) -> str:
        tops = "".join(f"V{-round(BAR_HEIGHT * margin / (tallest or 1))}h1" for margin in margins)
        return f"M0 0{tops}V0"

    return [
        render("boards/management/bars.html", rows=each.rows, outline=outline, width=width, height=BAR_HEIGHT)
        for each in products
    ]


@lru_cache(maxsize=256)
def _turn_buttons(days: tuple[Day, ...], turns: range, products: tuple[str, ...], _language: str) -> Markup:
    cards = [company_events(day, products) for day in days]
    return render("boards/management/turn_buttons.html", turns=turns, cards=cards)
