import pytest

from core.games.management import rules
from tests.ladders.plays import TWO_STARS, levels_by_title, score, share_of_par, tapped

LEVELS = levels_by_title("management")

# Plain taps on tiles. `TAP | {...}` is what the tile's form sends for other amounts.
HIRE, RESEARCH, WAIT = {"do": "hire"}, {"do": "research"}, {"do": "wait"}
A, B, C = ({"do": "buy", "product": product} for product in "ABC")
SAPPORO, FUKUOKA, HOME, OSAKA = (
    {"do": "sell", "product": product, "region": region}
    for product, region in (("A", "Sapporo"), ("B", "Fukuoka"), ("C", "Home"), ("C", "Osaka"))
)

# The obvious play, and then the same play with the level's idea.
PLAYS = {
    "Aunt Hana's stall": ([HIRE, *[C, HOME] * 2, C], [HIRE, *[C, HOME] * 2, WAIT]),
    "Shiny apples": ([HIRE, *[A, SAPPORO] * 2], [HIRE, *[C, HOME] * 2]),
    "A quiet street": ([HIRE, *[C, HOME] * 3], [HIRE, *[C, HOME, HOME] * 2]),
    "Pay day": ([HIRE, *[C, HOME] * 2], [HIRE | {"part_time": 10, "full_time": 0}, *[C, HOME] * 2]),
    "Here comes Goro": ([HIRE, *[C, OSAKA] * 3], [HIRE, C, C, OSAKA, C, OSAKA, OSAKA]),
    "Name your price": (
        [HIRE, C, OSAKA, C, OSAKA, WAIT],
        [HIRE, C, OSAKA, C, OSAKA | {"units": 10, "ask": 20}, OSAKA],
    ),
    "Fresh ink": (
        [HIRE, C, OSAKA, C, OSAKA],
        [HIRE, C, OSAKA | {"units": 10, "flyers": 1}, C, OSAKA | {"units": 10, "flyers": 2}],
    ),
    "A sweeter cabbage": ([HIRE, *[C, OSAKA] * 4], [HIRE, RESEARCH, RESEARCH, *[C, OSAKA] * 3]),
    "Summer berries": ([HIRE, *[B, FUKUOKA] * 3, WAIT], [HIRE, WAIT, *[B, FUKUOKA] * 3]),
    "The apple festival": ([HIRE, *[C, HOME] * 2, A, SAPPORO], [HIRE, C, HOME, A, A, SAPPORO, SAPPORO]),
    "The little shed": ([HIRE, *[C, HOME] * 4], [HIRE | {"part_time": 10, "full_time": 2}, *[C, HOME] * 4]),
    "A shop of your own": ([HIRE, *[A, SAPPORO] * 4], [HIRE, C, HOME, B, FUKUOKA, *[A, SAPPORO] * 2]),
}
OBVIOUS, IDEA = 0, 1


def ledger(title, play):
    return rules.ledger(LEVELS[title].instance, tapped(LEVELS[title], PLAYS[title][play]))


def sales(title, play):
    return [(turn.sale.sold, turn.sale.ask) for turn in ledger(title, play) if turn.sale]


@pytest.mark.parametrize("title", LEVELS)
def test_the_obvious_play_misses_par_and_the_idea_reaches_it(title):
    level, (obvious, idea) = LEVELS[title], PLAYS[title]
    assert len(obvious) == len(idea) == level.instance.turns
    assert share_of_par(level, obvious) < TWO_STARS
    assert score(level, idea) == level.par


@pytest.mark.parametrize(
    ("title", "obvious", "idea"),
    [
        ("Shiny apples", [(10, 35)] * 2, [(10, 20)] * 2),
        ("A quiet street", [(5, 20)] * 3, [(5, 20)] * 4),
        ("Here comes Goro", [(10, 12), (10, 12), (10, 20)], [(10, 20)] * 3),
        ("Name your price", [(10, 16)] * 2, [(10, 16), (5, 20), (5, 20)]),
        ("Fresh ink", [(10, 20 - 4), (10, 20 - 2 * 4)], [(10, 20)] * 2),
        ("A sweeter cabbage", [(10, 14)] * 4, [(10, 20)] * 3),
        ("The little shed", [(14, 20)] * 4, [(14, 20)] * 4),
    ],
)
def test_the_sales_are_as_the_texts_say(title, obvious, idea):
    assert (sales(title, OBVIOUS), sales(title, IDEA)) == (obvious, idea)


def test_a_cabbage_has_a_margin_of_10_and_an_apple_of_5():
    instance = LEVELS["Shiny apples"].instance
    margins = {market.product: market.price - instance.cost_of(market.product) for market in instance.markets}
    assert margins == {"C": 10, "A": 5}


def test_a_cousin_costs_5_and_50_but_earns_40():
    level = LEVELS["Pay day"]
    cousin = level.instance.full_time
    with_one = score(level, [HIRE | {"part_time": 10, "full_time": 1}, *[C, HOME] * 2])
    assert (cousin.max, cousin.cost, cousin.settlement, with_one - level.par) == (5, 5, 50, 40 - 5 - 50)


def test_berries_spoil_twice_unless_the_player_waits():
    spoiled = [sum(any(turn.spoiled) for turn in ledger("Summer berries", play)) for play in (OBVIOUS, IDEA)]
    assert spoiled == [2, 0]
