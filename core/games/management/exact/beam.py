"""One pass forwards through the turns, with the real rules and real cash.

A company is cut when its estimate is below the score sought. Each level keeps at most `width`
companies a turn; where they crowd, the weakest gives way, and its estimate is remembered. So no
plan scores more than the highest of: the best found, the highest estimate dropped, and one less
than the score sought. Between equally rich twins, and between equal plans, taste decides.
"""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined, lean_kernel
from core.contract.search import Progress
from core.games.management.exact.company import (
    COMPANY,
    SLICE_WORK,
    Finding,
    Nursery,
    are_twins,
    finding_of,
    hash_of,
    nursery_for,
    play_turn,
)
from core.games.management.exact.moves import WAIT
from core.games.management.exact.outlook import Outlook
from core.games.management.exact.terms import Record, Terms, record_type

MAX_SLOTS = 2**22
PROBES = 8
RESERVE = 64  # companies held back for each turn to come, when memory is short

# Taste, in order of weight: follow the player, take few steps, use few flyers, and wait late.
FOLLOWING, STEPPING, FLYERING = 2**48, -(2**38), -(2**18)

# Companies from `next` to `first_child` are still to play; their children run up to `count`.
CURSOR = record_type("next first_child count limit width sought bound best")


class Effort(NamedTuple):
    width: int  # a power of two
    breadth: int  # the most amounts to try of one kind of step
    by_level: bool = True  # otherwise the levels share one width
    capacity: int = 2**20  # the most companies
    lots: int = 0  # if not 0, hold no more new stock than so many of the largest trade


class Beam(NamedTuple):
    cursor: np.ndarray  # CURSOR[1]
    companies: np.ndarray  # COMPANY[], turn after turn
    slots: np.ndarray  # int32[a power of two]: a hash table of children; older companies count as empty
    wishes: np.ndarray  # int64[turn, 4]: the kind, item, amount and market of the player's own step


def sweep(
    terms: Terms, outlook: Outlook, start: Record, sought: int, wishes: np.ndarray, effort: Effort
) -> Generator[Progress, None, Finding]:
    """Look for the best plan that scores at least `sought`."""
    bound = sought - 1
    if effort.lots:  # where stock has a fixed worth, nothing else warns of hoarding
        terms, bound = _cramped(terms, start, effort.lots), max(bound, int(start["estimate"]))
    turns_left = len(terms.days) - int(start["turn"])
    if effort.by_level:
        width, levels = effort.width, len(outlook.power) * len(outlook.chips)
    else:
        width, levels = min(effort.width, 1 << (effort.capacity // turns_left).bit_length() - 1), 1
    slots = np.zeros(min(MAX_SLOTS, width << (levels - 1).bit_length()), np.int32)
    companies = np.empty(min(effort.capacity, 1 + len(slots) * turns_left), COMPANY)
    companies[0] = start
    cursor = np.array([(0, 0, 1, 0, width, sought, bound, 0)], CURSOR)
    beam, nursery = Beam(cursor, companies, slots, wishes), nursery_for(terms, effort.breadth)
    while not _advance(terms, outlook, nursery, beam):
        yield Progress()
    *_counts, bound, best = cursor.item(0)
    return finding_of(companies, best, bound)


def _cramped(terms: Terms, start: Record, lots: int) -> Terms:
    rules = terms.rules.copy()
    rules["storage"] = np.minimum(rules["storage"], start["stock"].sum() + lots * rules["useful_power"])
    return terms._replace(rules=rules)


@lean_kernel
def _advance(terms: Terms, outlook: Outlook, nursery: Nursery, beam: Beam) -> bool:
    """One slice. Returns whether the pass is over."""
    cursor, listing, work = beam.cursor[0], nursery.listing[0], 0
    while work < SLICE_WORK:
        if cursor.next == cursor.first_child and not _begin_turn(cursor, beam.companies, len(terms.days)):
            return True
        parent = beam.companies[cursor.next]
        for index in range(play_turn(terms, outlook, nursery, parent, cursor.sought)):
            child = nursery.children[index]
            child.parent = cursor.next
            child.taste += _taste(child, beam.wishes, parent.turn)
            _admit(cursor, beam.slots, beam.companies, child, len(outlook.caps))
        if listing.partial:
            cursor.bound = max(cursor.bound, parent.estimate)
        cursor.next += 1
        work += listing.work
    return False


@inlined
def _begin_turn(cursor: Record, companies: np.ndarray, turns: int) -> bool:
    """Make the children the parents. If they have no turn to play, pick the best and return False."""
    if cursor.next == cursor.count:
        return False
    turns_left = turns - companies[cursor.next].turn
    if turns_left == 0:
        cursor.best = cursor.next
        for index in range(cursor.next, cursor.count):
            if _is_stronger(companies[index], companies[cursor.best]):
                cursor.best = index
        cursor.bound = max(cursor.bound, companies[cursor.best].estimate)
        return False
    free = len(companies) - cursor.count
    cursor.first_child = cursor.count
    cursor.limit = cursor.count + max(free // turns_left, (free - RESERVE * turns_left) // 4)
    return True


@inlined
def _taste(child: Record, wishes: np.ndarray, turn: int) -> int:
    wish = wishes[turn, 0], wishes[turn, 1], wishes[turn, 2], wishes[turn, 3]
    following = FOLLOWING if wish == (child.kind, child.item, child.amount, child.market) else 0
    return following + (turn if child.kind == WAIT else STEPPING + child.flyers * FLYERING)


@inlined
def _admit(cursor: Record, slots: np.ndarray, companies: np.ndarray, child: Record, products: int) -> None:
    """Keep the child in an empty slot, or in place of a poorer twin, or of the weakest that it meets."""
    code, weakest = hash_of(child, products), 0
    for probe in range(min(PROBES, cursor.width)):
        within = (code + probe * ((code >> 16) | 1)) & (cursor.width - 1)
        slot = (child.level * cursor.width + within) & (len(slots) - 1)
        index = slots[slot]
        if index < cursor.first_child:
            if cursor.count == cursor.limit:
                break
            slots[slot], companies[cursor.count] = cursor.count, child
            cursor.count += 1
            return
        if are_twins(child, companies[index], products):
            if (child.cash, child.taste) > (companies[index].cash, companies[index].taste):
                companies[index] = child
            return
        if not weakest or _is_stronger(companies[weakest], companies[index]):
            weakest = index
    if weakest and _is_stronger(child, companies[weakest]):
        cursor.bound = max(cursor.bound, companies[weakest].estimate)
        companies[weakest] = child
    else:
        cursor.bound = max(cursor.bound, child.estimate)


@inlined
def _is_stronger(one: Record, other: Record) -> bool:
    return (one.estimate, one.taste) > (other.estimate, other.taste)
