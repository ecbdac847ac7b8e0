import pytest
from hypothesis import given

from core.contract.errors import IllegalStep
from core.games import instance_from
from core.games.management import rules
from core.games.management.game import GAME
from core.games.management.instance import WAIT, Demand, Rival
from core.games.management.presets import MARKET
from tests.management.strategies import attempts
from tests.reference import cases

CASES = cases("management")
HIRE = {"do": "hire", "part_time": 2, "full_time": 5}  # power 12, for 45 now and 125 at the end
RESEARCH = {"do": "research"}


def market(*cards, **changes):
    return instance_from(MARKET | {"turns": 6, "cards": cards} | changes)


def buy(units, product="B"):
    return {"do": "buy", "units": units, "product": product}


def sell(units, **more):
    return {"do": "sell", "units": units, "product": "B", "region": "Nagoya"} | more


def rival(turn, bid, units):
    return {"turn": turn, "kind": "rival", "region": "Nagoya", "product": "B", "bid": bid, "units": units}


def fee(turn, amount):
    return {"turn": turn, "kind": "fee", "amount": amount}


def price(turn, change):
    return {"turn": turn, "kind": "price", "product": "B", "change": change}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_reference_plans_score_as_recorded(case):
    instance = instance_from(case["instance"])
    assert GAME.referee(instance, GAME.read_plan(case["plan"])).score == case["best"] <= GAME.bound(instance)
    assert instance.to_json() == case["instance"]
    if "sample_plan" in case:
        assert GAME.referee(instance, case["sample_plan"]).score == case["sample_score"]


@pytest.mark.parametrize(
    ("instance", "plan", "reason"),
    [
        (market(), [{"do": "hire"}], "at least one person"),
        (market(), [{"do": "hire", "part_time": -1, "full_time": 2}], "negative"),
        (market(), [{"do": "hire", "part_time": 4}], "at most 3 in one turn"),
        (market(), [HIRE, HIRE], "Full-timers: you can employ at most 9"),
        (market(funds=44), [HIRE], "costs 45, and your cash is 44"),
        (market(fee(1, 256)), [HIRE], "costs 45, and your cash is 44"),
        (market(), [buy(1)], "Hire staff first"),
        (market(), [HIRE, buy(0)], "at least 1"),
        (market(), [HIRE, buy(13, "C")], "power is 12"),
        (market(), [HIRE, buy(9, "A")], "at most 8"),
        (market(), [HIRE, buy(1, "D")], "no product 'D'"),
        (market(storage=13), [HIRE, buy(12), buy(2, "C")], "room for only 1 more"),
        (market(), [HIRE, sell(1)], "no B in stock"),
        (market(), [HIRE, buy(3), sell(4)], "only 3 B"),
        (market(), [HIRE, buy(3), sell(3, region="Tokyo")], "no market for 'B' in 'Tokyo'"),
        (market(), [HIRE, buy(3), sell(3, ask=27)], "price, which is 26"),
        (market(), [HIRE, buy(3), sell(3, ask=0)], "from 1"),
        (market(), [HIRE, buy(3), sell(3, flyers=3)], "0 to 2 flyers"),
        (market(), [HIRE, buy(3), sell(3, flyers=-1)], "0 to 2 flyers"),
        (market(flyers=None), [HIRE, buy(3), sell(3, flyers=1)], "no flyers"),
        (market(), [HIRE, buy(9), sell(9, region="Fukuoka")], "no ask at which all 9 sell"),
        (market(rival(3, 0, 10)), [HIRE, buy(3), sell(3)], "no ask at which all 3 sell"),
        (market(price(3, -26)), [HIRE, buy(3), sell(3)], "pays nothing"),
        (market(research=None), [RESEARCH], "no research"),
        (market(), [RESEARCH] * 4, "at most 3"),
        (market(fee(1, 301), research={"cost": 0, "max": 1, "edge": 1}), [RESEARCH], "cash is -1"),
        (market({"turn": 1, "kind": "closed"}), [HIRE], "closed"),
        (market(), [WAIT] * 7, "ended with turn 6"),
    ],
)
def test_an_illegal_step_is_refused_with_its_number_and_rule(instance, plan, reason):
    with pytest.raises(IllegalStep, match=reason) as refused:
        GAME.referee(instance, plan)
    assert refused.value.number == len(plan)


@pytest.mark.parametrize(
    ("cards", "step", "sold", "ask", "money"),
    [
        ([], sell(12), 12, 26, 312),
        ([price(3, 2), price(3, 1)], sell(12), 12, 29, 348),
        ([rival(3, 22, 8)], sell(4), 4, 26, 104),
        ([rival(3, 22, 8)], sell(5), 5, 22, 110),
        ([rival(3, 22, 8)], sell(12, ask=23), 4, 23, 92),
        ([rival(3, 22, 8)], sell(12, flyers=1), 12, 24, 273),
        ([rival(3, 24, 3), rival(3, 20, 3)], sell(9), 9, 24, 216),
        ([rival(3, -1, 12)], sell(12, flyers=1), 12, 1, -3),
        ([rival(3, 5, 20)], sell(12, ask=26, flyers=2), 0, 26, -30),
    ],
)
def test_selling_against_rivals(cards, step, sold, ask, money):
    turn = rules.ledger(market(*cards), [HIRE, buy(12), step])[-1]
    assert (turn.sale.sold, turn.sale.ask, turn.money, turn.after.stock[1]) == (sold, ask, money, 12 - sold)


def test_cards_take_effect_before_the_step():
    spoil = {"turn": 3, "kind": "spoil", "product": "B", "units": 2}
    turn = rules.ledger(market(spoil, spoil, fee(3, 30), fee(3, -20)), [HIRE, buy(3), buy(1)])[-1]
    assert (turn.fee, turn.spoiled, turn.after.stock, turn.after.cash) == (10, (0, 3, 0), (0, 1, 0), 185)


def test_the_highest_ask_is_the_last_at_which_all_sell():
    for volume in (None, 0, 3, 6):
        demand = Demand(9, volume, (Rival(-2, 1), Rival(4, 2), Rival(4, 0), Rival(7, 2), Rival(20, 9)))
        for units in range(1, 8):
            for lead in range(5):
                asks = [ask for ask in range(1, 10) if rules.units_sold(demand, units, ask - lead) == units]
                assert rules.highest_ask(demand, units, lead) == max(asks, default=None)


@given(attempts())
def test_turns_after_the_plan_are_waits(attempt):
    instance, plan = attempt
    outcome = GAME.referee(instance, plan)
    whole = plan + [WAIT] * (instance.turns - len(plan))
    assert outcome.score == GAME.referee(instance, whole).score <= GAME.bound(instance)
    assert [state.turn for state in outcome.states] == list(range(len(plan) + 1))


def test_face_down_cards_show_on_their_turn_and_all_at_the_end():
    cards = [fee(2, 10), fee(3, 20), rival(6, 9, 9)]
    instance = market(*cards, face_down=True)
    assert GAME.referee(instance, []).score == 270
    seen = GAME.visible(instance, [WAIT])
    assert seen == market(cards[0], face_down=True)
    assert GAME.referee(seen, []).score == 290
    assert GAME.visible(instance, [WAIT] * 6) == instance
    assert GAME.visible(market(*cards), []) == market(*cards)
