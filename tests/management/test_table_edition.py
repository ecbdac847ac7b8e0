import json
from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.contract.errors import IllegalStep, InvalidInput
from core.contract.schema import validate
from core.games import instance_from
from core.games.management import bots, offers, rules
from core.games.management.game import GAME
from core.games.management.instance import WAIT
from core.games.management.margins import product_margins
from core.games.management.table_edition import AuctionGame, Deal, deal_table, replay
from tests.management.test_rules import HIRE, RESEARCH, buy, fee, market, price, rival, sell

NAGOYA = {"do": "sell", "product": "B", "region": "Nagoya"}


def stocked(*third_steps):
    """A table about to play turn 4, every seat holding 12 B."""
    seats = len(third_steps)
    return replay(Deal(companies=(market(),) * seats), [[HIRE] * seats, [buy(12)] * seats, third_steps])


def played_by_bots(deal, strengths, seed):
    table = AuctionGame(deal)
    while not table.finished:
        table = table.resolve([bots.move(table, seat, name, seed) for seat, name in enumerate(strengths)])
    return table


def crowding_step(table, seat, random):
    """Everyone sells in Nagoya at much the same ask, so that ties and shortfalls are common."""
    company, state = table.deal.companies[seat], table.state(seat)
    full_price = company.calendar[state.turn].demand[company.market_index["Nagoya", "B"]].price
    sale = NAGOYA | {
        "units": random.randint(1, max(1, state.stock[1])),
        "ask": full_price - random.randint(0, 2),
        "flyers": random.randint(0, 1),
    }
    wishes = [RESEARCH] * (random.random() < 0.1) + [sale, {"do": "buy", "product": "B"}, HIRE, WAIT]
    return table.step_for(seat, next(wish for wish in wishes if offers.offer(company, state, wish).turn))


def test_ties_go_by_seat_order_from_the_turn():
    table = stocked(WAIT, WAIT, WAIT).resolve([sell(8, ask=25)] * 3)
    assert [(bid.seat, bid.sale.sold) for bid in table.bids(4)] == [(1, 8), (2, 4), (0, 0)]
    assert table.instance(2) == market(rival(4, 24, 8), rival(4, 25, 8))


def test_the_lowest_competing_price_is_served_first_and_paid_its_ask():
    table = stocked(RESEARCH, WAIT).resolve([sell(9, ask=26), sell(9, ask=25)])
    assert [(turn.money, turn.after.stock[1]) for turn in table.resolved[-1]] == [(234, 3), (75, 9)]


def test_every_sale_states_its_ask():
    table = stocked(WAIT, WAIT)
    with pytest.raises(IllegalStep, match="states its ask"):
        table.check(0, sell(5))
    assert table.step_for(0, NAGOYA) == sell(12, ask=26)


@pytest.mark.parametrize(
    "make",
    [
        lambda: deal_table(0, 1),
        lambda: deal_table(0, 7),
        lambda: deal_table(0, 2, turns=501),
        lambda: validate(Deal, {"companies": [market(), market(price(2, 1))]}),
        lambda: validate(Deal, {"companies": [market(rival(2, 1, 1))] * 2}),
        lambda: stocked(WAIT, WAIT).resolve([WAIT]),
    ],
)
def test_a_bad_table_is_invalid(make):
    with pytest.raises(InvalidInput):
        make()


def test_prices_are_common_and_other_cards_are_each_seats_own():
    hands = [company.cards for company in deal_table(1, 6).companies]
    assert len({tuple(card for card in hand if card.kind == "price") for hand in hands}) == 1
    assert len(set(hands)) == 6
    assert {card.kind for hand in hands for card in hand} == {"price", "closed", "fee", "spoil"}


@given(st.integers(), st.integers(2, 6), st.integers(0, 12))
def test_a_seat_fares_the_same_in_its_own_instance(seed, seats, played):
    table, random = AuctionGame(deal_table(seed, seats, turns=12)), Random(seed)
    for _ in range(played):
        table = table.resolve([crowding_step(table, seat, random) for seat in range(seats)])
    for seat in range(seats):
        instance = instance_from(table.instance(seat).to_json())
        assert rules.ledger(instance, table.plan(seat)) == [turns[seat] for turns in table.resolved]
        fees_to_come = sum(day.fee for day in instance.calendar[played:])
        assert GAME.referee(instance, table.plan(seat)).score == table.score(seat) - fees_to_come


def test_a_stored_table_replays_the_same_and_bots_repeat_themselves():
    table = played_by_bots(deal_table(4, 3), ["sharp", "casual", "sharp"], seed=9)
    deal, steps = json.loads(json.dumps([table.deal.to_json(), table.steps]))
    assert replay(validate(Deal, deal), steps) == table
    assert played_by_bots(deal_table(4, 3), ["sharp", "casual", "sharp"], seed=9) == table


@pytest.mark.parametrize(("seats", "turns"), list(product((2, 6), (12, 35))))
def test_sharp_bots_beat_casual_ones_who_beat_doing_nothing(seats, turns):
    strengths = ["sharp", "casual"] * (seats // 2)
    tables = [played_by_bots(deal_table(seed, seats, turns), strengths, seed) for seed in range(8)]
    sharp, casual = (
        sum(table.score(seat) for table in tables for seat in range(first, seats, 2)) for first in (0, 1)
    )
    assert sharp > casual > 300 * len(tables) * seats / 2


@given(
    st.integers(),
    st.lists(st.sampled_from(list(bots.BOTS)), min_size=2, max_size=6),
    st.integers(1, 9),
    st.booleans(),
)
def test_bots_move_legally_when_they_take_over_a_seat(seed, strengths, turns, face_down):
    table, random = AuctionGame(deal_table(seed, len(strengths), turns, face_down)), Random(seed)
    while not table.finished:
        moves = [bots.move(table, seat, name, seed) for seat, name in enumerate(strengths)]
        assert [table.check(seat, move).step for seat, move in enumerate(moves)] == GAME.read_plan(moves)
        table = table.resolve(
            [random.choice((move, crowding_step(table, seat, random))) for seat, move in enumerate(moves)]
        )


def test_tables_differ_as_shifting_deals_do():
    deals = [deal_table(seed, 2, turns=20).companies[0] for seed in range(20)]
    assert {max(margins, key=margins.get) for margins in map(product_margins, deals)} == {"A", "B", "C"}
    assert len({deal.full_time.settlement for deal in deals}) == 3
    assert {card.change > 0 for deal in deals for card in deal.cards if card.kind == "price"} == {True, False}


def test_the_sharp_bot_hires_for_the_markets_and_the_wages():
    def first_power(volume, settlement):
        fields = market(turns=35).to_json()
        fields["markets"] = [{"region": "Tokyo", "product": "C", "price": 15, "volume": volume}]
        fields["full_time"]["settlement"] = settlement
        company = instance_from(fields)
        return rules.power(
            company, rules.hired(bots.move(replay(Deal(companies=(company,) * 2)), 0, "sharp", 0))
        )

    assert (first_power(5, 25), first_power(24, 25), first_power(24, 200)) == (5, 21, 3)


def test_a_bot_sees_no_face_down_card_and_no_other_seats_cards():
    def view(own, other):
        deal = Deal(companies=(market(*own, face_down=True), market(*other, face_down=True)))
        return bots.view_of(replay(deal, [[HIRE, HIRE]]), 0)

    assert view([fee(3, 30), price(3, 9)], [fee(1, 10), price(3, 9)]) == view([], [])
