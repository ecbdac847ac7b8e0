from hypothesis import given

from core.games.management import rules
from core.games.management.accounts import FIXED_COST_TITLES, FixedCosts, accounts, net_worth
from core.games.management.game import GAME
from tests.management.strategies import attempts
from tests.management.test_rules import HIRE, RESEARCH, buy, fee, market, sell


@given(attempts())
def test_the_accounts_and_net_worth_reconcile_with_the_score(attempt):
    instance, plan = attempt
    books, score = accounts(instance, plan), GAME.referee(instance, plan).score
    assert books.sales == books.variable_cost + books.fixed_cost + (score - instance.funds)
    assert books.profit == score - instance.funds
    assert net_worth(instance, rules.played_out(instance, plan)[-1].after) == score


def test_every_cost_has_its_place():
    spoil = {"turn": 5, "kind": "spoil", "product": "B", "units": 3}
    books = accounts(market(spoil, fee(2, 30), fee(6, -20)), [HIRE, buy(12), RESEARCH, sell(8, flyers=1)])
    assert (books.quantity, books.sales, books.variable_cost, books.margin) == (8, 208, 120, 88)
    assert books.fixed_parts == FixedCosts(45, 125, research=20, flyers=15, fees=10, spoiled=45, unsold=15)
    assert tuple(FIXED_COST_TITLES) == FixedCosts._fields


def test_buying_does_not_change_net_worth():
    instance = market()
    states = GAME.referee(instance, [HIRE, buy(12), sell(12)]).states
    assert [net_worth(instance, state) for state in states] == [300, 130, 130, 262]
