"""The strip of turns to come, and their cards."""

from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup

from core.games.management.instance import Day, Management
from core.i18n import N_, language
from pages.web.templates import number, render


class Event(NamedTuple):
    word: str
    tone: str
    icon: str | None = None
    detail: str = ""


def events(instance: Management, day: Day) -> tuple[Event, ...]:
    found = [Event(N_("Closed"), "bad", "lock")] if day.closed else []
    if day.fee > 0:
        found.append(Event(N_("Fee"), "bad", "receipt_long", number(-day.fee)))
    if day.fee < 0:
        found.append(Event(N_("Windfall"), "good", "redeem", number(-day.fee, signed=True)))
    for product, units in zip(instance.products, day.spoil, strict=True):
        if units:
            found.append(Event(N_("Spoilage"), "bad", "delete", f"{units} {product.name}"))
    changes = {
        market.product: demand.price - market.price
        for market, demand in zip(instance.markets, day.demand, strict=True)
    }
    for name, change in changes.items():
        if change:
            found.append(
                Event(
                    N_("Price"),
                    "good" if change > 0 else "bad",
                    None,
                    f"{name} {number(change, signed=True)}",
                )
            )
    return tuple(found)


def strip(instance: Management, now: int, peek: int | None) -> list[Markup]:
    """A cell for each turn from now. A face-down instance with no later cards is one that hides them."""
    hidden = instance.face_down and all(card.turn <= now + 1 for card in instance.cards)
    return [
        _cell(
            index,
            None if hidden and index > now else events(instance, instance.calendar[index]),
            index == now,
            index == peek,
            language.get(),
        )
        for index in range(now, instance.turns)
    ]


@lru_cache(maxsize=2048)
def _cell(index: int, cards: tuple[Event, ...] | None, now: bool, opened: bool, _language: str) -> Markup:
    """Cached, because the strip is redrawn for every move of every player, and hardly changes."""
    return render("boards/management/day.html", index=index, cards=cards, now=now, opened=opened)
