"""Candidates for annealing: one wish a turn, each cut down to what is legal when it is played."""

from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined, lean_kernel
from core.contract.game import Plan
from core.games.management import rules
from core.games.management.instance import MAX_UNITS, NO_AID, WAIT, Management, Step

# A candidate is an array (turns, GENE_SIZE). TARGET is the product bought, the market sold in, or the
# role hired first.
ACTION, TARGET, AMOUNT, FLYERS, GENE_SIZE = range(5)
BUY, SELL, HIRE, RESEARCH = range(4)
# A trail is an array (turns + 1, STOCK + products): the company before each turn, and after the last.
# STAFF is two columns, part-timers and full-timers. TRADED is the units bought or sold the turn before.
TRADED, CASH, CHIPS, STAFF = range(4)
STOCK = STAFF + 2
# Columns of the tables in Figures.
COST, SETTLEMENT, POWER, MAX, PER_TURN = range(5)
SUPPLY = 1
PRODUCT, VOLUME = range(2)
CLOSED, FEE, SPOILS = range(3)
PRICE, FIRST_RIVAL, RIVALS_END = range(3)
BID, UNITS = range(2)

NO_LIMIT = MAX_UNITS**2


class Aid(NamedTuple):
    cost: int
    max: int
    edge: int


class Figures(NamedTuple):
    """An instance as arrays."""

    roles: np.ndarray  # (2, COST…PER_TURN)
    products: np.ndarray  # (products, COST SUPPLY)
    markets: np.ndarray  # (markets, PRODUCT VOLUME)
    days: np.ndarray  # (turns, CLOSED FEE, then SPOILS by product)
    demand: np.ndarray  # (turns, markets, PRICE FIRST_RIVAL RIVALS_END), the last two indexing `rivals`
    rivals: np.ndarray  # (rival cards, BID UNITS), the lowest bid first within a market and turn
    storage: int
    ample: int  # cash that covers any one turn's fee and step
    research: Aid
    flyers: Aid


def figures_of(instance: Management) -> Figures:
    def table(rows: object) -> np.ndarray:
        return np.array(rows, dtype=np.int64)

    def limit(value: int | None) -> int:
        return NO_LIMIT if value is None else value

    demands = [demand for day in instance.calendar for demand in day.demand]
    counts = table([len(demand.rivals) for demand in demands])
    prices, ends = table([demand.price for demand in demands]), counts.cumsum()
    return Figures(
        table([(role.cost, role.settlement, role.power, role.max, role.per_turn) for role in instance.roles]),
        table([(product.cost, limit(product.supply)) for product in instance.products]),
        table(
            [(instance.product_index[market.product], limit(market.volume)) for market in instance.markets]
        ),
        table([(day.closed, day.fee, *day.spoil) for day in instance.calendar]),
        np.stack([prices, ends - counts, ends], axis=1).reshape(instance.turns, -1, 3),
        table([number for demand in demands for rival in demand.rivals for number in rival]).reshape(-1, 2),
        limit(instance.storage),
        _ample_cash(instance),
        *(
            Aid(aid.cost, aid.max, aid.edge)
            for aid in (instance.research or NO_AID, instance.flyers or NO_AID)
        ),
    )


def _ample_cash(instance: Management) -> int:
    hire = sum(role.cost * min(role.max, role.per_turn) for role in instance.roles)
    purchase = max(
        product.cost * min(instance.most_units, product.supply or NO_LIMIT) for product in instance.products
    )
    fee = max(0, *(day.fee for day in instance.calendar))
    return fee + max(hire, purchase, (instance.research or NO_AID).cost)


def trail_after(instance: Management, keep: Plan) -> np.ndarray:
    """A trail that is filled in only at the first turn after the kept steps."""
    state = rules.state_after(instance, keep)
    trail = np.zeros((instance.turns + 1, STOCK + len(instance.products)), dtype=np.int64)
    trail[state.turn] = (0, state.cash, state.chips, *state.staff, *state.stock)
    return trail


def plan_of(instance: Management, figures: Figures, keep: Plan, genes: np.ndarray) -> Plan:
    """The steps that a candidate comes to."""
    trail = trail_after(instance, keep)
    follow(figures, genes, trail, len(keep))
    rows, wishes = trail.tolist(), genes.tolist()
    turns = range(len(keep), instance.turns)
    return [*keep, *(_step(instance, wishes[turn], rows[turn], rows[turn + 1]) for turn in turns)]


