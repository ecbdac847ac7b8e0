"""A turn's cards, in a word or two each."""

from typing import NamedTuple

from markupsafe import Markup

from core.games.management.instance import Day, Management
from core.i18n import _
from pages.web.templates import icon, number


class Event(NamedTuple):
    text: str
    tone: str
    icon: str

    def __html__(self) -> Markup:
        return Markup('<span class="event {}">{}{}</span>').format(self.tone, icon(self.icon), self.text)


def company_events(day: Day, products: tuple[str, ...]) -> list[Event]:
    found = [Event(_("Closed"), "bad", "lock")] if day.closed else []
    if day.fee > 0:
        found.append(Event(f"{_('Fee')} {number(-day.fee)}", "bad", "receipt_long"))
    if day.fee < 0:
        found.append(Event(f"{_('Windfall')} {number(-day.fee, signed=True)}", "good", "redeem"))
    for product, units in zip(products, day.spoil, strict=True):
        if units:
            found.append(
                Event(_("Up to {units} {product} spoil", units=units, product=product), "bad", "delete")
            )
    return found


def events(instance: Management, day: Day) -> list[Event]:
    changes = {
        market.product: demand.price - market.price
        for market, demand in zip(instance.markets, day.demand, strict=True)
    }
    return company_events(day, tuple(instance.product_index)) + [
        Event(
            _("Price of {product} {change}", product=product, change=number(change, signed=True)),
            *(("good", "trending_up") if change > 0 else ("bad", "trending_down")),
        )
        for product, change in changes.items()
        if change
    ]
