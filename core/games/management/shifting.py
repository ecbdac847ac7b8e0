"""The Shifting edition: products, rivals and wages differ in every deal, and most deals change in mid-game.

Changing a number here, or the order of the random draws, would change the deal that a seed gives.
"""

from collections.abc import Iterator, Mapping
from random import Random
from typing import Literal, NamedTuple

from core.games.management.company_cards import Json, company_cards
from core.games.management.instance import Management
from core.games.management.margins import market_margins, product_margins

COMPANY: Json = {
    "game": "management",
    "funds": 300,
    "part_time": {"cost": 10, "settlement": 0, "power": 1, "max": 6, "per_turn": 3},
    "full_time": {"cost": 5, "power": 2, "max": 9, "per_turn": 9},
    "storage": 24,
    "research": {"cost": 20, "max": 3},
    "flyers": {"cost": 15, "max": 2, "edge": 2},
}
SETTLEMENTS = (10, 25, 45)  # of a full-timer
RESEARCH_EDGES = (3, 4, 5)

# Each product's small market, which pays more, and then its large one.
REGIONS = {"A": ("Sapporo", "Sendai"), "B": ("Fukuoka", "Nagoya"), "C": ("Osaka", "Tokyo")}
PRODUCTS = tuple(REGIONS)

# A lot is the most that one purchase brings, and that the large market takes. It decides the best staff.
# Each of these three lists is shuffled, and gives one entry to each product.
LOTS = ((5, 7), (11, 15), (20, 24))
LOT_MARGINS = ((170, 200), (100, 125), (55, 85))
RIVAL_CHANCES = (0.1, 0.5, 0.95)

LOT_COST = (120, 160)  # the starting funds pay for a staff and one lot
SMALL_MARKET_MARGIN = 1.3  # on one unit, as a multiple of the large market's; it takes half a lot
UNDERCUT = (0.2, 0.5)  # how far below the price a rival bids, as a share of the margin on one unit

# An event lasts to the end of the game. A boom lifts a weaker product; the others strike the strongest.
Event = Literal["boom", "dry market", "price war"]
EVENTS: tuple[Event | None, ...] = ("boom", "boom", "dry market", "price war", None)
# As shares of the game. An early event usually changes the best product; a late one is a reason to switch.
EVENT_STARTS = ((0.25, 0.45), (0.7, 0.8))
BOOM_LOT_MARGIN = (220, 270)
PRICE_WAR_UNDERCUT = (0.7, 0.9)

# The best product's markets offer this many times the next one's margin, so that a player can see it.
CLEAR_LEAD = 1.3
# In a game of very few turns a clear lead may be impossible, so the drawing has to stop.
MAX_DRAWS = 100
OPENING_TURNS = 3  # spent on hiring, research and the first purchase


