"""Candidates for annealing: one wish a turn, each cut down to what is legal when it is played."""

from typing import NamedTuple

import numpy as np

from core.game import Plan
from core.games.management import rules
from core.games.management.instance import MAX_UNITS, NO_AID, WAIT, Management, Step
from core.kernels import inlined, kernel

# A candidate is an array (turns, GENE_SIZE). TARGET is the product bought, the market sold in, or the
# role hired first.
ACTION, TARGET, AMOUNT, FLYERS, GENE_SIZE = range(5)
BUY, SELL, HIRE, RESEARCH = range(4)
# A trail is an array (turns + 1, STOCK + products): the company before each turn, and after the last.
# STAFF is two columns, part-timers and full-timers. TRADED is the units bought or sold the turn before.
CASH, CHIPS, TRADED, STAFF = range(4)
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
        *(
            Aid(aid.cost, aid.max, aid.edge)
            for aid in (instance.research or NO_AID, instance.flyers or NO_AID)
        ),
    )


def trail_after(instance: Management, keep: Plan) -> np.ndarray:
    """A trail that is filled in only at the first turn after the kept steps."""
    state = rules.state_after(instance, keep)
    trail = np.zeros((instance.turns + 1, STOCK + len(instance.products)), dtype=np.int64)
    trail[state.turn] = (state.cash, state.chips, 0, *state.staff, *state.stock)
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


@kernel
def follow(figures: Figures, genes: np.ndarray, trail: np.ndarray, first: int) -> int:
    """Play from the trail's row `first` to the end, filling in the later rows. Returns the score."""
    roles, days = figures.roles, figures.days
    cash, chips = trail[first, CASH], trail[first, CHIPS]
    for turn in range(first, len(genes)):
        row = turn + 1
        cash -= days[turn, FEE]
        held = 0
        for product in range(len(figures.products)):
            left = max(0, trail[turn, STOCK + product] - days[turn, SPOILS + product])
            trail[row, STOCK + product] = left
            held += left
        part_time, full_time = trail[turn, STAFF], trail[turn, STAFF + 1]
        trail[row, STAFF], trail[row, STAFF + 1] = part_time, full_time
        action, target, traded = genes[turn, ACTION], genes[turn, TARGET], 0
        most = min(genes[turn, AMOUNT], part_time * roles[0, POWER] + full_time * roles[1, POWER])
        if days[turn, CLOSED]:
            pass
        elif action == SELL:
            column, flyers = STOCK + figures.markets[target, PRODUCT], genes[turn, FLYERS]
            lead = chips * figures.research.edge + flyers * figures.flyers.edge
            traded, ask = _sale(figures, turn, target, min(most, trail[row, column]), lead)
            cash += traded * ask - (flyers * figures.flyers.cost if traded else 0)
            trail[row, column] -= traded
        elif action == BUY:
            cost = figures.products[target, COST]
            traded = _affordable(
                cash, cost, min(most, figures.products[target, SUPPLY], figures.storage - held)
            )
            cash -= traded * cost
            trail[row, STOCK + target] += traded
        elif action == HIRE:
            wanted = genes[turn, AMOUNT]
            for role in (target, 1 - target):
                places = min(roles[role, PER_TURN], roles[role, MAX] - trail[row, STAFF + role])
                hired = _affordable(cash, roles[role, COST], min(wanted, places))
                cash -= hired * roles[role, COST]
                trail[row, STAFF + role] += hired
                wanted -= hired
        elif chips < figures.research.max and cash >= figures.research.cost:
            cash -= figures.research.cost
            chips += 1
        trail[row, CASH], trail[row, CHIPS], trail[row, TRADED] = cash, chips, traded
    end = len(genes)
    return cash - trail[end, STAFF] * roles[0, SETTLEMENT] - trail[end, STAFF + 1] * roles[1, SETTLEMENT]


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
