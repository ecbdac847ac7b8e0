"""A* with the real rules and real cash: always play on from the company with the highest estimate.

No plan scores more than the highest estimate still waiting, so the first company to be taken after
the last turn is a best one. Of equal estimates, a company that lost nothing on its last step goes
first, so once cash stops binding the search walks straight to the end. Of the others the earliest
does, which favours plans that come to the point.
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
from core.games.management.exact.outlook import Outlook
from core.games.management.exact.terms import UNLIMITED, Record, Terms, record_type

# `bound` covers all that is not waiting: what was cut, left out or finished.
CURSOR = record_type("count waiting sought bound best")
# Higher goes first. `order` holds the urgency, and below it the company's index, negated.
TICKET = record_type("estimate order")
INDEX_BITS = 32


class Try(NamedTuple):
    share: float  # of the gap between the bound and the best score so far, to look in
    capacity: int  # the most companies; a power of two
    breadth: int  # the most amounts to try of one kind of step


class Frontier(NamedTuple):
    cursor: np.ndarray  # CURSOR[1]
    companies: np.ndarray  # COMPANY[a power of two]
    slots: np.ndarray  # int32[twice as many]: a hash table of companies; 0 is empty
    heap: np.ndarray  # TICKET[]


def best_first(
    terms: Terms, outlook: Outlook, start: Record, sought: int, limits: Try
) -> Generator[Progress, None, Finding]:
    """Look for the best plan that scores at least `sought`, within the limits."""
    capacity = limits.capacity
    cursor, heap = np.array([(1, 1, sought, sought - 1, 0)], CURSOR), np.empty(capacity, TICKET)
    companies = np.empty(capacity, COMPANY)
    companies[0], heap[0] = start, (start["estimate"], 0)
    frontier = Frontier(cursor, companies, np.zeros(2 * capacity, np.int32), heap)
    nursery = nursery_for(terms, limits.breadth)
    while not _advance(terms, outlook, nursery, frontier):
        yield Progress()
    *_counts, bound, best = cursor.item(0)
    return finding_of(companies, best, bound)


@lean_kernel
def _advance(terms: Terms, outlook: Outlook, nursery: Nursery, frontier: Frontier) -> bool:
    """One slice. Returns whether the search is over."""
    cursor, listing, work = frontier.cursor[0], nursery.listing[0], 0
    while cursor.waiting:
        if work > SLICE_WORK:
            return False
        index = -_pop(cursor, frontier.heap) & (2**INDEX_BITS - 1)
        parent = frontier.companies[index]
        work += 4
        if parent.estimate == -UNLIMITED:
            continue
        if parent.turn == len(terms.days):
            cursor.best, cursor.bound = index, max(cursor.bound, parent.estimate)
            break
        children = play_turn(terms, outlook, nursery, parent, cursor.sought)
        full = cursor.count + children > len(frontier.companies)
        if full or listing.partial:
            cursor.bound = max(cursor.bound, parent.estimate)
        if full:
            break
        for child in range(children):
            _admit(cursor, frontier, nursery.children[child], index, len(outlook.caps))
        work += listing.work
    return True


@inlined
def _admit(cursor: Record, frontier: Frontier, child: Record, parent: int, products: int) -> None:
    slots, companies = frontier.slots, frontier.companies
    slot = hash_of(child, products) & (len(slots) - 1)
    while slots[slot] and not are_twins(child, companies[slots[slot]], products):
        slot = (slot + 1) & (len(slots) - 1)
    if slots[slot]:
        twin = companies[slots[slot]]
        if twin.cash >= child.cash:
            return
        twin.estimate = -UNLIMITED  # its ticket is now void
    slots[slot], companies[cursor.count] = cursor.count, child
    companies[cursor.count].parent = parent
    urgency = child.turn if child.estimate >= companies[parent].estimate else -child.turn
    _push(cursor, frontier.heap, child.estimate, (urgency << INDEX_BITS) - cursor.count)
    cursor.count += 1


@inlined
def _push(cursor: Record, heap: np.ndarray, estimate: int, order: int) -> None:
    cursor.waiting += 1
    _rise(heap, cursor.waiting - 1, estimate, order)


@inlined
def _pop(cursor: Record, heap: np.ndarray) -> int:
    """Remove the highest ticket, and return its order."""
    order, hole = heap[0].order, 0
    cursor.waiting -= 1
    while 2 * hole + 1 < cursor.waiting:
        left, right = 2 * hole + 1, min(2 * hole + 2, cursor.waiting - 1)
        below = right if _precedes(heap[right].estimate, heap[right].order, heap[left]) else left
        heap[hole], hole = heap[below], below
    _rise(heap, hole, heap[cursor.waiting].estimate, heap[cursor.waiting].order)
    return order


@inlined
def _rise(heap: np.ndarray, hole: int, estimate: int, order: int) -> None:
    while hole and _precedes(estimate, order, heap[(hole - 1) >> 1]):
        heap[hole], hole = heap[(hole - 1) >> 1], (hole - 1) >> 1
    heap[hole].estimate, heap[hole].order = estimate, order


@inlined
def _precedes(estimate: int, order: int, other: Record) -> bool:
    return estimate > other.estimate or (estimate == other.estimate and order > other.order)