class Trade(NamedTuple):
    """One product's numbers in one deal."""

    product: str
    lot: int
    cost: int
    margin: int  # on one unit, in the large market
    rival_chance: float

    @property
    def markets(self) -> list[Json]:
        small, large = REGIONS[self.product]
        offers = ((small, self.margin * SMALL_MARKET_MARGIN, self.lot // 2), (large, self.margin, self.lot))
        return [
            {"region": region, "product": self.product, "price": self.cost + round(margin), "volume": volume}
            for region, margin, volume in offers
        ]


def deal(seed: int, turns: int) -> Management:
    random = Random(seed)
    return with_company_cards(deal_markets(random, turns, rivals=True), random)


def deal_markets(random: Random, turns: int, rivals: bool) -> Management:
    """A deal with only its price and rival cards.

    Its numbers are drawn until one product clearly leads. A table has no rival cards and needs no leader,
    since there the best product depends on what the other seats do.
    """
    event = random.choice([event for event in EVENTS if rivals or event != "price war"])
    starts = random.choice(EVENT_STARTS)
    for _draw in range(MAX_DRAWS):
        trades = list(_trades(random))
        event_turn = round(turns * random.uniform(*starts))
        instance = _instance(
            random, turns, trades, list(_cards(random, turns, trades, event, event_turn, rivals))
        )
        if not rivals or _has_clear_leader(instance):
            break
    return instance


def with_company_cards(markets: Management, random: Random) -> Management:
    fields = markets.to_json()
    own = [card for turn in range(2, markets.turns + 1) for card in company_cards(random, turn, PRODUCTS)]
    cards = sorted([*own, *fields.get("cards", ())], key=lambda card: card["turn"])
    return Management.model_validate(fields | {"cards": cards})


def _has_clear_leader(instance: Management) -> bool:
    """Whether the product that looks best on the board is also clearly the best one to trade."""
    offered = product_margins(instance)
    leader = max(offered, key=offered.__getitem__)
    return _leads(leader, offered) and _leads(leader, _margins_when_best(instance))


def _leads(leader: str, margins: Mapping[str, int]) -> bool:
    return all(margins[leader] >= CLEAR_LEAD * margins[other] for other in PRODUCTS if other != leader)


def _margins_when_best(instance: Management) -> dict[str, int]:
    """A good player researches, and switches products. So each turn counts only for its best market."""
    totals = dict.fromkeys(PRODUCTS, 0)
    by_turn = list(zip(*market_margins(instance, COMPANY["research"]["max"]), strict=True))
    for margins in by_turn[OPENING_TURNS:]:
        totals[instance.markets[margins.index(max(margins))].product] += max(margins)
    return totals


def _instance(random: Random, turns: int, trades: list[Trade], cards: list[Json]) -> Management:
    dealt = {
        "turns": turns,
        "full_time": COMPANY["full_time"] | {"settlement": random.choice(SETTLEMENTS)},
        "research": COMPANY["research"] | {"edge": random.choice(RESEARCH_EDGES)},
        "products": [{"name": trade.product, "cost": trade.cost, "supply": trade.lot} for trade in trades],
        "markets": [market for trade in trades for market in trade.markets],
        "cards": cards,
    }
    return Management.model_validate(COMPANY | dealt)


def _trades(random: Random) -> Iterator[Trade]:
    count = len(PRODUCTS)
    lots, margins = random.sample(LOTS, count), random.sample(LOT_MARGINS, count)
    chances = random.sample(RIVAL_CHANCES, count)
    for product, lot_range, margin_range, chance in zip(PRODUCTS, lots, margins, chances, strict=True):
        lot = random.randint(*lot_range)
        cost, margin = (round(random.randint(*of_lot) / lot) for of_lot in (LOT_COST, margin_range))
        yield Trade(product, lot, cost, margin, chance)


def _cards(
    random: Random, turns: int, trades: list[Trade], event: Event | None, event_turn: int, rivals: bool
) -> Iterator[Json]:
    strongest, *weaker = sorted(trades, key=lambda trade: -trade.lot * trade.margin)
    affected, event_change = strongest, -strongest.margin if event == "dry market" else 0
    if event == "boom":
        affected = random.choice(weaker)
        event_change = round(random.randint(*BOOM_LOT_MARGIN) / affected.lot) - affected.margin
    for turn in range(2, turns + 1):
        for trade in trades:
            in_event = trade is affected and turn >= event_turn
            change = event_change if in_event else 0
            if change:
                yield {"turn": turn, "kind": "price", "product": trade.product, "change": change}
            if rivals and trade.margin + change > 0:  # rivals leave a product that has dried up
                yield from _rival_cards(random, turn, trade, change, in_event and event == "price war")


def _rival_cards(random: Random, turn: int, trade: Trade, change: int, price_war: bool) -> Iterator[Json]:
    for market in trade.markets:
        if price_war or random.random() < trade.rival_chance:
            price, volume = market["price"] + change, market["volume"]
            share = random.uniform(*(PRICE_WAR_UNDERCUT if price_war else UNDERCUT))
            yield {
                "turn": turn,
                "kind": "rival",
                "region": market["region"],
                "product": trade.product,
                "bid": price - max(1, round((price - trade.cost) * share)),
                "units": volume if price_war else random.randint(volume // 2, volume),
            }