def _step(instance: Management, gene: list[int], before: list[int], after: list[int]) -> Step:
    if after[TRADED] and gene[ACTION] == BUY:
        return {"do": "buy", "units": after[TRADED], "product": instance.products[gene[TARGET]].name}
    if after[TRADED]:
        market = instance.markets[gene[TARGET]]
        sale: Step = {
            "do": "sell",
            "units": after[TRADED],
            "product": market.product,
            "region": market.region,
        }
        return {**sale, "flyers": gene[FLYERS]} if gene[FLYERS] else sale  # type: ignore[return-value]
    part_time, full_time = (after[column] - before[column] for column in (STAFF, STAFF + 1))
    if part_time or full_time:
        return {"do": "hire", "part_time": part_time, "full_time": full_time}
    return {"do": "research"} if after[CHIPS] > before[CHIPS] else WAIT


@lean_kernel
def follow(figures: Figures, genes: np.ndarray, trail: np.ndarray, first: int) -> int:
    """Play from the trail's row `first` to the end, filling in the later rows. Returns the score."""
    for turn in range(first, len(genes)):
        play_turn(figures, genes, trail, turn)
    return settled(figures, trail[len(genes)])


@inlined
def settled(figures: Figures, company: np.ndarray) -> int:
    roles = figures.roles
    return company[CASH] - company[STAFF] * roles[0, SETTLEMENT] - company[STAFF + 1] * roles[1, SETTLEMENT]


@inlined
def play_turn(figures: Figures, genes: np.ndarray, trail: np.ndarray, turn: int) -> None:
    """Fill in the trail's row after this turn."""
    before, company, gene, day = trail[turn], trail[turn + 1], genes[turn], figures.days[turn]
    company[CASH], company[CHIPS], company[TRADED] = before[CASH] - day[FEE], before[CHIPS], 0
    company[STAFF], company[STAFF + 1] = before[STAFF], before[STAFF + 1]
    room = figures.storage
    for product in range(len(figures.products)):
        company[STOCK + product] = max(0, before[STOCK + product] - day[SPOILS + product])
        room -= company[STOCK + product]
    if day[CLOSED]:
        return
    power = company[STAFF] * figures.roles[0, POWER] + company[STAFF + 1] * figures.roles[1, POWER]
    if gene[ACTION] == SELL:
        _sell(figures, turn, gene, company, min(gene[AMOUNT], power))
    elif gene[ACTION] == BUY:
        _buy(figures, gene[TARGET], company, min(gene[AMOUNT], power, room))
    elif gene[ACTION] == HIRE:
        _hire(figures, gene, company)
    elif company[CHIPS] < figures.research.max and company[CASH] >= figures.research.cost:
        company[CASH] -= figures.research.cost
        company[CHIPS] += 1


@inlined
def _sell(figures: Figures, turn: int, gene: np.ndarray, company: np.ndarray, most: int) -> None:
    held = STOCK + figures.markets[gene[TARGET], PRODUCT]
    lead = company[CHIPS] * figures.research.edge + gene[FLYERS] * figures.flyers.edge
    units, ask = _sale(figures, turn, gene[TARGET], min(most, company[held]), lead)
    if units:
        company[CASH] += units * ask - gene[FLYERS] * figures.flyers.cost
        company[held] -= units
        company[TRADED] = units


@inlined
def _buy(figures: Figures, product: int, company: np.ndarray, most: int) -> None:
    cost = figures.products[product, COST]
    units = _affordable(company[CASH], cost, min(most, figures.products[product, SUPPLY]))
    company[CASH] -= units * cost
    company[STOCK + product] += units
    company[TRADED] = units


@inlined
def _hire(figures: Figures, gene: np.ndarray, company: np.ndarray) -> None:
    roles, wanted = figures.roles, gene[AMOUNT]
    for role in (gene[TARGET], 1 - gene[TARGET]):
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
def _sale(figures: Figures, turn: int, market: int, wanted: int, lead: int) -> tuple[int, int]:
    """The most of the wanted units that can all sell, and the highest ask at which they do."""
    ask, room = figures.demand[turn, market, PRICE], figures.markets[market, VOLUME]
    for rival in range(figures.demand[turn, market, FIRST_RIVAL], figures.demand[turn, market, RIVALS_END]):
        matching_ask = figures.rivals[rival, BID] + lead
        if matching_ask >= 1 and room - figures.rivals[rival, UNITS] < min(wanted, room):
            ask = min(ask, matching_ask)
            break
        room -= figures.rivals[rival, UNITS]
    return (max(0, min(wanted, room)) if ask >= 1 else 0), ask
