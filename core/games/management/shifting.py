"""The Shifting edition: products, rivals and wages differ in every deal, and most deals change in mid-game.

Changing a number here, or the order of the random draws, would change the deal that a seed gives.
"""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from core.games.management.company_cards import Json, company_cards
from core.games.management.instance import Management
from core.games.management.margins import product_margins

# Each product's small market, which pays more, and then its large one.
REGIONS = {"A": ("Sapporo", "Sendai"), "B": ("Fukuoka", "Nagoya"), "C": ("Osaka", "Tokyo")}
PRODUCTS = tuple(REGIONS)

# A lot is the most that one purchase brings, and that the large market takes. It decides the best staff.
# Each of these three lists is shuffled, and gives one entry to each product.
LOTS = ((5, 7), (10, 14), (18, 22))
LOT_MARGINS = ((170, 200), (100, 125), (55, 85))
RIVAL_CHANCES = (0.1, 0.45, 0.9)

LOT_COST = (120, 160)  # the starting funds pay for a staff and one lot
SMALL_MARKET_MARGIN = 1.3  # on one unit, as a multiple of the large market's; it takes half a lot
UNDERCUT = (0.2, 0.5)  # how far below the price a rival bids, as a share of the margin on one unit
SETTLEMENTS = (10, 25, 45)  # of a full-timer

EVENTS = ("boom", "boom", "slump", "price war", None)
EVENT_START = (0.3, 0.7)  # as a share of the game; an event lasts to the end
BOOM_LOT_MARGIN = (220, 260)
SLUMP_LOSS = 0.7  # the share of the margin that is lost
PRICE_WAR_UNDERCUT = (0.7, 0.9)

# The best product's markets offer this many times the next one's margin, so that a player can see it.
CLEAR_LEAD = 1.3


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
    """A deal with only its price and rival cards. It is dealt again until one product clearly leads."""
    while True:
        instance = _any_markets(random, turns, rivals)
        best, second, _third = sorted(product_margins(instance).values(), reverse=True)
        if best >= CLEAR_LEAD * second:
            return instance


def with_company_cards(markets: Management, random: Random) -> Management:
    fields = markets.to_json()
    own = [card for turn in range(2, markets.turns + 1) for card in company_cards(random, turn, PRODUCTS)]
    cards = sorted([*own, *fields.get("cards", ())], key=lambda card: card["turn"])
    return Management.model_validate(fields | {"cards": cards})


def _any_markets(random: Random, turns: int, rivals: bool) -> Management:
    trades = list(_trades(random))
    leader, *others = sorted(trades, key=lambda trade: -trade.lot * trade.margin)
    event = random.choice(EVENTS)
    if event == "price war" and not rivals:
        event = "slump"
    affected = random.choice(others) if event == "boom" else leader
    start = round(turns * random.uniform(*EVENT_START))
    changes = {
        "boom": round(random.randint(*BOOM_LOT_MARGIN) / affected.lot) - affected.margin,
        "slump": -round(affected.margin * SLUMP_LOSS),
    }
    cards: list[Json] = []
    for turn in range(2, turns + 1):
        for trade in trades:
            today = event if trade is affected and turn >= start else None
            change = changes.get(today or "", 0)
            if change:
                cards.append({"turn": turn, "kind": "price", "product": trade.product, "change": change})
            if rivals:
                cards += _rival_cards(random, turn, trade, change, price_war=today == "price war")
    return Management.model_validate(
        {
            "game": "management",
            "turns": turns,
            "funds": 300,
            "part_time": {"cost": 10, "settlement": 0, "power": 1, "max": 6, "per_turn": 3},
            "full_time": {
                "cost": 5,
                "settlement": random.choice(SETTLEMENTS),
                "power": 2,
                "max": 9,
                "per_turn": 9,
            },
            "products": [
                {"name": trade.product, "cost": trade.cost, "supply": trade.lot} for trade in trades
            ],
            "markets": [market for trade in trades for market in trade.markets],
            "storage": 24,
            "research": {"cost": 20, "max": 3, "edge": 2},
            "flyers": {"cost": 15, "max": 2, "edge": 2},
            "cards": cards,
        }
    )


def _trades(random: Random) -> Iterator[Trade]:
    count = len(PRODUCTS)
    lots, margins = random.sample(LOTS, count), random.sample(LOT_MARGINS, count)
    chances = random.sample(RIVAL_CHANCES, count)
    for product, lot_range, margin_range, chance in zip(PRODUCTS, lots, margins, chances, strict=True):
        lot = random.randint(*lot_range)
        cost, margin = (round(random.randint(*of_lot) / lot) for of_lot in (LOT_COST, margin_range))
        yield Trade(product, lot, cost, margin, chance)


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
