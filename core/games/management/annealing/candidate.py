"""The candidates of simulated annealing, and how they are played.

A candidate holds one wish for each turn. A wish is a step that may ask for too much, such as "buy 50".
When it is played, its amount is reduced to what the rules allow. So every candidate gives a legal plan.
"""

from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined, lean_kernel
from core.contract.game import Plan
from core.games.management import rules
from core.games.management.instance import MAX_UNITS, NO_AID, WAIT, Management, Step

# A candidate is an array int64[turn, WISH_SIZE], with these columns. TARGET is the product to buy, the market
# to sell in, or the role to hire first.
ACTION, TARGET, AMOUNT, FLYERS, WISH_SIZE = range(5)
BUY, SELL, HIRE, RESEARCH = range(4)  # the values of ACTION
# `states` is an array int64[turns + 1, STOCK + products]: the company before each turn, and after the last.
# STAFF is two columns, part-timers and full-timers. TRADED is the units bought or sold on the turn before.
TRADED, CASH, CHIPS, STAFF = range(4)
STOCK = STAFF + 2
# The columns of the arrays in InstanceArrays.
COST, SETTLEMENT, POWER, MAX, PER_TURN = range(5)
SUPPLY = 1
PRODUCT, VOLUME = range(2)
CLOSED, FEE, SPOILS = range(3)
PRICE, FIRST_RIVAL, RIVALS_END = range(3)
BID, UNITS = range(2)

NO_LIMIT = MAX_UNITS**2  # more than any stock, and than all the rivals of one market can offer


class Aid(NamedTuple):
    cost: int
    max: int
    edge: int


class InstanceArrays(NamedTuple):
    """An instance as arrays."""

    roles: np.ndarray  # int64[2, 5]: COST, SETTLEMENT, POWER, MAX, PER_TURN; part-time first
    products: np.ndarray  # int64[product, 2]: COST, SUPPLY
    markets: np.ndarray  # int64[market, 2]: PRODUCT, VOLUME
    days: np.ndarray  # int64[turn, SPOILS + products]: CLOSED, FEE, then the units of each product that spoil
    demand: np.ndarray  # int64[turn, market, 3]: PRICE, then the range FIRST_RIVAL to RIVALS_END in `rivals`
    rivals: np.ndarray  # int64[rival card, 2]: BID, UNITS; the lowest bid first within a market and turn
    storage: int
    enough_cash: int  # enough to pay the fee and the step of any one turn
    research: Aid
    flyers: Aid


def arrays_of(instance: Management) -> InstanceArrays:
    def int_array(rows: object) -> np.ndarray:
        return np.array(rows, dtype=np.int64)

    def limit(value: int | None) -> int:
        return NO_LIMIT if value is None else value

    demands = [demand for day in instance.calendar for demand in day.demand]
    counts = int_array([len(demand.rivals) for demand in demands])
    prices, ends = int_array([demand.price for demand in demands]), counts.cumsum()
    return InstanceArrays(
        int_array(
            [(role.cost, role.settlement, role.power, role.max, role.per_turn) for role in instance.roles]
        ),
        int_array([(product.cost, limit(product.supply)) for product in instance.products]),
        int_array(
            [(instance.product_index[market.product], limit(market.volume)) for market in instance.markets]
        ),
        int_array([(day.closed, day.fee, *day.spoil) for day in instance.calendar]),
        np.stack([prices, ends - counts, ends], axis=1).reshape(instance.turns, -1, 3),
        int_array([rival for demand in demands for rival in demand.rivals]).reshape(-1, 2),
        limit(instance.storage),
        _enough_cash(instance),
        *(
            Aid(aid.cost, aid.max, aid.edge)
            for aid in (instance.research or NO_AID, instance.flyers or NO_AID)
        ),
    )


def _enough_cash(instance: Management) -> int:
    hire = sum(role.cost * min(role.max, role.per_turn) for role in instance.roles)
    purchase = max(
        product.cost * min(instance.most_units, product.supply or NO_LIMIT) for product in instance.products
    )
    fee = max(0, *(day.fee for day in instance.calendar))
    return fee + max(hire, purchase, (instance.research or NO_AID).cost)


def states_after(instance: Management, keep: Plan) -> np.ndarray:
    """An array of states in which only the row after the kept steps is filled in."""
    state = rules.state_after(instance, keep)
    states = np.zeros((instance.turns + 1, STOCK + len(instance.products)), dtype=np.int64)
    states[state.turn] = (0, state.cash, state.chips, *state.staff, *state.stock)
    return states


def plan_of(instance: Management, arrays: InstanceArrays, keep: Plan, candidate: np.ndarray) -> Plan:
    """The legal plan that a candidate gives."""
    states = states_after(instance, keep)
    play_to_end(arrays, candidate, states, len(keep))
    rows, wishes = states.tolist(), candidate.tolist()
    turns = range(len(keep), instance.turns)
    return [*keep, *(_step(instance, wishes[turn], rows[turn], rows[turn + 1]) for turn in turns)]


