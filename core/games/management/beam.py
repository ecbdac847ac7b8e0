"""One pass forwards through the turns, with the real rules and real cash.

More cash is never worse, so of companies alike in staff, chips and stock only the richest is kept.
A company is cut when its estimate, which none of its plans can exceed, is below the score sought.
Each level keeps at most `width` companies a turn; when they crowd, the weakest gives way, and its
estimate is remembered. So the best plan scores at most the highest of: the best found, the highest
estimate dropped, and one less than the score sought.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from core.games.management.instance import MAX_MARKETS
from core.games.management.moves import (
    BUY,
    LISTING,
    MOVE,
    RESEARCH,
    SELL,
    WAIT,
    add_move,
    list_hires,
    list_purchases,
    list_sales,
    most_moves,
)
from core.games.management.outlook import Outlook, level_of, most_gain
from core.games.management.rules import State
from core.games.management.terms import UNLIMITED, Record, Terms, by_product
from core.kernels import inlined, kernel

MAX_COMPANIES = 1_000_000
MAX_SLOTS = 2**22
PROBES = 8
SLICE_MOVES = 100_000
RESERVE = 64  # companies held back for each turn to come, when memory is short

# Between equal plans `taste` decides: follow the player, then take few steps, use few flyers, wait late.
FOLLOWING, STEPPING, FLYERING = 2**48, -(2**38), -(2**18)

# A company before a turn's cards, with the move that led to it from its parent.
COMPANY = np.dtype(
    [(name, np.int64) for name in ("cash", "estimate", "taste")]
    + [(name, np.int32) for name in ("part_time", "full_time", "chips", "level", "parent")]
    + [(name, np.int32) for name in ("kind", "item", "amount", "market", "flyers")]
    + [("stock", np.int32, (len(by_product([])),))],
    align=True,
)
# Companies from `next` to `first_child` are still to play `turn`; their children run up to `count`.
CURSOR = np.dtype(
    [
        (name, np.int64)
        for name in ("turn", "next", "first_child", "count", "limit", "sought", "dropped", "width")
    ]
)


class Effort(NamedTuple):
    width: int  # a power of two
    by_level: bool  # otherwise all levels share the width
    breadth: int  # the most amounts to try of one kind of step


class Beam(NamedTuple):
    cursor: np.ndarray  # CURSOR[1]
    companies: np.ndarray  # COMPANY[], turn after turn
    slots: np.ndarray  # int32[a power of two]: a hash table of children; older companies count as empty
    scratch: np.ndarray  # COMPANY[2]: a parent after its cards, and a child
    listing: np.ndarray  # LISTING[1]
    moves: np.ndarray  # MOVE[]
    wishes: np.ndarray  # int64[turn, 4]: the kind, item, amount and market of the player's own step


class Finding(NamedTuple):
    path: list[tuple[int, ...]]  # kind, item, amount, market and flyers for each turn
    score: int  # -UNLIMITED if no plan was found
    bound: int
    whole: bool  # whether every plan that reaches the score sought was compared


def start_beam(
    terms: Terms, outlook: Outlook, start: State, wishes: np.ndarray, effort: Effort, sought: int
) -> Beam:
    levels = len(outlook.power) * len(outlook.chips) if effort.by_level else 1
    slots = np.zeros(min(MAX_SLOTS, effort.width << (levels - 1).bit_length()), np.int32)
    companies = np.empty(min(MAX_COMPANIES, 1 + len(slots) * (len(terms.days) - start.turn)), COMPANY)
    companies[0] = (start.cash, UNLIMITED, 0, *start.staff, start.chips, *[0] * 7, by_product(start.stock))
    moves = np.empty(most_moves(len(start.stock), MAX_MARKETS, len(terms.offers), effort.breadth), MOVE)
    cursor = np.array([(start.turn - 1, 0, 0, 1, 0, sought, -UNLIMITED, effort.width)], CURSOR)
    listing = np.array([(0, 0, effort.breadth)], LISTING)
    return Beam(cursor, companies, slots, np.empty(2, COMPANY), listing, moves, wishes)


def run_beam(terms: Terms, outlook: Outlook, beam: Beam) -> Iterator[None]:
    while not _advance(terms, outlook, beam):
        yield


def finding_of(beam: Beam) -> Finding:
    _turn, best, end, _count, _limit, sought, dropped, _width = beam.cursor.item(0)
    path, score = [], int(beam.companies["estimate"][best]) if best < end else -UNLIMITED
    steps = beam.companies[["parent", "kind", "item", "amount", "market", "flyers"]]
    while 0 < best < end:
        best, *move = steps.item(best)
        path.append(tuple(move))
    return Finding(path[::-1], score, max(score, dropped, sought - 1), dropped < max(score, sought))


@kernel
def _advance(terms: Terms, outlook: Outlook, beam: Beam) -> bool:
    """One slice. At the end `next` is the best final company, or `first_child` if there is none."""
    cursor, companies, rules = beam.cursor[0], beam.companies, terms.rules[0]
    listing, parent, child = beam.listing[0], beam.scratch[0], beam.scratch[1]
    work = 0
    while work < SLICE_MOVES:
        if cursor.next == cursor.first_child and not _begin_turn(cursor, rules.turns, len(companies)):
            cursor.next = _best_of(companies, cursor.next, cursor.first_child)
            return True
        day, wish = terms.days[cursor.turn], beam.wishes[cursor.turn]
        beam.scratch[0] = companies[cursor.next]
        _meet_cards(rules, day, parent)
        parent.level = level_of(outlook, _power(terms.roles, parent), parent.chips)
        parent.parent = cursor.next
        cursor.next += 1
        _list_moves(terms, outlook.caps, day, parent, listing, beam.moves)
        if listing.partial:
            cursor.dropped = max(cursor.dropped, parent.estimate)
        for index in range(listing.count):
            move = beam.moves[index]
            beam.scratch[1] = parent
            _make(terms.roles, outlook, move, child)
            child.estimate = _net_cash(terms.roles, child) + most_gain(
                outlook, cursor.turn + 1, child.level, child.stock
            )
            if child.estimate >= cursor.sought:
                _label(child, move, parent.taste + _taste(move, wish, cursor.turn))
                _admit(cursor, beam.slots, companies, child, rules.products)
        work += listing.count + 8 + day.end_offer - day.first_offer
    return False


@inlined
def _begin_turn(cursor: Record, turns: int, capacity: int) -> bool:
    cursor.turn += 1
    cursor.first_child = cursor.count
    if cursor.turn == turns or cursor.next == cursor.count:
        return False
    free, turns_left = capacity - cursor.count, turns - cursor.turn
    cursor.limit = cursor.count + max(free // turns_left, (free - RESERVE * turns_left) // 4)
    return True


@inlined
def _meet_cards(rules: Record, day: Record, company: Record) -> None:
    company.cash -= day.fee
    for product in range(rules.products):
        company.stock[product] = max(0, company.stock[product] - day.spoil[product])


@inlined
def _list_moves(
    terms: Terms, caps: np.ndarray, day: Record, company: Record, listing: Record, moves: np.ndarray
) -> None:
    rules, power = terms.rules[0], _power(terms.roles, company)
    listing.count, listing.partial = 0, 0
    if not day.closed:
        for index in range(day.first_offer, day.end_offer):
            list_sales(listing, moves, rules, terms.offers[index], power, company)
        if company.cash >= 0:
            list_purchases(listing, moves, rules, caps, power, company)
            list_hires(listing, moves, terms.roles, rules.useful_power - power, company)
        if company.chips < rules.useful_chips and company.cash >= rules.chip_cost:
            add_move(listing, moves, RESEARCH, 0, 0, -rules.chip_cost)
    add_move(listing, moves, WAIT, 0, 0, 0)


@inlined
def _make(roles: np.ndarray, outlook: Outlook, move: Record, child: Record) -> None:
    child.cash += move.money
    if move.kind == BUY:
        child.stock[move.item] += move.amount
    elif move.kind == SELL:
        child.stock[move.item] -= move.amount
    elif move.kind != WAIT:
        child.chips += move.kind == RESEARCH
        child.part_time += move.item
        child.full_time += move.amount
        child.level = level_of(outlook, _power(roles, child), child.chips)


@inlined
def _label(child: Record, move: Record, taste: int) -> None:
    child.kind, child.item, child.amount = move.kind, move.item, move.amount
    child.market, child.flyers, child.taste = move.market, move.flyers, taste


@inlined
def _taste(move: Record, wish: np.ndarray, turn: int) -> int:
    wished = (move.kind, move.item, move.amount, move.market) == (wish[0], wish[1], wish[2], wish[3])
    return wished * FOLLOWING + (turn if move.kind == WAIT else STEPPING + move.flyers * FLYERING)


@inlined
def _admit(cursor: Record, slots: np.ndarray, companies: np.ndarray, child: Record, products: int) -> None:
    """Keep the child in an empty slot, or in place of a poorer twin, or of the weakest that it meets."""
    code, weakest = _hash(child, products), -1
    for probe in range(min(PROBES, cursor.width)):
        within = (code + probe * ((code >> 24) | 1)) & (cursor.width - 1)
        slot = (child.level * cursor.width + within) & (len(slots) - 1)
        index = np.int64(slots[slot])
        if index < cursor.first_child:
            if cursor.count == cursor.limit:
                break
            slots[slot] = cursor.count
            companies[cursor.count] = child
            cursor.count += 1
            return
        if _alike(child, companies[index], products):
            if (child.cash, child.taste) > (companies[index].cash, companies[index].taste):
                companies[index] = child
            return
        if weakest < 0 or _stronger(companies[weakest], companies[index]):
            weakest = index
    if weakest >= 0 and _stronger(child, companies[weakest]):
        cursor.dropped = max(cursor.dropped, companies[weakest].estimate)
        companies[weakest] = child
    else:
        cursor.dropped = max(cursor.dropped, child.estimate)


@inlined
def _hash(company: Record, products: int) -> int:
    code = np.int64(company.part_time) + (company.full_time << 20) + (company.chips << 40)
    for product in range(products):
        code = (code * 0x5851F42D4C957F2D + company.stock[product]) ^ (code >> 29)
    return (code * 0x2545F4914F6CDD1D) >> 20


@inlined
def _alike(one: Record, other: Record, products: int) -> bool:
    same = (one.part_time, one.full_time, one.chips) == (other.part_time, other.full_time, other.chips)
    for product in range(products):
        same &= one.stock[product] == other.stock[product]
    return same


@inlined
def _stronger(one: Record, other: Record) -> bool:
    return (one.estimate, one.taste) > (other.estimate, other.taste)


@inlined
def _best_of(companies: np.ndarray, first: int, end: int) -> int:
    best = first
    for index in range(first + 1, end):
        if _stronger(companies[index], companies[best]):
            best = index
    return best


@inlined
def _power(roles: np.ndarray, company: Record) -> int:
    return company.part_time * roles[0].power + company.full_time * roles[1].power


@inlined
def _net_cash(roles: np.ndarray, company: Record) -> int:
    return company.cash - company.part_time * roles[0].settlement - company.full_time * roles[1].settlement
