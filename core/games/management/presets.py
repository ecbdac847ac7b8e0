"""The presets, and the numbers and cards of the Classic and Market editions."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from core.contract.game import Preset
from core.games.management import shifting
from core.games.management.company_cards import Json, company_cards
from core.games.management.instance import Management
from core.i18n import N_

CLASSIC: Json = {
    "game": "management",
    "turns": 35,
    "funds": 300,
    "part_time": {"cost": 10, "settlement": 0, "power": 1, "max": 6, "per_turn": 3},
    "full_time": {"cost": 5, "settlement": 25, "power": 2, "max": 9, "per_turn": 9},
    "products": [{"name": "C", "cost": 10}],
    "markets": [{"region": "Home", "product": "C", "price": 16}],
}
MARKET: Json = CLASSIC | {
    "products": [
        {"name": "A", "cost": 22, "supply": 8},
        {"name": "B", "cost": 15, "supply": 12},
        {"name": "C", "cost": 10},
    ],
    "markets": [
        {"region": "Sapporo", "product": "A", "price": 42, "volume": 4},
        {"region": "Sendai", "product": "A", "price": 36, "volume": 8},
        {"region": "Fukuoka", "product": "B", "price": 29, "volume": 8},
        {"region": "Nagoya", "product": "B", "price": 26, "volume": 12},
        {"region": "Osaka", "product": "C", "price": 19, "volume": 16},
        {"region": "Tokyo", "product": "C", "price": 17, "volume": 24},
    ],
    "storage": 24,
    "research": {"cost": 20, "max": 3, "edge": 2},
    "flyers": {"cost": 15, "max": 2, "edge": 2},
}
# Hire, then buy and sell twice. The difficulty is that cash spent on staff cannot buy stock.
LESSON: Json = CLASSIC | {
    "turns": 5,
    "funds": 240,
    "markets": [{"region": "Home", "product": "C", "price": 20}],
}

# How far below a market's usual price its rivals bid.
UNDERCUTS = {"A": (4, 12), "B": (2, 5), "C": (2, 4)}
RIVAL_CHANCE = 0.7
GENTLE_RIVAL_CHANCE = 0.3

# These numbers define the Market edition. Changing one would change the deal that a seed gives.
# A is the risky product: it spoils most often, and its price moves often and far. B's price moves a little.
SPOILED_PRODUCTS = "AAAAC"
A_PRICE_CHANCE, A_PRICE_CHANGES = 0.45, (-16, -12, -8, 8, 12, 16)
B_PRICE_CHANCE, B_PRICE_CHANGES = 0.15, (-1, 1, 2)


def price_cards(random: Random, turn: int) -> Iterator[Json]:
    if random.random() < A_PRICE_CHANCE:
        yield {"turn": turn, "kind": "price", "product": "A", "change": random.choice(A_PRICE_CHANGES)}
    elif random.random() < B_PRICE_CHANCE:
        yield {"turn": turn, "kind": "price", "product": "B", "change": random.choice(B_PRICE_CHANGES)}


def rival_cards(random: Random, turn: int, chance: float) -> Iterator[Json]:
    for market in MARKET["markets"]:
        if random.random() < chance:
            product, volume = market["product"], market["volume"]
            yield {
                "turn": turn,
                "kind": "rival",
                "region": market["region"],
                "product": product,
                "bid": market["price"] - random.randint(*UNDERCUTS[product]),
                "units": random.randint(volume // 2, volume),
            }


def deal(seed: int, turns: int = MARKET["turns"], gentle: bool = False) -> Management:
    """A Market edition. A gentle one has few rivals, and no closures, fees or spoilage."""
    random = Random(seed)
    cards: list[Json] = []
    for turn in range(2, turns + 1):
        if not gentle:
            cards += company_cards(random, turn, SPOILED_PRODUCTS)
        cards += price_cards(random, turn)
        cards += rival_cards(random, turn, GENTLE_RIVAL_CHANCE if gentle else RIVAL_CHANCE)
    return Management.model_validate(MARKET | {"turns": turns, "cards": cards})


def _fixed(title: str, difficulty: int, fields: Json) -> Preset[Management]:
    return Preset(title, difficulty, partial(Management.model_validate, fields))


def _dealt(title: str, difficulty: int, dealer: Callable[[int], Management]) -> Preset[Management]:
    return Preset(title, difficulty, partial(dealer, 1), dealer)


PRESETS = {
    "lesson": _fixed(N_("First sales"), 1, LESSON),
    "gentle": _dealt(N_("A gentle market"), 2, partial(deal, turns=10, gentle=True)),
    "classic": _fixed(N_("Classic"), 2, CLASSIC),
    "season": _dealt(N_("A short season"), 3, partial(deal, turns=20)),
    "market": _dealt(N_("The full market"), 4, partial(deal, turns=35)),
    "shifting": _dealt(N_("Shifting markets"), 3, partial(shifting.deal, turns=20)),
    "shifting-long": _dealt(N_("Shifting markets, a long game"), 4, partial(shifting.deal, turns=35)),
}
