"""Two plain ways to find the best score, which share nothing with the solver."""

import numpy as np

from core.compiled.kernels import kernel
from core.games.management import rules
from core.games.management.instance import NO_AID
from tests.management.strategies import legal_steps

NOTHING = -(2**62)


def brute_force(instance, keep=()):
    """Every legal step from every position, through the referee. For tiny instances only."""
    states = {rules.state_after(instance, keep)}
    for _ in range(len(keep), instance.turns):
        states = {
            rules.play(instance, state, step).after
            for state in states
            for step in legal_steps(instance, state)
        }
    return max(rules.score(instance, state) for state in states)


def forward_programme(instance, keep=()):
    """The most cash for each staff, chips and stock, turn after turn, in numba."""
    start, research = rules.state_after(instance, keep), instance.research or NO_AID
    storage = instance.full_power * instance.turns if instance.storage is None else instance.storage
    places = (storage + 1) ** np.arange(len(instance.products) + 1)
    cash = np.full(
        (instance.part_time.max + 1, instance.full_time.max + 1, research.max + 1, places[-1]), NOTHING
    )
    cash[*start.staff, start.chips, places[:-1] @ start.stock] = start.cash
    roles = np.array([(role.cost, role.power, role.per_turn) for role in instance.roles])
    products = np.array(
        [(each.cost, storage if each.supply is None else each.supply) for each in instance.products]
    )
    for day in instance.calendar[start.turn :]:
        revenue = _revenue(instance, day, min(storage, instance.full_power))
        cards = (day.closed, day.fee, np.array(day.spoil))
        cash = _play_turn(cash, cards, places, storage, roles, products, research.cost, revenue)
    richest = cash.max(axis=(2, 3))
    return max(
        int(richest[staff]) - rules.settlement(instance, rules.Staff(*staff))
        for staff in np.ndindex(richest.shape)
    )


def _revenue(instance, day, most):
    """revenue[product, chips, units]: the most money for selling that many, with any ask and flyers."""
    research, flyers = instance.research or NO_AID, instance.flyers or NO_AID
    revenue = np.full((len(instance.products), research.max + 1, most + 1), NOTHING)
    for market, demand in zip(instance.markets, day.demand, strict=True):
        _try_every_ask(
            revenue[instance.product_index[market.product]],
            demand.price,
            2**40 if demand.volume is None else demand.volume,
            np.array(demand.rivals, np.int64).reshape(-1, 2),
            research.edge,
            (flyers.cost, flyers.max, flyers.edge),
        )
    return revenue


@kernel
def _try_every_ask(revenue, price, volume, rivals, chip_edge, flyer_rules):
    flyer_cost, most_flyers, flyer_edge = flyer_rules
    for chips in range(len(revenue)):
        for flyers in range(most_flyers + 1):
            for ask in range(1, price + 1):
                left = volume
                for bid, units in rivals:
                    if bid < ask - chips * chip_edge - flyers * flyer_edge:
                        left -= units
                for units in range(1, min(left + 1, revenue.shape[1])):
                    revenue[chips, units] = max(revenue[chips, units], units * ask - flyers * flyer_cost)


@kernel
def _play_turn(before, cards, places, storage, roles, products, chip_cost, revenue):
    closed, fee, spoil = cards
    after, stock = np.full_like(before, NOTHING), np.zeros_like(spoil)
    most_part, most_full, most_chips = before.shape[0] - 1, before.shape[1] - 1, before.shape[2] - 1
    for part, full, chips in np.ndindex(before.shape[:3]):
        power, same = part * roles[0, 1] + full * roles[1, 1], after[part, full, chips]
        for old_code, old_cash in enumerate(before[part, full, chips]):
            if old_cash == NOTHING:
                continue
            cash, code, room = old_cash - fee, 0, storage
            for product in range(len(stock)):
                stock[product] = max(0, old_code // places[product] % (storage + 1) - spoil[product])
                code += stock[product] * places[product]
                room -= stock[product]
            same[code] = max(same[code], cash)
            if closed:
                continue
            for more_part in range(min(roles[0, 2], most_part - part) + 1):
                for more_full in range(min(roles[1, 2], most_full - full) + 1):
                    left = cash - more_part * roles[0, 0] - more_full * roles[1, 0]
                    hired = (part + more_part, full + more_full, chips, code)
                    if left >= 0:
                        after[hired] = max(after[hired], left)
            if chips < most_chips and cash >= chip_cost:
                after[part, full, chips + 1, code] = max(after[part, full, chips + 1, code], cash - chip_cost)
            for product in range(len(stock)):
                for units in range(1, min(power, room, products[product, 1]) + 1):
                    left, bought = cash - units * products[product, 0], code + units * places[product]
                    if left >= 0:
                        same[bought] = max(same[bought], left)
                for units in range(1, min(power, stock[product]) + 1):
                    money, sold = revenue[product, chips, units], code - units * places[product]
                    if money != NOTHING:
                        same[sold] = max(same[sold], cash + money)
    return after
