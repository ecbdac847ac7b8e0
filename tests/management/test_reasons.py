import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from core.games.management import rules
from core.games.management.game import GAME
from core.games.management.instance import WAIT
from tests.management.strategies import attempts, steps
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
        (market(), STOCKED, sell(6), sell(12), "Turn 3: you sold 6 B in Nagoya; 12 would have sold."),
        (market(), STOCKED, sell(12, ask=20), sell(12), "as many would have sold at 26"),
        (market(rival(3, 24, 8)), STOCKED, sell(4), sell(12), "at 26; 12 would have sold at 24"),
        (market(rival(3, 16, 8)), STOCKED, sell(12), sell(4), "better to sell 4 at 26 and keep the rest"),
        (
            market(rival(3, 22, 8)),
            STOCKED,
            sell(12),
            sell(12, flyers=1),
            "15 more on flyers would have sold 12 at 24",
        ),
        (market(), STOCKED, sell(12, flyers=2), sell(12), "with 30 less on flyers"),
        (
            market(),
            STOCKED,
            sell(8),
            sell(8, region="Fukuoka"),
            "for 208; 8 in Fukuoka would have brought 232",
        ),
        (market(price(5, 9)), STOCKED, sell(12), WAIT, "Nagoya would take 12 at 35 on turn 5"),
        (
            market(rival(3, 16, 8)),
            STOCKED,
            sell(12, ask=26),
            WAIT,
            "offered 12 B in Nagoya at 26, and 4 sold",
        ),
        (market(price(3, 9)), STOCKED, WAIT, sell(12), "for 420 was better: the price is up 9"),
        (market(turns=3), STOCKED, buy(1), sell(12), "no turn left to sell in"),
        (market(), [HIRE], buy(5), buy(12), "room for 12"),
        (market(), [HIRE], buy(12), buy(8), "left 60 more in cash"),
        (
            market(),
            [HIRE],
            buy(12, "C"),
            buy(12),
            "makes only 108. Buying 12 B was better: Nagoya takes 12 at 26",
        ),
        (market(SPOIL), [HIRE], buy(12), WAIT, "would lose 5 before your next sale"),
        (market(), [HIRE], RESEARCH, buy(12), "no rival left to beat"),
        (market(rival(4, 16, 8)), [HIRE], WAIT, RESEARCH, "ask 2 more"),
        (market(), [], HIRE, HIRE | {"full_time": 9}, "would have made it 20"),
        (market(), [], HIRE, HIRE | {"full_time": 3}, "cost 60 less with the settlement"),
        (market(), [], WAIT, HIRE, "takes your power from 0 to 12"),
        (market(storage=12), [HIRE], {"do": "hire", "part_time": 1}, buy(12), "already covered"),
    ],
)
def test_reasons_name_what_mattered(instance, before, step, better, words):
    assert words in GAME.explain(instance, before, step, better)


@given(attempts(), st.data())
def test_every_pair_of_legal_steps_has_a_reason(attempt, data):
    instance, plan = attempt
    assume(plan)
    for index, step in enumerate(plan):
        better = data.draw(steps(instance, rules.state_after(instance, plan[:index])))
        reason = GAME.explain(instance, plan[:index], step, better)
        assert reason.startswith(f"Turn {index + 1}: you ")
        assert reason.endswith(".")
        assert "{" not in reason
