"""Players for a table's empty seats.

A bot sees only a View, which holds what a person in that seat would know. The casual bot hires at
random, trades whatever comes to hand and shades its ask by guesswork. The sharp bot hires a full
staff, and weighs each sale and purchase against the bids that the others made in recent turns.
"""

from collections.abc import Callable, Iterator, Mapping
from random import Random
from typing import Any, NamedTuple

from core.games.management import offers, rules
from core.games.management.game import GAME
from core.games.management.instance import WAIT, Demand, Management, Rival, Step
from core.games.management.rules import State
from core.games.management.table_edition import AuctionGame
from core.i18n import N_

RECALLED_TURNS = 12
# The sharp bot's rules of thumb.
TURN_WORTH = 50  # the margin that it expects of an ordinary turn
TURNS_TO_REPAY_HIRING = 6  # for a first staff; more staff, and each chip, need longer
TURNS_TO_REPAY_EXTRAS = 20


class View(NamedTuple):
    instance: Management  # the seat's own game, without face-down cards still to come
    state: State
    # By market, then by recent turn: the others' offers, each `bid` measured from that turn's price.
    recalled: tuple[tuple[tuple[Rival, ...], ...], ...]


class Bot(NamedTuple):
    title: str
    wishes: Callable[[View, Random], Iterator[Any]]  # the most wanted first


class Prospect(NamedTuple):
    margin: float
    market: int
    units: int
    ask: int


def move(table: AuctionGame, seat: int, strength: str, seed: int) -> Step:
    """A legal step for the coming turn. The same table, seat and seed always give the same one."""
    view = view_of(table, seat)
    for wish in BOTS[strength].wishes(view, Random(f"{seed} {seat} {table.turn}")):
        if offers.offer(view.instance, view.state, wish).turn:
            return table.step_for(seat, wish)
    return WAIT


def view_of(table: AuctionGame, seat: int) -> View:
    company = table.deal.companies[seat]
    turns = range(max(1, table.turn - RECALLED_TURNS), table.turn)
    recalled: list[list[tuple[Rival, ...]]] = [[()] * len(turns) for _market in company.markets]
    for index, turn in enumerate(turns):
        for other, sale in table.bids(turn):
            if other != seat:
                price = company.calendar[turn - 1].demand[sale.market].price
                recalled[sale.market][index] += (Rival(sale.competing - price, sale.offered),)
    return View(GAME.visible(company, table.plan(seat)), table.state(seat), tuple(map(tuple, recalled)))


def _casual(view: View, random: Random) -> Iterator[Any]:
    instance, state = view.instance, view.state
    turns_left = instance.turns - state.turn
    if not any(state.staff) and turns_left >= TURNS_TO_REPAY_HIRING:
        yield {"do": "hire", "part_time": random.randint(1, 3), "full_time": random.randint(3, 7)}
    for index in random.sample(range(len(instance.markets)), len(instance.markets)):
        market = instance.markets[index]
        ask = instance.calendar[state.turn].demand[index].price - random.randint(0, 3)
        if ask > instance.cost_of(market.product) or turns_left == 1:
            yield {"do": "sell", "product": market.product, "region": market.region, "ask": ask}
    if turns_left > 2:
        for product in random.sample(instance.products, len(instance.products)):
            yield {"do": "buy", "product": product.name}


def _sharp(view: View, random: Random) -> Iterator[Any]:
    instance, ready = view.instance, rules.apply_cards(view.instance, view.state)
    openings = [turn for turn in range(ready.turn + 1, instance.turns) if not instance.calendar[turn].closed]
    if not any(ready.staff) and len(openings) >= TURNS_TO_REPAY_HIRING - 1:
        yield _first_hire(len(openings))
    if len(openings) >= TURNS_TO_REPAY_EXTRAS and not any(ready.stock) and ready.cash >= instance.funds:
        yield {"do": "hire"}
        if not ready.chips:
            yield {"do": "research"}
    # A purchase takes this turn and a later one to sell in, so a sale now gains a turn on it.
    choices = [
        (sale.margin + TURN_WORTH, _sale_wish(instance, sale))
        for product in instance.products
        if (sale := _best_sale(view, ready, product.name, final=len(openings) < 2))
    ]
    if openings:
        choices += _purchases(view, ready, openings[0])
    # A little noise keeps several sharp bots from crowding into one market.
    for _worth, wish in sorted(choices, key=lambda choice: -choice[0] * random.uniform(0.8, 1.2)):
        yield wish


def _first_hire(openings: int) -> Any:
    if openings >= TURNS_TO_REPAY_EXTRAS:
        return {"do": "hire"}
    return {"do": "hire", "part_time": 3, "full_time": 2 + openings // 6}


def _sale_wish(instance: Management, sale: Prospect) -> Any:
    market = instance.markets[sale.market]
    return {
        "do": "sell",
        "units": sale.units,
        "product": market.product,
        "region": market.region,
        "ask": sale.ask,
    }


def _purchases(view: View, ready: State, opening: int) -> Iterator[tuple[float, Any]]:
    """Each product, topped up to what its best market would take on the next open turn."""
    instance = view.instance
    for index, product in enumerate(instance.products):
        most = offers.most_to_buy(instance, ready, product.name)
        spoiled = sum(day.spoil[index] for day in instance.calendar[ready.turn + 1 : opening + 1])
        later = ready._replace(turn=opening, stock=rules.restocked(ready.stock, index, most - spoiled))
        if sale := _best_sale(view, later, product.name, final=False):
            units = min(most, sale.units + spoiled - ready.stock[index])
            if units > 0 and (worth := sale.margin * units / sale.units - spoiled * product.cost) > 0:
                yield worth, {"do": "buy", "units": units, "product": product.name}


def _best_sale(view: View, ready: State, product: str, final: bool) -> Prospect | None:
    """The offer with the best mean margin over the recalled turns. At the end, unsold stock is lost."""
    instance = view.instance
    most, lead = offers.most_to_sell(instance, ready, product), rules.edge(instance, ready.chips, 0)
    if most < 1:
        return None
    cost, prospects = 0 if final else instance.cost_of(product), []
    for index, demand in enumerate(instance.calendar[ready.turn].demand):
        if instance.markets[index].product != product:
            continue
        units, recalled = rules.units_sold(demand, most, 0), view.recalled[index]
        contested = [Demand(0, demand.volume, rivals) for rivals in recalled if rivals]
        for shade in {0, *(min(0, rival.bid - 1 + lead) for rivals in recalled for rival in rivals)}:
            lost = sum([units - rules.units_sold(past, units, shade - lead) for past in contested])
            margin = (units - lost / max(1, len(recalled))) * (demand.price + shade - cost)
            prospects.append(Prospect(margin, index, units, demand.price + shade))
    return max((prospect for prospect in prospects if prospect.margin > 0), default=None)


BOTS: Mapping[str, Bot] = {"casual": Bot(N_("Casual"), _casual), "sharp": Bot(N_("Sharp"), _sharp)}
