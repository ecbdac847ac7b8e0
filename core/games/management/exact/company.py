"""A company as the forward searches hold it, and the companies that one turn can make of it."""

from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined, lean_kernel
from core.games.management.exact.moves import (
    BUY,
    LEAST_HIRE_BREADTH,
    LISTING,
    MOVE,
    RESEARCH,
    SELL,
    WAIT,
    Move,
    list_moves,
)
from core.games.management.exact.outlook import Outlook, level_of, most_gain
from core.games.management.exact.terms import UNLIMITED, Record, Terms
from core.games.management.instance import MAX_PRODUCTS
from core.games.management.rules import State

SLICE_WORK = 25_000  # in moves
MAX_MOVES = 2**15  # from one position, not counting one for each offer

# A company before the cards of `turn`, with the move that led to it from its parent. No plan
# through it scores more than `estimate`; after the last turn, that is the score.
WIDE_FIELDS = ("cash", "estimate", "taste", "money")
NARROW_FIELDS = ("turn", "part_time", "full_time", "chips", "level", "parent", *Move._fields[:-1])
COMPANY = np.dtype(
    [(name, np.int64) for name in WIDE_FIELDS]
    + [(name, np.int32) for name in NARROW_FIELDS]
    + [("stock", np.int32, (MAX_PRODUCTS,))],
    align=True,
)


class Finding(NamedTuple):
    """What a search came to."""

    path: list[Move]  # its best plan; empty if it found none
    score: int
    bound: int


class Nursery(NamedTuple):
    """Working space for `play_turn`."""

    listing: np.ndarray  # LISTING[1]
    moves: np.ndarray  # MOVE[]
    children: np.ndarray  # COMPANY[]; the last is the parent after its cards


def nursery_for(terms: Terms, breadth: int) -> Nursery:
    _turns, products, markets, *_others = terms.rules.item(0)
    kinds = 1 + products + markets  # of move that have an amount
    breadth = min(breadth, MAX_MOVES // kinds)
    most = kinds * breadth + LEAST_HIRE_BREADTH + len(terms.offers) + 2
    return Nursery(np.array([(0, 0, 0, breadth)], LISTING), np.empty(most, MOVE), np.empty(most + 1, COMPANY))


def company_of(terms: Terms, outlook: Outlook, start: State) -> Record:
    company = np.zeros(1, COMPANY)
    company["turn"], company["cash"], company["chips"] = start.turn, start.cash, start.chips
    company["part_time"], company["full_time"] = start.staff
    company["stock"][0, : len(start.stock)] = start.stock
    _appraise(terms, outlook, company)
    return company[0]


def finding_of(companies: np.ndarray, best: int, bound: int) -> Finding:
    """`best` is the company at the end of the best plan, or 0."""
    score = int(companies["estimate"][best]) if best else -UNLIMITED
    path, trail = [], companies[["parent", *Move._fields]]
    while best:
        best, *move = trail.item(best)
        path.append(Move(*move))
    return Finding(path[::-1], score, bound)


@lean_kernel
def _appraise(terms: Terms, outlook: Outlook, companies: np.ndarray) -> None:
    for company in companies:
        staff = company.part_time, company.full_time
        company.level = level_of(outlook, _power(terms.roles, *staff), company.chips)
        gain = most_gain(outlook, company.turn, company.level, company.stock, 0, 0)
        company.estimate = company.cash - _settlement(terms.roles, *staff) + gain


@lean_kernel
def play_turn(terms: Terms, outlook: Outlook, nursery: Nursery, parent: Record, sought: int) -> int:
    """Make the children whose estimate is at least `sought`, and return how many there are."""
    rules, roles, day = terms.rules[0], terms.roles, terms.days[parent.turn]
    listing, children = nursery.listing[0], nursery.children
    power = _power(roles, parent.part_time, parent.full_time)
    owed = _settlement(roles, parent.part_time, parent.full_time)
    children[-1] = parent
    ready = children[-1]
    _meet_cards(rules, day, ready)
    list_moves(terms, outlook.caps, day, ready, power, listing, nursery.moves)
    count = 0
    for index in range(listing.count):
        move = nursery.moves[index]
        product, change, level, estimate = 0, 0, ready.level, ready.cash - owed + move.money
        if move.kind in (BUY, SELL):
            product, change = move.item, move.amount if move.kind == BUY else -move.amount
        elif move.kind != WAIT:
            added, chips = _power(roles, move.item, move.amount), ready.chips + (move.kind == RESEARCH)
            level = level_of(outlook, power + added, chips)
            estimate -= _settlement(roles, move.item, move.amount)
        estimate += most_gain(outlook, ready.turn, level, ready.stock, product, change)
        if estimate >= sought:
            children[count] = ready
            _make(move, children[count], level, estimate)
            count += 1
    return count


@inlined
def hash_of(company: Record, products: int) -> int:
    code = company.part_time + (company.full_time << 20) + (company.chips << 40) + (company.turn << 50)
    for product in range(products):
        code = (code ^ (code >> 29)) * 0x5851F42D4C957F2D + company.stock[product]
    return (code * 0x2545F4914F6CDD1D) >> 32


@inlined
def are_twins(one: Record, other: Record, products: int) -> bool:
    """Whether they can differ only in cash. More cash is never worse, so the poorer can go."""
    same = (one.part_time == other.part_time) & (one.full_time == other.full_time)
    same &= (one.chips == other.chips) & (one.turn == other.turn)
    for product in range(products):
        same &= one.stock[product] == other.stock[product]
    return same


@inlined
def _meet_cards(rules: Record, day: Record, company: Record) -> None:
    company.turn += 1
    company.cash -= day.fee
    for product in range(rules.products):
        company.stock[product] = max(0, company.stock[product] - day.spoil[product])


@inlined
def _make(move: Record, company: Record, level: int, estimate: int) -> None:
    company.kind, company.item, company.amount = move.kind, move.item, move.amount
    company.market, company.flyers, company.money = move.market, move.flyers, move.money
    company.level, company.estimate = level, estimate
    company.cash += move.money
    if move.kind in (BUY, SELL):
        company.stock[move.item] += move.amount if move.kind == BUY else -move.amount
    else:
        company.chips += move.kind == RESEARCH
        company.part_time += move.item
        company.full_time += move.amount


@inlined
def _power(roles: np.ndarray, part_time: int, full_time: int) -> int:
    return part_time * roles[0].power + full_time * roles[1].power


@inlined
def _settlement(roles: np.ndarray, part_time: int, full_time: int) -> int:
    return part_time * roles[0].settlement + full_time * roles[1].settlement
