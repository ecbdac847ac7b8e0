import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.games.management import rules
from core.games.management.game import GAME
from core.games.management.instance import WAIT
from core.solving.review import review
from tests.management.claims import check_reason
from tests.management.strategies import attempts, steps, trading_attempts
from tests.management.test_rules import HIRE, RESEARCH, buy, market, price, rival, sell

STOCKED = [HIRE, buy(12)]
SPOIL = {"turn": 3, "kind": "spoil", "product": "B", "units": 5}


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (HIRE, "Hire 2 part-time and 5 full-time"),
        ({"do": "hire", "full_time": 5}, "Hire 5 full-time"),
        (buy(3), "Buy 3 B"),
        (sell(3), "Sell 3 B in Nagoya"),
        (sell(3, ask=20, flyers=1), "Sell 3 B in Nagoya at 20 (flyers: 1)"),
    ],
)
def test_steps_in_words(step, words):
    assert GAME.describe(market(), step) == words


@pytest.mark.parametrize(
    ("instance", "before", "step", "better", "words"),
    [
        (
            market(),
            STOCKED,
            sell(6),
            sell(12),
            "6 B in Nagoya at 26, which brought 156; 12 B in Nagoya at 26 would have brought 312.",
        ),
        (market(), STOCKED, sell(12, ask=20), sell(12), "12 B in Nagoya at 26 would have brought 312"),
        (market(rival(3, 24, 8)), STOCKED, sell(4), sell(12), "12 B in Nagoya at 24 would have brought 288"),
        (
            market(rival(3, 16, 8)),
            STOCKED,
            sell(12),
            sell(4),
            "better to sell 4 B in Nagoya at 26, and keep the rest",
        ),
        (
            market(rival(3, 22, 8)),
            STOCKED,
            sell(12),
            sell(12, flyers=1),
            "at 24 (flyers: 1) would have brought 273",
        ),
        (market(), STOCKED, sell(12, flyers=2), sell(12), "(flyers: 2), which brought 282"),
        (
            market(),
            STOCKED,
            sell(8),
            sell(8, region="Fukuoka"),
            "208; 8 B in Fukuoka at 29 would have brought 232",
        ),
        (market(price(5, 9)), STOCKED, sell(12), WAIT, "on turn 5 you could have sold 12 B in Nagoya at 35"),
        (
            market(rival(3, 16, 8)),
            STOCKED,
            sell(12, ask=26),
            WAIT,
            "offered 12 B in Nagoya at 26, and 4 sold",
        ),
        (market(price(3, 9)), STOCKED, WAIT, sell(12), "at 35 was better: the price is up 9"),
        (market(turns=3), STOCKED, buy(1), sell(12), "no turn left to sell in"),
        (market(), [HIRE], buy(5), buy(12), "room for 12"),
        (market(), [HIRE], buy(12), buy(8), "left 60 more in cash"),
        (
            market(),
            [HIRE],
            buy(12, "C"),
            buy(12),
            "margin of 108. Buying 12 B was better: on turn 3 you could sell 12 B in Nagoya at 26",
        ),
        (market(SPOIL), [HIRE], buy(12), WAIT, "would lose 5 before your next sale"),
        (market(), [HIRE], RESEARCH, buy(12), "no rival left to beat"),
        (market(rival(4, 16, 8)), [HIRE], WAIT, RESEARCH, "adds up to 2"),
        (market(), [], HIRE, HIRE | {"full_time": 9}, "would have made it 20"),
        (market(), [], HIRE, HIRE | {"full_time": 3}, "cost 60 less with the settlement"),
        (market(SPOIL | {"turn": 4}), STOCKED, WAIT, sell(12), "some spoils next turn"),
        (
            market(),
            [],
            {"do": "hire", "part_time": 2},
            {"do": "hire", "full_time": 1},
            "left 15 more in cash",
        ),
        (market(rival(3, 16, 8), turns=3), STOCKED, sell(12), sell(4), "better to sell 4 B in Nagoya at 26."),
        (market(), [], WAIT, HIRE, "takes your power from 0 to 12"),
        (market(storage=12), [HIRE], {"do": "hire", "part_time": 1}, buy(12), "already covered"),
    ],
)
def test_reasons_name_what_mattered(instance, before, step, better, words):
    assert words in GAME.explain(instance, before, step, better)
    check_reason(instance, before, step, better)


@given(attempts() | trading_attempts(), st.data())
def test_the_reason_for_any_pair_of_legal_steps_is_true(attempt, data):
    instance, plan = attempt
    for index, step in enumerate(plan):
        state = rules.state_after(instance, plan[:index])
        better = data.draw(steps(instance, state))
        sale = rules.play(instance, state, better).sale
        if not sale or sale.sold:  # a sale of nothing is never better than waiting
            check_reason(instance, plan[:index], step, better)


def test_a_review_counts_flyers_names_them_and_promises_no_later_turn():
    instance = GAME.new("market", 24)
    plan = [HIRE | {"part_time": 3, "full_time": 9}, buy(12), *[WAIT] * 3, sell(12, ask=26, flyers=1)]
    plan += [*[WAIT] * 27, buy(5, "C"), sell(5, product="C", region="Osaka")]
    lost = [graded for graded in review(instance, plan).steps if graded.better]
    reasons = {
        graded.index + 1: check_reason(instance, plan[: graded.index], graded.step, graded.better)
        for graded in lost
    }
    assert "only 112" not in reasons[2]
    assert "(flyers: 2) was better" in reasons[3]
    assert "later" not in reasons[35]
