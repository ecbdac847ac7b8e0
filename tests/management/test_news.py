"""Each line is read back as a player would read it, and checked against the cards themselves."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.games.management.game import GAME
from core.games.management.instance import Management
from core.games.management.news import news
from core.i18n import language
from tests.management.strategies import cards, instances
from tests.management.test_rules import market, price, rival

TURNS = r"on turns (\d+)–(\d+)\."


@st.composite
def eventful_instances(draw):
    """Tiny instances in which some cards repeat for many turns."""
    fields = draw(instances(max_turns=12)).to_json()
    for card in draw(st.lists(cards(fields["turns"], fields["markets"]), max_size=4)):
        last = draw(st.integers(card["turn"], fields["turns"]) | st.just(fields["turns"]))
        fields.setdefault("cards", []).extend(card | {"turn": turn} for turn in range(card["turn"], last + 1))
    return Management.model_validate(fields)


DEALS = st.builds(
    GAME.new, st.sampled_from(("shifting", "shifting-long", "gentle", "season")), st.integers(0)
)


def cards_on(instance, turn, kind, product):
    return [
        card for card in instance.cards if (card.turn, card.kind) == (turn, kind) and card.product == product
    ]


def change(instance, turn, product):
    return sum(card.change for card in cards_on(instance, turn, "price", product))


def rivals(instance, turn, market):
    return [
        card for card in cards_on(instance, turn, "rival", market.product) if card.region == market.region
    ]


def markets(instance, product):
    return [market for market in instance.markets if market.product == product]


def exactly_on(instance, first, last, happens):
    """It happens on every turn of the period, and not just before or after it."""
    first, last = int(first), int(last)
    around = range(max(1, first - 1), min(instance.turns, last + 1) + 1)
    return last - first >= 2 and [turn for turn in around if happens(turn)] == list(range(first, last + 1))


def boom(instance, product, *period):
    return exactly_on(instance, *period, lambda turn: change(instance, turn, product) > 0)


def slump(instance, product, *period):
    return exactly_on(instance, *period, lambda turn: change(instance, turn, product) < 0)


def dry(instance, region, product, *period):
    usual = instance.markets[instance.market_index[region, product]].price - instance.cost_of(product)
    return usual > 0 and exactly_on(
        instance, *period, lambda turn: usual + change(instance, turn, product) <= 0
    )


def price_war(instance, product, *period):
    def flooded(turn, market):
        cost = instance.cost_of(product)
        margin = market.price + change(instance, turn, product) - cost
        low = sum(card.units for card in rivals(instance, turn, market) if card.bid - cost < margin / 2)
        return margin > 0 and market.volume and low >= market.volume

    return exactly_on(
        instance, *period, lambda turn: all(flooded(turn, m) for m in markets(instance, product))
    )


def rival_share(instance, product):
    present = [
        any(card.units for card in rivals(instance, turn + 1, market))
        for turn in range(instance.turns)
        for market in markets(instance, product)
    ]
    return sum(present) / len(present)


def crowded(instance, product):
    return rival_share(instance, product) >= 0.7


def quiet(instance, product):
    return rival_share(instance, product) <= 0.2


def wages(instance, cost):
    return int(cost) == sum(role.max * (role.cost + role.settlement) for role in instance.roles)


def earnings(instance):
    most = instance.most_units
    margins = [
        (market.price - instance.cost_of(market.product))
        * min(most, most if market.volume is None else market.volume)
        for market in instance.markets
    ]
    return max(0, *margins) * instance.turns / 2


def volume(instance, region, product):
    return instance.markets[instance.market_index[region, product]].volume


def largest(instance, region, units, product):
    return (
        volume(instance, region, product) == int(units) == max(market.volume for market in instance.markets)
    )


CLAIMS = {
    rf"Boom: (\w) sells for more {TURNS}": boom,
    rf"Slump: (\w) sells for less {TURNS}": slump,
    rf"(\w+) dries up: no margin on (\w) {TURNS}": dry,
    rf"Price war: rivals bid very low for (\w) {TURNS}": price_war,
    r"Rivals crowd the markets for (\w), and seldom sell (\w)\.": (
        lambda instance, many, few: crowded(instance, many) and quiet(instance, few)
    ),
    r"Rivals crowd the markets for (\w)\.": crowded,
    r"Rivals seldom sell (\w)\.": quiet,
    r"Staff are costly: the largest staff costs (\d+) in all\.": (
        lambda instance, cost: wages(instance, cost) and int(cost) > 0.25 * earnings(instance)
    ),
    r"Staff are cheap: the largest staff costs (\d+) in all\.": (
        lambda instance, cost: wages(instance, cost) and int(cost) < 0.12 * earnings(instance)
    ),
    r"The largest staff costs (\d+) in all\.": wages,
    r"(\w+) takes any amount of (\w)\.": lambda *where: volume(*where) is None,
    r"(\w+) takes up to (\d+) (\w) a turn\.": largest,
}


def checked_claims(instance):
    lines = news(instance)
    assert len(set(lines)) == len(lines) in (2, 3)
    for line in lines:
        [match] = filter(None, (re.fullmatch(pattern, line) for pattern in CLAIMS))
        assert CLAIMS[match.re.pattern](instance, *match.groups()), line
        yield match.re.pattern


@given(eventful_instances() | DEALS)
def test_every_line_is_true(instance):
    assert list(checked_claims(instance))


def test_every_kind_of_line_occurs_and_is_true():
    deals = [GAME.new(preset, seed) for preset in ("shifting", "market", "gentle") for seed in range(20)]
    deals += [GAME.new("classic"), market(*(price(turn, -1) for turn in range(2, 6)))]
    assert {claim for deal in deals for claim in checked_claims(deal)} == set(CLAIMS)


def test_the_longest_change_is_the_news_and_a_brief_one_is_not():
    brief = [price(turn, 5) for turn in range(2, 5)]
    assert news(market(*brief, turns=35)) == news(market(turns=35))
    longer = [*(price(turn, 5) for turn in range(2, 10)), *(price(turn, -1) for turn in range(20, 30))]
    assert news(market(*longer, turns=35))[0] == "Slump: B sells for less on turns 20–29."


def test_rivals_who_offer_nothing_are_no_news():
    assert news(market(*(rival(turn, 1, 0) for turn in range(1, 7)))) == news(market())


@given(eventful_instances() | DEALS)
def test_face_down_cards_give_nothing_away(instance):
    hidden = instance.model_copy(update={"face_down": True})
    assert news(hidden) == news(hidden.model_copy(update={"cards": ()})) == news(GAME.visible(hidden, []))
    assert list(checked_claims(hidden))


@pytest.mark.parametrize("code", ["ja", "zh"])
def test_the_news_is_translated(code):
    deals = [GAME.new(seed=seed) for seed in range(10)]
    english = {line for deal in deals for line in news(deal)}
    token = language.set(code)
    try:
        assert english.isdisjoint(line for deal in deals for line in news(deal))
    finally:
        language.reset(token)
