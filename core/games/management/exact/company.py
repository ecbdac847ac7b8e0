"""The node that A* and the beam search share, and how it is expanded.

A node is a company: a position with its cash. To expand it is to make one child for each move of its turn.
"""

from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined, lean_kernel
from core.games.management.exact.arrays import UNLIMITED, InstanceArrays, Record
from core.games.management.exact.gain_bound import GainBound, level_of, most_gain
from core.games.management.exact.moves import (
    BUY,
    MIN_HIRE_AMOUNTS,
    MOVE,
    MOVE_LIST,
    RESEARCH,
    SELL,
    WAIT,
    Move,
    list_moves,
)
from core.games.management.instance import MAX_PRODUCTS
from core.games.management.rules import State

SLICE_WORK = 25_000  # moves looked at before a search yields, so that it can be stopped promptly
MAX_MOVES = 2**15  # from one position, plus one for each price tier; this limits the size of the buffer

# A company before the cards of `turn` (from 0).
#   estimate: no plan through this company scores more; after the last turn it is the score
#   tie_break: higher is preferred among equally good plans (see beam.py)
#   level: its power band and chip band (see gain_bound.py)
#   parent, and the fields of a Move: the node that it came from, and the move that led here
WIDE_FIELDS = ("cash", "estimate", "tie_break", "money")
NARROW_FIELDS = ("turn", "part_time", "full_time", "chips", "level", "parent", *Move._fields[:-1])
COMPANY = np.dtype(
    [(name, np.int64) for name in WIDE_FIELDS]
    + [(name, np.int32) for name in NARROW_FIELDS]
    + [("stock", np.int32, (MAX_PRODUCTS,))],
    align=True,
)


class SearchResult(NamedTuple):
    """What one search found."""

    path: list[Move]  # its best plan; empty if it found none
    score: int
    bound: int


class ExpansionBuffer(NamedTuple):
    """Arrays that every call of `expand` reuses, because kernels here do not allocate memory."""

    move_list: np.ndarray  # MOVE_LIST[1]: how much of `moves` is in use
    moves: np.ndarray  # MOVE[move]: the parent's moves
    children: (
        np.ndarray
    )  # COMPANY[move + 1]: its children; the last element is the parent after the turn's cards


def buffer_for(arrays: InstanceArrays, max_amounts: int) -> ExpansionBuffer:
    _turns, products, markets, *_others = arrays.rules.item(0)
    kinds = 1 + products + markets  # of move with an amount: hiring, each purchase and each sale
    max_amounts = min(max_amounts, MAX_MOVES // kinds)
    most = kinds * max_amounts + MIN_HIRE_AMOUNTS + len(arrays.tiers) + 2  # the 2 are research and waiting
    return ExpansionBuffer(
        np.array([(0, 0, 0, max_amounts)], MOVE_LIST), np.empty(most, MOVE), np.empty(most + 1, COMPANY)
    )


def company_of(arrays: InstanceArrays, gain_bound: GainBound, start: State) -> Record:
    company = np.zeros(1, COMPANY)
    company["turn"], company["cash"], company["chips"] = start.turn, start.cash, start.chips
    company["part_time"], company["full_time"] = start.staff
    company["stock"][0, : len(start.stock)] = start.stock
    _set_estimates(arrays, gain_bound, company)
    return company[0]


def result_of(companies: np.ndarray, best: int, bound: int) -> SearchResult:
    """Follow the parents back from `best`, the node at the end of the best plan. 0 means no plan."""
    score = int(companies["estimate"][best]) if best else -UNLIMITED
    path, nodes = [], companies[["parent", *Move._fields]]
    while best:
        best, *move = nodes.item(best)
        path.append(Move(*move))
    return SearchResult(path[::-1], score, bound)


@lean_kernel
def _set_estimates(arrays: InstanceArrays, gain_bound: GainBound, companies: np.ndarray) -> None:
    for company in companies:
        staff = company.part_time, company.full_time
        company.level = level_of(gain_bound, _power(arrays.roles, *staff), company.chips)
        gain = most_gain(gain_bound, company.turn, company.level, company.stock, 0, 0)
        company.estimate = company.cash - _settlement(arrays.roles, *staff) + gain


@lean_kernel
def expand(
    arrays: InstanceArrays, gain_bound: GainBound, buffer: ExpansionBuffer, parent: Record, target: int
) -> int:
    """Put the children whose estimate is at least `target` in the buffer, and return their number."""
    rules, roles, day = arrays.rules[0], arrays.roles, arrays.days[parent.turn]
    move_list, children = buffer.move_list[0], buffer.children
    power = _power(roles, parent.part_time, parent.full_time)
    owed = _settlement(roles, parent.part_time, parent.full_time)
    children[-1] = parent
    ready = children[-1]
    _apply_cards(rules, day, ready)
    list_moves(arrays, gain_bound.caps, day, ready, power, move_list, buffer.moves)
    count = 0
    for index in range(move_list.count):
        move = buffer.moves[index]
        product, change, level, estimate = 0, 0, ready.level, ready.cash - owed + move.money
        if move.kind in (BUY, SELL):
            product, change = move.item, move.amount if move.kind == BUY else -move.amount
        elif move.kind != WAIT:
            added, chips = _power(roles, move.item, move.amount), ready.chips + (move.kind == RESEARCH)
            level = level_of(gain_bound, power + added, chips)
            estimate -= _settlement(roles, move.item, move.amount)
        estimate += most_gain(gain_bound, ready.turn, level, ready.stock, product, change)
        if estimate >= target:
            children[count] = ready
            _apply_move(move, children[count], level, estimate)
            count += 1
    return count


@inlined
def hash_of(company: Record, products: int) -> int:
    """A multiplicative hash of the position. The large odd factors only mix the bits."""
    code = company.part_time + (company.full_time << 20) + (company.chips << 40) + (company.turn << 50)
    for product in range(products):
        code = (code ^ (code >> 29)) * 0x5851F42D4C957F2D + company.stock[product]
    return (code * 0x2545F4914F6CDD1D) >> 32


@inlined
def same_position(one: Record, other: Record, products: int) -> bool:
    """Whether they differ only in cash. More cash is never worse, so the one with less can be dropped."""
    same = (one.part_time == other.part_time) & (one.full_time == other.full_time)
    same &= (one.chips == other.chips) & (one.turn == other.turn)
    for product in range(products):
        same &= one.stock[product] == other.stock[product]
    return same


@inlined
def _apply_cards(rules: Record, day: Record, company: Record) -> None:
    company.turn += 1
    company.cash -= day.fee
    for product in range(rules.products):
        company.stock[product] = max(0, company.stock[product] - day.spoil[product])


@inlined
def _apply_move(move: Record, company: Record, level: int, estimate: int) -> None:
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
