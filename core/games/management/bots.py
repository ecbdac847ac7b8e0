"""Computer players for the empty seats of an auction game.

A bot sees only a View, which holds what a person in that seat would know. The casual bot hires at random,
trades a random product, and asks a little less than the price. The sharp bot hires the staff that pays best
in this deal's markets. It then chooses the sale or purchase that would have done best against the other
seats' recent bids.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from random import Random
from typing import Any, NamedTuple

from core.games.management import offers, rules
from core.games.management.game import GAME
from core.games.management.instance import WAIT, Demand, Management, Rival, Step
from core.games.management.margins import sale_margin
from core.games.management.rules import Staff, State
from core.games.management.table_edition import AuctionGame
from core.i18n import N_

REMEMBERED_TURNS = 12  # enough turns to see how the others bid, and few enough to notice a change

# The casual bot's ranges give it a staff of middle size, and an ask that sometimes beats a rival's.
CASUAL_PART_TIMERS = (1, 3)
CASUAL_FULL_TIMERS = (3, 7)
CASUAL_DISCOUNTS = (0, 3)
TURNS_TO_REPAY_HIRING = 6  # with fewer turns left, such a staff is unlikely to earn back its cost

# The sharp bot's estimates.
MARGIN_PER_TURN = 50  # what it expects to earn on an ordinary turn
TURNS_TO_REPAY_RESEARCH = 20
EXPECTED_SHARE = 0.7  # of a market's margin; the other seats' bids take the rest
NOISE = (0.8, 1.2)  # a random factor on each choice, so that sharp bots do not all pick the same market


class View(NamedTuple):
    instance: Management  # the seat's own game, without face-down cards still to come
    state: State
    # By market, then by recent turn: the others' offers, with each `bid` relative to that turn's price.
    past_bids: tuple[tuple[tuple[Rival, ...], ...], ...]


class Bot(NamedTuple):
    title: str
    wishes: Callable[[View, Random], Iterator[Any]]  # the most wanted first


class SaleOption(NamedTuple):
    margin: float
    market: int
    units: int
    ask: int


def move(game: AuctionGame, seat: int, strength: str, seed: int) -> Step:
    """A legal step for the coming turn. The same game, seat and seed always give the same one."""
    view = view_of(game, seat)
    for wish in BOTS[strength].wishes(view, Random(f"{seed} {seat} {game.turn}")):
        if offers.offer(view.instance, view.state, wish).turn:
            return game.step_for(seat, wish)
    return WAIT


def view_of(game: AuctionGame, seat: int) -> View:
    company = game.deal.companies[seat]
    turns = range(max(1, game.turn - REMEMBERED_TURNS), game.turn)
    past_bids: list[list[tuple[Rival, ...]]] = [[()] * len(turns) for _market in company.markets]
    for index, turn in enumerate(turns):
        for other, sale in game.bids(turn):
            if other != seat:
                price = company.calendar[turn - 1].demand[sale.market].price
                past_bids[sale.market][index] += (Rival(sale.competing - price, sale.offered),)
    return View(GAME.visible(company, game.plan(seat)), game.state(seat), tuple(map(tuple, past_bids)))


def _casual(view: View, random: Random) -> Iterator[Any]:
    instance, state = view.instance, view.state
    turns_left = instance.turns - state.turn
    if not any(state.staff) and turns_left >= TURNS_TO_REPAY_HIRING:
        yield {
            "do": "hire",
            "part_time": random.randint(*CASUAL_PART_TIMERS),
            "full_time": random.randint(*CASUAL_FULL_TIMERS),
        }
    for index in random.sample(range(len(instance.markets)), len(instance.markets)):
        market = instance.markets[index]
        ask = instance.calendar[state.turn].demand[index].price - random.randint(*CASUAL_DISCOUNTS)
        if ask > instance.cost_of(market.product) or turns_left == 1:
            yield {"do": "sell", "product": market.product, "region": market.region, "ask": ask}
    if turns_left > 2:
        for product in random.sample(instance.products, len(instance.products)):
            yield {"do": "buy", "product": product.name}


def _sharp(view: View, random: Random) -> Iterator[Any]:
    instance, ready = view.instance, rules.apply_cards(view.instance, view.state)
    open_turns = [
        turn for turn in range(ready.turn + 1, instance.turns) if not instance.calendar[turn].closed
    ]
    if not any(ready.stock):
        has_spare_cash = ready.cash >= instance.funds
        if has_spare_cash or not any(ready.staff):
            yield from _hires(instance, ready, open_turns)
        if has_spare_cash and not ready.chips and len(open_turns) >= TURNS_TO_REPAY_RESEARCH:
            yield {"do": "research"}
    # A purchase needs a second turn for its sale. Selling now saves that turn, so it gets a bonus.
    choices = [
        (sale.margin + MARGIN_PER_TURN, _sale_wish(instance, sale))
        for product in instance.products
        if (sale := _best_sale(view, ready, product.name, final=len(open_turns) < 2))
    ]
    if open_turns:
        choices += _purchases(view, ready, open_turns[0])
    for _margin, wish in sorted(choices, key=lambda choice: -choice[0] * random.uniform(*NOISE)):
        yield wish


def _hires(instance: Management, ready: State, open_turns: list[int]) -> Iterator[Any]:
    """The hires that would earn more than their cost and their turn, the best first."""
    demands = Counter(instance.calendar[turn].demand for turn in open_turns[1:])  # the first is for buying
    power = rules.power(instance, ready.staff)
    earnings = cache(partial(_expected_earnings, instance, demands))
    part_timers, full_timers = (
        range(min(role.per_turn, role.max - employed) + 1)
        for role, employed in zip(instance.roles, ready.staff, strict=True)
    )
    gains = {
        new: earnings(power + rules.power(instance, new))
        - earnings(power)
        - rules.hiring_cost(instance, new)
        - rules.settlement(instance, new)
        for new in (Staff(part_time, full_time) for part_time in part_timers for full_time in full_timers)
    }
    for new in sorted(gains, key=gains.__getitem__, reverse=True):
        if gains[new] > (MARGIN_PER_TURN if power else 0):
            yield {"do": "hire", **new._asdict()}


def _expected_earnings(instance: Management, demands: Counter[tuple[Demand, ...]], power: int) -> float:
    """From the best market of each turn. Half of the turns are needed for buying."""
    products = [instance.products[instance.product_index[market.product]] for market in instance.markets]
    margin = sum(
        turns
        * max(
            sale_margin(demand, min(power, product.supply or power), product.cost)
            for demand, product in zip(by_market, products, strict=True)
        )
        for by_market, turns in demands.items()
    )
    return EXPECTED_SHARE * margin / 2


def _sale_wish(instance: Management, sale: SaleOption) -> Any:
    market = instance.markets[sale.market]
    return {
        "do": "sell",
        "units": sale.units,
        "product": market.product,
        "region": market.region,
        "ask": sale.ask,
    }


def _purchases(view: View, ready: State, open_turn: int) -> Iterator[tuple[float, Any]]:
    """For each product, the purchase that its best sale on the next open turn needs, with its margin."""
    instance = view.instance
    for index, product in enumerate(instance.products):
        most = offers.most_to_buy(instance, ready, product.name)
        spoiled = sum(day.spoil[index] for day in instance.calendar[ready.turn + 1 : open_turn + 1])
        later = ready._replace(turn=open_turn, stock=rules.restocked(ready.stock, index, most - spoiled))
        if sale := _best_sale(view, later, product.name, final=False):
            units = min(most, sale.units + spoiled - ready.stock[index])
            if units > 0 and (margin := sale.margin * units / sale.units - spoiled * product.cost) > 0:
                yield margin, {"do": "buy", "units": units, "product": product.name}


def _best_sale(view: View, ready: State, product: str, final: bool) -> SaleOption | None:
    """The sale with the best mean margin against the past bids.

    `final` means that unsold stock would soon be worthless, so its cost no longer counts.
    """
    instance = view.instance
    most, total_edge = offers.most_to_sell(instance, ready, product), rules.edge(instance, ready.chips, 0)
    if most < 1:
        return None
    cost, options = 0 if final else instance.cost_of(product), []
    for index, demand in enumerate(instance.calendar[ready.turn].demand):
        if instance.markets[index].product != product:
            continue
        units, past_bids = rules.units_sold(demand, most, 0), view.past_bids[index]
        contested = [Demand(0, demand.volume, rivals) for rivals in past_bids if rivals]
        for ask_change in {
            0,
            *(min(0, rival.bid - 1 + total_edge) for rivals in past_bids for rival in rivals),
        }:
            lost = sum([units - rules.units_sold(past, units, ask_change - total_edge) for past in contested])
            margin = (units - lost / max(1, len(past_bids))) * (demand.price + ask_change - cost)
            options.append(SaleOption(margin, index, units, demand.price + ask_change))
    return max((option for option in options if option.margin > 0), default=None)


BOTS: Mapping[str, Bot] = {"casual": Bot(N_("Casual"), _casual), "sharp": Bot(N_("Sharp"), _sharp)}
