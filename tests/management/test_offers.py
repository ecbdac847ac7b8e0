import pytest
from hypothesis import assume, given

from core.contract.errors import IllegalStep, InvalidInput
from core.games.management import offers, rules
from core.games.management.game import GAME
from tests.management.strategies import attempts, legal_steps
from tests.management.test_rules import HIRE, buy, fee, market, rival, sell

NAGOYA = {"do": "sell", "product": "B", "region": "Nagoya"}
STOCKED = [HIRE, buy(12)]


@pytest.mark.parametrize(
    ("instance", "plan", "wish", "step"),
    [
        (market(), [], {"do": "hire"}, HIRE | {"part_time": 3, "full_time": 9}),
        (market(funds=55), [], {"do": "hire"}, HIRE | {"part_time": 1, "full_time": 9}),
        (market(), [HIRE], {"do": "hire", "full_time": "most"}, HIRE | {"part_time": 0, "full_time": 4}),
        (market(funds=45), [], HIRE | {"full_time": "most"}, HIRE),
        (market(fee(2, 200)), [HIRE], {"do": "buy", "product": "B"}, buy(3)),
        (market(), [HIRE], buy(2), buy(2)),
        (market(), STOCKED, NAGOYA, sell(12)),
        (market(rival(3, 24, 6)), STOCKED, NAGOYA, sell(12)),
        (market(rival(3, 18, 6)), STOCKED, NAGOYA, sell(6)),
        (market(rival(3, 18, 6), turns=3), STOCKED, NAGOYA, sell(12)),
        (market(rival(3, 18, 6)), STOCKED, NAGOYA | {"flyers": 2}, sell(12, flyers=2)),
        (market(rival(3, 24, 7)), STOCKED, NAGOYA | {"ask": 25}, sell(5, ask=25)),
    ],
)
def test_a_tap_is_filled_in(instance, plan, wish, step):
    assert GAME.steps_for(instance, plan, wish) == [step]


@pytest.mark.parametrize(
    ("instance", "plan", "wish", "reason"),
    [
        (market(), [], {"do": "buy", "product": "B"}, "Hire staff first"),
        (market(funds=4), [], {"do": "hire"}, "costs 5"),
        (market(storage=12), STOCKED, {"do": "buy", "product": "C"}, "Storage is full"),
        (market(), [HIRE], NAGOYA, "no B in stock"),
        (market(rival(3, 0, 12)), STOCKED, NAGOYA, "No buyers are left"),
        (market(turns=2), STOCKED, NAGOYA, "ended"),
    ],
)
def test_a_tap_with_nothing_legal_says_why(instance, plan, wish, reason):
    with pytest.raises(IllegalStep, match=reason):
        GAME.steps_for(instance, plan, wish)


@pytest.mark.parametrize("wish", [None, [], {"do": []}, {"do": "buy"}, {"do": "hire", "full_time": "all"}])
def test_a_malformed_tap_is_invalid(wish):
    with pytest.raises(InvalidInput):
        GAME.steps_for(market(), [], wish)


@given(attempts())
def test_offers_are_the_best_of_the_legal_steps(attempt):
    instance, plan = attempt
    assume(plan)
    state = rules.state_after(instance, plan[:-1])
    legal = [rules.play(instance, state, step) for step in legal_steps(instance, state)]
    offered = offers.offers(instance, state)

    def check(offer, measure, **fields):
        rivals = [measure(turn) for turn in legal if fields.items() <= turn.step.items()]
        assert (offer.turn and measure(offer.turn)) == max(filter(None, rivals), default=None)
        assert (offer.turn is None) == bool(offer.why_not)

    check(offered.hire[0], lambda turn: turn.step["part_time"], do="hire", full_time=0)
    check(offered.hire[1], lambda turn: turn.step["full_time"], do="hire", part_time=0)
    check(offered.research, lambda turn: turn.after.chips, do="research")
    for product, offer in zip(instance.products, offered.buy, strict=True):
        check(offer, lambda turn: turn.step["units"], do="buy", product=product.name)
    for place, offer in zip(instance.markets, offered.sell, strict=True):
        cost = instance.cost_of(place.product) if len(plan) < instance.turns else 0

        def earnings(turn, cost=cost):
            return turn.money and (max(0, turn.money - cost * turn.sale.sold), turn.money)

        check(offer, earnings, do="sell", product=place.product, region=place.region, flyers=0)