def _step(instance: Management, wish: list[int], before: list[int], after: list[int]) -> Step:
    if after[TRADED] and wish[ACTION] == BUY:
        return {"do": "buy", "units": after[TRADED], "product": instance.products[wish[TARGET]].name}
    if after[TRADED]:
        market = instance.markets[wish[TARGET]]
        sale: Step = {
            "do": "sell",
            "units": after[TRADED],
            "product": market.product,
            "region": market.region,
        }
        return {**sale, "flyers": wish[FLYERS]} if wish[FLYERS] else sale  # type: ignore[return-value]
    part_time, full_time = (after[column] - before[column] for column in (STAFF, STAFF + 1))
    if part_time or full_time:
        return {"do": "hire", "part_time": part_time, "full_time": full_time}
    return {"do": "research"} if after[CHIPS] > before[CHIPS] else WAIT


@lean_kernel
def play_to_end(arrays: InstanceArrays, candidate: np.ndarray, states: np.ndarray, first: int) -> int:
    """Play from row `first` of `states` to the end, and fill in the later rows. Returns the score."""
    for turn in range(first, len(candidate)):
        play_turn(arrays, candidate, states, turn)
    return net_cash(arrays, states[len(candidate)])


@inlined
def net_cash(arrays: InstanceArrays, company: np.ndarray) -> int:
    """Cash minus the staff's settlement. After the last turn it is the score."""
    roles = arrays.roles
    return company[CASH] - company[STAFF] * roles[0, SETTLEMENT] - company[STAFF + 1] * roles[1, SETTLEMENT]


@inlined
def play_turn(arrays: InstanceArrays, candidate: np.ndarray, states: np.ndarray, turn: int) -> None:
    """Play this turn's wish, and fill in the next row of `states`."""
    before, company, wish, day = states[turn], states[turn + 1], candidate[turn], arrays.days[turn]
    company[CASH], company[CHIPS], company[TRADED] = before[CASH] - day[FEE], before[CHIPS], 0
    company[STAFF], company[STAFF + 1] = before[STAFF], before[STAFF + 1]
    room = arrays.storage
    for product in range(len(arrays.products)):
        company[STOCK + product] = max(0, before[STOCK + product] - day[SPOILS + product])
        room -= company[STOCK + product]
    if day[CLOSED]:
        return
    power = company[STAFF] * arrays.roles[0, POWER] + company[STAFF + 1] * arrays.roles[1, POWER]
    if wish[ACTION] == SELL:
        _sell(arrays, turn, wish, company, min(wish[AMOUNT], power))
    elif wish[ACTION] == BUY:
        _buy(arrays, wish[TARGET], company, min(wish[AMOUNT], power, room))
    elif wish[ACTION] == HIRE:
        _hire(arrays, wish, company)
    elif company[CHIPS] < arrays.research.max and company[CASH] >= arrays.research.cost:
        company[CASH] -= arrays.research.cost
        company[CHIPS] += 1


@inlined
def _sell(arrays: InstanceArrays, turn: int, wish: np.ndarray, company: np.ndarray, most: int) -> None:
    held = STOCK + arrays.markets[wish[TARGET], PRODUCT]
    total_edge = company[CHIPS] * arrays.research.edge + wish[FLYERS] * arrays.flyers.edge
    units, ask = _sale(arrays, turn, wish[TARGET], min(most, company[held]), total_edge)
    if units:
        company[CASH] += units * ask - wish[FLYERS] * arrays.flyers.cost
        company[held] -= units
        company[TRADED] = units


@inlined
def _buy(arrays: InstanceArrays, product: int, company: np.ndarray, most: int) -> None:
    cost = arrays.products[product, COST]
    units = _affordable(company[CASH], cost, min(most, arrays.products[product, SUPPLY]))
    company[CASH] -= units * cost
    company[STOCK + product] += units
    company[TRADED] = units


@inlined
def _hire(arrays: InstanceArrays, wish: np.ndarray, company: np.ndarray) -> None:
    roles, wanted = arrays.roles, wish[AMOUNT]
    for role in (wish[TARGET], 1 - wish[TARGET]):
        places = min(roles[role, PER_TURN], roles[role, MAX] - company[STAFF + role])
        hired = _affordable(company[CASH], roles[role, COST], min(wanted, places))
        company[CASH] -= hired * roles[role, COST]
        company[STAFF + role] += hired
        wanted -= hired


@inlined
def _affordable(cash: int, cost: int, wanted: int) -> int:
    if wanted * cost <= cash:
        return wanted
    return cash // cost if cash > 0 else 0


@inlined
def _sale(arrays: InstanceArrays, turn: int, market: int, wanted: int, total_edge: int) -> tuple[int, int]:
    """The most of the wanted units that can all sell, and the highest ask at which they do."""
    ask, room = arrays.demand[turn, market, PRICE], arrays.markets[market, VOLUME]
    for rival in range(arrays.demand[turn, market, FIRST_RIVAL], arrays.demand[turn, market, RIVALS_END]):
        matching_ask = arrays.rivals[rival, BID] + total_edge
        if matching_ask >= 1 and room - arrays.rivals[rival, UNITS] < min(wanted, room):
            ask = min(ask, matching_ask)
            break
        room -= arrays.rivals[rival, UNITS]
    return (max(0, min(wanted, room)) if ask >= 1 else 0), ask
