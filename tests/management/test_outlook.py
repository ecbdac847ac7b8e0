"""Each figure of the board, against what the referee does with every legal step."""

from hypothesis import given
from hypothesis import strategies as st

from core.games.management import outlook, rules
from core.games.management.accounts import accounts, net_worth
from core.games.management.instance import WAIT
from core.games.management.rules import Staff
from tests.management.strategies import attempts, instances, legal_steps


def legal_turns(instance, state, kind):
    return [rules.play(instance, state, step) for step in legal_steps(instance, state) if step["do"] == kind]


def positions(instance, plan):
    states = [rules.start(instance), *(turn.after for turn in rules.ledger(instance, plan))]
    return states[: instance.turns]


def only_cards(instance, *kinds):
    return instance.model_copy(update={"cards": tuple(card for card in instance.cards if card.kind in kinds)})


def best_margin(instance, turn, market, chips):
    """A rich company with a full staff buys all that it can, and tries every sale without flyers."""
    name, staff = instance.markets[market].product, Staff(instance.part_time.max, instance.full_time.max)
    company = rules.start(instance)._replace(cash=1000, staff=staff, chips=chips)
    bought = [each.after for each in legal_turns(only_cards(instance), company, "buy")]
    stock = max(
        (state.stock for state in bought), key=lambda s: s[instance.product_index[name]], default=None
    )
    sales = legal_turns(instance, company._replace(turn=turn, stock=stock or company.stock), "sell")
    margins = [
        sale.sold * (sale.ask - instance.cost_of(name))
        for sale in (each.sale for each in sales)
        if sale.market == market and not sale.flyers
    ]
    return max([0, *margins])


@given(instances(max_turns=3), st.integers(0, 2))
def test_a_bar_is_the_best_legal_sale_of_a_full_purchase(instance, chips):
    with_rivals, alone = (
        only_cards(instance, "price", "closed", "rival"),
        only_cards(instance, "price", "closed"),
    )
    turns = range(instance.turns)
    for market, bars in enumerate(outlook.outlook(instance, chips, turns)):
        assert list(bars.with_rivals) == [best_margin(with_rivals, turn, market, chips) for turn in turns]
        assert list(bars.without_rivals) == [best_margin(alone, turn, market, chips) for turn in turns]


@given(attempts())
def test_margins_and_whole_costs_are_what_the_accounts_say(attempt):
    instance, plan = attempt
    turns, books = rules.ledger(instance, plan), accounts(instance, plan)
    margins = [outlook.margin_of(instance, turn.sale) for turn in turns if turn.sale]
    assert sum(margins) == books.margin - books.fixed_parts.flyers
    for state in positions(instance, plan):
        for hire in legal_turns(instance, state, "hire"):
            loss = rules.score(instance, state) - rules.score(instance, hire.after)
            assert outlook.whole_cost(instance, rules.hired(hire.step)) == loss


@given(attempts())
def test_rivals_sell_what_they_offer_below_the_player_until_the_market_is_full(attempt):
    instance, plan = attempt
    for state in positions(instance, plan):
        for sale in (turn.sale for turn in legal_turns(instance, state, "sell")):
            demand = instance.calendar[state.turn].demand[sale.market]
            offered = sum(rival.units for rival in demand.rivals if rival.bid < sale.competing)
            first = outlook.sold_by_rivals(demand, sale.competing)
            assert first == (0 if demand.volume is None else min(offered, demand.volume))
            assert sale.sold == sale.offered or first + sale.sold == demand.volume


@given(instances(max_turns=6), st.integers(0, 2), st.data())
def test_a_purchase_could_make_what_the_best_single_sale_adds_to_net_worth(instance, chips, data):
    instance = only_cards(instance, "price", "closed", "rival", "spoil")
    staff, turn = Staff(instance.part_time.max, instance.full_time.max), st.integers(0, instance.turns - 1)
    before = rules.start(instance)._replace(turn=data.draw(turn), cash=100, staff=staff, chips=chips)
    for purchase in legal_turns(instance, before, "buy"):
        state, endings = purchase.after, []
        for _turn in range(min(outlook.SELLING_TURNS, instance.turns - state.turn)):
            endings += [each.after for each in legal_turns(instance, state, "sell") if not each.sale.flyers]
            state = rules.play(instance, state, WAIT).after
            endings.append(state)
        best = max(net_worth(instance, ending) for ending in endings or [state])
        shown = outlook.purchase_gain(
            instance, purchase.after, purchase.step["product"], purchase.step["units"]
        )
        assert shown == best - net_worth(instance, before)
