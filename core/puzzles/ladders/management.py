"""From a cabbage stall to a shop of your own. A is apples, B is berries and C is cabbages."""

from collections.abc import Iterable
from typing import Any

from core.i18n import N_
from core.puzzles.ladders.level import Level

Json = dict[str, Any]

NOBODY = {"cost": 0, "settlement": 0, "power": 2, "max": 0, "per_turn": 0}
PART_TIMERS = {"cost": 5, "settlement": 0, "power": 1, "max": 10, "per_turn": 10}
FULL_TIMERS = {"cost": 5, "settlement": 50, "power": 2, "max": 5, "per_turn": 5}


def _goods(name: str, cost: int, region: str, price: int, volume: int | None = None) -> tuple[Json, Json]:
    """A product and its one market."""
    market = {"region": region, "product": name, "price": price, "volume": volume}
    return {"name": name, "cost": cost}, market


def _company(turns: int, funds: int, *goods: tuple[Json, Json], **extras: Any) -> Json:
    return {
        "game": "management",
        "turns": turns,
        "funds": funds,
        "part_time": PART_TIMERS,
        "full_time": NOBODY,
        "products": [product for product, _market in goods],
        "markets": [market for _product, market in goods],
    } | extras


def _rival(turns: Iterable[int], bid: int, units: int = 10) -> list[Json]:
    return [
        {"turn": turn, "kind": "rival", "region": "Osaka", "product": "C", "bid": bid, "units": units}
        for turn in turns
    ]


CABBAGES = _goods("C", 10, "Home", 20)
CABBAGES_IN_OSAKA = _goods("C", 10, "Osaka", 20, volume=10)
APPLES = _goods("A", 30, "Sapporo", 35)

LEVELS = (
    Level(
        N_("Aunt Hana's stall"),
        N_("Run the stall for 6 turns. Tap Hire, buy cabbages (C), then tap Home to sell them."),
        N_("Unsold stock is worth nothing. Buy only what you still have time to sell."),
        300,
        _company(6, 150, CABBAGES),
    ),
    Level(
        N_("Shiny apples"),
        N_("Sapporo pays 35 for apples (A)! Aunt Hana smiles and asks what they cost you."),
        N_("Profit comes from the margin, the price less the cost: 10 on a cabbage, but 5 on an apple."),
        500,
        _company(5, 350, APPLES, CABBAGES),
    ),
    Level(
        N_("A quiet street"),
        N_("Your helpers can carry 10 cabbages, but the neighbours buy only 5 a turn."),
        N_("A market takes only its volume each turn. Here, one purchase is enough for two sales."),
        300,
        _company(7, 150, _goods("C", 10, "Home", 20, volume=5)),
    ),
    Level(
        N_("Pay day"),
        N_("Five cousins want full-time jobs. The small button on Hire shows their terms."),
        N_("Count the settlement. A full-timer costs 5 now and 50 at the end, but earns only 40 here."),
        450,
        _company(5, 300, CABBAGES, full_time=FULL_TIMERS),
    ),
    Level(
        N_("Here comes Goro"),
        N_("In Osaka, your rival Goro sells cabbages at 12. Grey bars show the turns when he comes."),
        N_("Buy on the turns when a rival is there, and sell when he is away."),
        500,
        _company(7, 250, CABBAGES_IN_OSAKA, cards=_rival([3, 5], bid=12)),
    ),
    Level(
        N_("Name your price"),
        N_("Goro brings only 5 cabbages a turn. The small button on Osaka lets you set your ask."),
        N_("With a turn to spare, ask the full price: 5 at 20, twice, beats 10 at 16."),
        260,
        _company(6, 150, CABBAGES_IN_OSAKA, cards=_rival(range(1, 7), bid=16, units=5)),
    ),
    Level(
        N_("Fresh ink"),
        N_("Goro keeps cutting his price. Your niece has drawn flyers: see Osaka's small button."),
        N_("Here each flyer lets you ask 4 more. Use just enough to reach the full price."),
        270,
        _company(
            5,
            150,
            CABBAGES_IN_OSAKA,
            flyers={"cost": 10, "max": 3, "edge": 4},
            cards=_rival([1, 2, 3], bid=16) + _rival([4, 5], bid=12),
        ),
    ),
    Level(
        N_("A sweeter cabbage"),
        N_("Goro is here to stay. Aunt Hana thinks that research could grow a sweeter cabbage."),
        N_("Research costs a turn, but helps every later sale. Do it early: 2 chips reach the full price."),
        410,
        _company(
            9,
            200,
            CABBAGES_IN_OSAKA,
            research={"cost": 20, "max": 3, "edge": 3},
            cards=_rival(range(1, 10), bid=14),
        ),
    ),
    Level(
        N_("Summer berries"),
        N_("Fukuoka loves berries (B), but they spoil in the heat. Two hot nights are coming."),
        N_("Spoilage comes at the start of a turn. Have no stock then, even if you must wait."),
        650,
        _company(
            8,
            250,
            _goods("B", 20, "Fukuoka", 35),
            cards=[{"turn": turn, "kind": "spoil", "product": "B", "units": 4} for turn in (3, 7)],
        ),
    ),
    Level(
        N_("The apple festival"),
        N_("Apples never earned you much. But Sapporo is hanging lanterns for its autumn festival."),
        N_("A boom changes which product is best. Stock up before it starts, and sell on each of its turns."),
        1200,
        _company(
            7,
            550,
            APPLES,
            CABBAGES,
            cards=[{"turn": turn, "kind": "price", "product": "A", "change": 25} for turn in (6, 7)],
        ),
    ),
    Level(
        N_("The little shed"),
        N_("It is a long winter, and the cousins ask for work again. Your shed holds 14 cabbages."),
        N_("Power beyond your storage does nothing. Hire just enough to fill it: a power of 14."),
        750,
        _company(9, 300, CABBAGES, full_time=FULL_TIMERS | {"settlement": 25}, storage=14),
    ),
    Level(
        N_("A shop of your own"),
        N_("Your name is over the door, and even Goro sends flowers. Only 150 is left in the cash box."),
        N_("When cash is short, cheap goods grow it fastest. Move up to wider margins as it grows."),
        800,
        _company(9, 150, _goods("A", 40, "Sapporo", 65), _goods("B", 20, "Fukuoka", 35), CABBAGES),
    ),
)
