"""The figures that the company board shows, worked out for its templates."""

from typing import Any, NamedTuple

from markupsafe import Markup

from core.contract.errors import InvalidInput
from core.games.management import offers, rules
from core.games.management.instance import Day, Demand, Management, Market
from core.games.management.offers import Offer
from core.games.management.rules import State
from pages.boards.contract import Scene
from pages.boards.management import calendar

AMOUNTS = ("part_time", "full_time", "units", "flyers", "ask")


class Company(NamedTuple):
    turn: int  # the one shown, from 1
    state: State
    power: int
    settlement: int
    score: int


class Tile(NamedTuple):
    wish: dict[str, Any]
    offer: Offer
    hinted: bool
    one_tap: bool  # at a table, a sale first asks for its ask
    adjusted: Offer | None  # while its amounts are being set, what they would do
    typed: dict[str, Any]


class TurnOnOffer(NamedTuple):
    day: Day
    hire: Tile
    research: Tile
    wait: Tile
    buy: list[Tile]  # by product
    sell: list[list[tuple[Market, Demand, Tile]]]  # by product, then by market
    strip: list[Markup]
    peek: int | None  # the index of the turn opened in the calendar
    peeked_cards: tuple[calendar.Event, ...]


def company(instance: Management, state: State, with_cards: bool, at_table: bool = False) -> Company:
    """`with_cards` shows it as the player finds it on the coming turn. At a table, later fees may never come."""
    playing = with_cards and state.turn < instance.turns
    shown = rules.apply_cards(instance, state) if playing else state
    staff = state.staff
    return Company(
        state.turn + playing,
        shown,
        rules.power(instance, staff),
        rules.settlement(instance, staff),
        state.cash - rules.settlement(instance, staff) if at_table else rules.score(instance, state),
    )


def turn_on_offer(scene: Scene[Management], state: State) -> TurnOnOffer | None:
    instance, panel = scene.instance, scene.panel
    if state.turn == instance.turns:
        return None

    def tile(**wish: Any) -> Tile:
        hinted = scene.hint is not None and wish.items() <= scene.hint.items()
        wish = scene.hint if hinted else wish  # so that a tap plays the hint's own amounts
        typed = {name: panel[name] for name in AMOUNTS if name in panel}
        amounts = {name: value for name, value in typed.items() if value is not None}
        adjusted = _offer(instance, state, wish | amounts) if panel.get("adjust") == wish else None
        return Tile(
            wish,
            offers.offer(instance, state, wish),
            hinted,
            wish["do"] != "sell" or not scene.at_table,
            adjusted,
            typed,
        )

    sales = [
        (market, demand, tile(do="sell", product=market.product, region=market.region))
        for market, demand in zip(instance.markets, instance.calendar[state.turn].demand, strict=True)
    ]
    peek = panel.get("peek")
    peek = peek if type(peek) is int and 0 <= peek < instance.turns else None
    return TurnOnOffer(
        instance.calendar[state.turn],
        tile(do="hire"),
        tile(do="research"),
        tile(do="wait"),
        [tile(do="buy", product=product.name) for product in instance.products],
        [[sale for sale in sales if sale[0].product == product.name] for product in instance.products],
        calendar.strip(instance, state.turn, peek) if instance.cards or instance.face_down else [],
        peek,
        () if peek is None else calendar.events(instance, instance.calendar[peek]),
    )


def _offer(instance: Management, state: State, wish: dict[str, Any]) -> Offer:
    try:
        return offers.offer(instance, state, wish)
    except InvalidInput as fault:
        return Offer(None, fault.reason)
