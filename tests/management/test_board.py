"""What the board's HTML says."""

import re
from collections import Counter

import pytest
from hypothesis import given

from core.games.management import rules
from core.games.management.game import GAME
from core.games.management.instance import WAIT
from core.games.management.outlook import margin_of
from core.solving.solve import solve
from pages.boards.contract import Scene
from pages.boards.management.board import BOARD
from tests.management.strategies import attempts


def figures(pattern, html):
    return [int(found.replace("−", "-")) for found in re.findall(pattern, html)]


def varied(instance, **fields):
    return GAME.instance_type.model_validate(instance.to_json() | fields)


@given(attempts())
def test_the_closed_books_add_up_to_the_score(attempt):
    instance, plan = attempt
    html = BOARD.play(Scene(instance, [*plan, *[WAIT] * (instance.turns - len(plan))]))
    *lines, total = figures(r"</i></dd><dd>(.+?)</dd>", html)
    assert sum(lines) == total == GAME.referee(instance, plan).score


@given(attempts())
def test_any_position_is_drawn_with_any_turn_opened(attempt):
    instance, plan = attempt
    html = BOARD.play(Scene(instance, plan, {"peek": instance.turns - 1}))
    assert figures(r'data-figure="score">(.+?)<', html) == [GAME.referee(instance, plan).score]


def test_an_average_is_over_the_best_market_on_the_open_turns_to_come():
    cards = [
        {"turn": 1, "kind": "price", "product": "C", "change": 50},
        {"turn": 2, "kind": "closed"},
        {"turn": 3, "kind": "rival", "region": "Osaka", "product": "C", "bid": 10, "units": 16},
        {"turn": 3, "kind": "rival", "region": "Tokyo", "product": "C", "bid": 11, "units": 24},
    ]
    html = BOARD.play(Scene(varied(GAME.new("market"), turns=4, cards=cards), [WAIT]))
    assert figures(r'class="average.+?>(.+?)<', html) == [8 * 14, 12 * 11, (24 * 1 + 24 * 7) // 2]


@pytest.mark.parametrize("preset", ["shifting", "shifting-long"])
def test_the_highest_average_is_usually_the_product_that_earns_the_best_plan_most(preset):
    right = 0
    for seed in range(20):
        instance, earned = GAME.new(preset, seed), Counter()
        for turn in rules.ledger(instance, solve(instance).plan):
            if turn.sale:
                earned[instance.product_index[turn.step["product"]]] += margin_of(instance, turn.sale)
        averages = figures(r'class="average.+?>(.+?)<', BOARD.play(Scene(instance, [])))
        right += averages.index(max(averages)) == earned.most_common(1)[0][0]
    assert right >= 16


def test_with_cards_face_down_the_board_does_not_depend_on_later_cards():
    deal = varied(GAME.new("shifting", 1), face_down=True)
    for played in (0, 5):
        seen = [card for card in deal.to_json()["cards"] if card["turn"] <= played + 1]
        other = varied(deal, cards=[*seen, {"turn": played + 2, "kind": "fee", "amount": 99}])
        plan, panel = [WAIT] * played, {"peek": played + 1}
        one, two = (BOARD.play(Scene(GAME.visible(each, plan), plan, panel)) for each in (deal, other))
        assert one == two
        assert figures(r"grid-column: span (\d+)", one) == [deal.turns - played - 1]
        assert 'class="peek"' not in one


def test_a_long_deal_stays_small():
    instance = GAME.new("shifting-long", 1)
    plan = solve(instance).plan
    assert max(len(BOARD.play(Scene(instance, plan[:count])).encode()) for count in range(36)) < 30_000
