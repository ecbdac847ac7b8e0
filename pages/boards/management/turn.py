"""The steps on offer in the coming turn, worked out for the tiles."""

from math import ceil
from typing import Any, NamedTuple

from core.contract.errors import InvalidInput
from core.games.management import offers, outlook, rules
from core.games.management.instance import Day, Demand, Management, Market
from core.games.management.offers import Offer
from core.games.management.rules import State, Turn
from pages.boards.contract import Scene

AMOUNTS = ("part_time", "full_time", "units", "flyers", "ask")
MOST_CUSTOMERS = 6  # in larger markets, each customer that is drawn stands for several units


class Tile(NamedTuple):
    wish: dict[str, Any]
    offer: Offer
    hinted: bool
    one_tap: bool  # at a table, a sale first asks for its ask
    adjusted: Offer | None  # while its amounts are being set, what they would do
    typed: dict[str, Any]
    just_played: bool


class MarketTile(NamedTuple):
    market: Market
    demand: Demand
    tile: Tile
    customers: int  # to draw
    rivals_customers: int  # those of them who would buy from a rival, if the player asked the full price


class TurnOnOffer(NamedTuple):
    day: Day
    hire: Tile
    research: Tile
    wait: Tile
    buy: list[Tile]  # by product
    sell: list[list[MarketTile]]  # by product, then by market


def turn_on_offer(scene: Scene[Management], state: State) -> TurnOnOffer | None:
    instance, panel = scene.instance, scene.panel
    if state.turn == instance.turns:
        return None
    day, last_step = instance.calendar[state.turn], scene.plan[-1] if scene.plan else {}
    typed = {name: panel[name] for name in AMOUNTS if name in panel}
    amounts = {name: value for name, value in typed.items() if value is not None}
    largest = max(market.volume or 1 for market in instance.markets)
    units_each = ceil(largest / MOST_CUSTOMERS)

    def tile(**wish: Any) -> Tile:
        just_played = wish.items() <= last_step.items()
        hinted = scene.hint is not None and wish.items() <= scene.hint.items()
        wish = scene.hint if hinted else wish  # so that a tap plays the hint's own amounts
        adjusted = _offer(instance, state, wish | amounts) if panel.get("adjust") == wish else None
        one_tap = wish["do"] != "sell" or not scene.at_table
        return Tile(wish, offers.offer(instance, state, wish), hinted, one_tap, adjusted, typed, just_played)

    def market_tile(market: Market, demand: Demand) -> MarketTile:
        taken = outlook.sold_by_rivals(demand, demand.price - rules.edge(instance, state.chips, 0))
        return MarketTile(
            market,
            demand,
            tile(do="sell", product=market.product, region=market.region),
            MOST_CUSTOMERS if demand.volume is None else ceil(demand.volume / units_each),
            ceil(taken / units_each),
        )

    sales = list(map(market_tile, instance.markets, day.demand))
    return TurnOnOffer(
        day,
        tile(do="hire"),
        tile(do="research"),
        tile(do="wait"),
        [tile(do="buy", product=product.name) for product in instance.products],
        [[sale for sale in sales if sale.market.product == product.name] for product in instance.products],
    )


def worth(instance: Management, turn: Turn) -> int:
    """The figure to judge a step by: a sale's margin, what a purchase could make, or else the whole cost."""
    step = turn.step
    if turn.sale:
        return outlook.margin_of(instance, turn.sale)
    if step["do"] == "buy":
        return outlook.purchase_gain(instance, turn.after, step["product"], step["units"])
    return -outlook.whole_cost(instance, rules.hired(step)) if step["do"] == "hire" else turn.money


def _offer(instance: Management, state: State, wish: dict[str, Any]) -> Offer:
    try:
        return offers.offer(instance, state, wish)
    except InvalidInput as fault:
        return Offer(None, fault.reason)
