"""Every number and table of the management game, to edit."""

from typing import Any

import streamlit as st

from core.games.management.instance import Management
from core.i18n import _
from pages.parts.boards.editing import number_column, table, text_column, whole


def edit(instance: Management) -> dict[str, Any]:
    was = instance.model_dump(mode="json")
    company, trade, cards = st.tabs([_("Company"), _("Products and markets"), _("Cards")])
    with company:
        edited = _company(was)
    with trade:
        edited |= _trade(was)
    with cards:
        edited |= _cards(was)
    # Shortening a game takes the cards of its lost turns with it.
    lost_turns = range((edited["turns"] or instance.turns) + 1, instance.turns + 1)
    return edited | {"cards": [card for card in edited["cards"] if card.get("turn") not in lost_turns]}


def _company(was: dict[str, Any]) -> dict[str, Any]:
    edited: dict[str, Any] = _numbers(
        was, {"turns": _("Turns"), "funds": _("Starting funds"), "storage": _("Storage")}
    )
    cost, most = {"cost": _("Cost")}, {"max": _("At most")}
    role = cost | {"settlement": _("Settlement"), "power": _("Power")} | most | {"per_turn": _("Per turn")}
    aid = cost | most | {"edge": _("Edge")}
    for name, title, labels in (
        ("part_time", _("Part-timers"), role),
        ("full_time", _("Full-timers"), role),
        ("research", _("Research"), aid),
        ("flyers", _("Flyers"), aid),
    ):
        st.markdown(f"**{title}**")
        numbers = _numbers(was[name] or {}, labels, name)
        edited[name] = numbers if any(number is not None for number in numbers.values()) else None
    return edited


def _numbers(was: dict[str, Any], labels: dict[str, str], group: str = "") -> dict[str, int | None]:
    with st.container(horizontal=True):
        return {name: whole(label, was.get(name), f"{group}-{name}") for name, label in labels.items()}


def _trade(was: dict[str, Any]) -> dict[str, Any]:
    st.caption(_("An empty supply or volume means no limit."))
    products = {
        "name": text_column(_("Product")),
        "cost": number_column(_("Cost")),
        "supply": number_column(_("Supply")),
    }
    markets = {
        "region": text_column(_("Region")),
        "product": text_column(_("Product")),
        "price": number_column(_("Price")),
        "volume": number_column(_("Volume")),
    }
    return {
        "products": table("products", was["products"], products),
        "markets": table("markets", was["markets"], markets),
    }


def _cards(was: dict[str, Any]) -> dict[str, Any]:
    st.caption(
        _(
            "Fill in only what a kind needs. closed: nothing. fee: amount. spoil: product, units. price: product, change. rival: region, product, bid, units."
        )
    )
    columns = {
        "turn": number_column(_("Turn")),
        "kind": text_column(_("Kind")),
        "region": text_column(_("Region")),
        "product": text_column(_("Product")),
        "bid": number_column(_("Bid")),
        "units": number_column(_("Units")),
        "change": number_column(_("Change")),
        "amount": number_column(_("Amount")),
    }
    return {
        "cards": table("cards", was["cards"], columns),
        "face_down": st.toggle(_("Cards face down"), was["face_down"]),
    }
