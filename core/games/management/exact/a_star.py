"""A* search with the real rules and real cash.

The search always expands the waiting company with the highest estimate. An estimate is an upper bound (an
admissible heuristic), so the first company that comes out of the queue with no turn left has a best plan.
A transposition table keeps, for each position, only the company with the most cash.

Many estimates are equal. Among them, a company whose last step did not lower its estimate goes first, and
the latest turn is preferred. So once cash is no longer a limit, the search goes straight to the last turn.
Among the other companies the earliest turn is preferred, which favours plans that do not delay their
steps.
"""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined, lean_kernel
from core.contract.search import Progress
from core.games.management.exact.arrays import UNLIMITED, InstanceArrays, Record, record_type
from core.games.management.exact.company import (
    COMPANY,
    SLICE_WORK,
    ExpansionBuffer,
    SearchResult,
    buffer_for,
    expand,
    hash_of,
    result_of,
    same_position,
)
from core.games.management.exact.gain_bound import GainBound

# What the search remembers between slices.
#   count, waiting: how many companies are stored, and how many entries the heap has
#   target: the lowest score that is looked for
#   bound: the upper bound for all that is not in the heap: what was pruned, left out or finished
#   best: the company at the end of the best plan, or 0
CURSOR = record_type("count waiting target bound best")
# The highest estimate goes first, and then the highest `order`, which is priority × 2**INDEX_BITS − node.
HEAP_ENTRY = record_type("estimate order")
INDEX_BITS = 32
POP_WORK = 4  # taking an entry from the heap counts as this many moves towards the end of a slice


class AStarLimits(NamedTuple):
    gap_share: float  # look only in this top part of the gap between the best score so far and the bound
    capacity: int  # the most companies to store; a power of two
    max_amounts: int  # how many different amounts to try for one kind of step


class SearchState(NamedTuple):
    cursor: np.ndarray  # CURSOR[1]
    companies: np.ndarray  # COMPANY[capacity]: every node so far; the start is node 0
    slots: np.ndarray  # int32[2 × capacity]: the transposition table, a hash table of nodes; 0 is empty
    heap: np.ndarray  # HEAP_ENTRY[capacity]: the priority queue, as a binary heap


def a_star_search(
    arrays: InstanceArrays, gain_bound: GainBound, start: Record, target: int, limits: AStarLimits
) -> Generator[Progress, None, SearchResult]:
    """Look for the best plan that scores at least `target`, within the limits."""
    capacity = limits.capacity
    cursor, heap = np.array([(1, 1, target, target - 1, 0)], CURSOR), np.empty(capacity, HEAP_ENTRY)
    companies = np.empty(capacity, COMPANY)
    companies[0], heap[0] = start, (start["estimate"], 0)
    state = SearchState(cursor, companies, np.zeros(2 * capacity, np.int32), heap)
    buffer = buffer_for(arrays, limits.max_amounts)
    while not _advance(arrays, gain_bound, buffer, state):
        yield Progress()
    *_counts, bound, best = cursor.item(0)
    return result_of(companies, best, bound)


@lean_kernel
def _advance(
    arrays: InstanceArrays, gain_bound: GainBound, buffer: ExpansionBuffer, state: SearchState
) -> bool:
    """Do one slice of work. Returns whether the search is over."""
    cursor, move_list, work = state.cursor[0], buffer.move_list[0], 0
    while cursor.waiting:
        if work > SLICE_WORK:
            return False
        index = -_pop(cursor, state.heap) & (2**INDEX_BITS - 1)
        parent = state.companies[index]
        work += POP_WORK
        if parent.estimate == -UNLIMITED:
            continue
        if parent.turn == len(arrays.days):
            cursor.best, cursor.bound = index, max(cursor.bound, parent.estimate)
            break
        children = expand(arrays, gain_bound, buffer, parent, cursor.target)
        full = cursor.count + children > len(state.companies)
        if full or move_list.partial:
            cursor.bound = max(cursor.bound, parent.estimate)
        if full:
            break
        for child in range(children):
            _insert(cursor, state, buffer.children[child], index, len(gain_bound.caps))
        work += move_list.work
    return True


@inlined
def _insert(cursor: Record, state: SearchState, child: Record, parent: int, products: int) -> None:
    """Store and queue the child, unless its position is already known with at least as much cash."""
    slots, companies = state.slots, state.companies
    slot = hash_of(child, products) & (len(slots) - 1)
    while slots[slot] and not same_position(child, companies[slots[slot]], products):
        slot = (slot + 1) & (len(slots) - 1)
    if slots[slot]:
        known = companies[slots[slot]]
        if known.cash >= child.cash:
            return
        known.estimate = -UNLIMITED  # so that it is skipped when it leaves the heap
    slots[slot], companies[cursor.count] = cursor.count, child
    companies[cursor.count].parent = parent
    priority = child.turn if child.estimate >= companies[parent].estimate else -child.turn
    _push(cursor, state.heap, child.estimate, (priority << INDEX_BITS) - cursor.count)
    cursor.count += 1


@inlined
def _push(cursor: Record, heap: np.ndarray, estimate: int, order: int) -> None:
    cursor.waiting += 1
    _sift_up(heap, cursor.waiting - 1, estimate, order)


@inlined
def _pop(cursor: Record, heap: np.ndarray) -> int:
    """Remove the first entry of the heap, and return its `order`."""
    order, hole = heap[0].order, 0
    cursor.waiting -= 1
    while 2 * hole + 1 < cursor.waiting:
        left, right = 2 * hole + 1, min(2 * hole + 2, cursor.waiting - 1)
        below = right if _precedes(heap[right].estimate, heap[right].order, heap[left]) else left
        heap[hole], hole = heap[below], below
    _sift_up(heap, hole, heap[cursor.waiting].estimate, heap[cursor.waiting].order)
    return order


@inlined
def _sift_up(heap: np.ndarray, hole: int, estimate: int, order: int) -> None:
    while hole and _precedes(estimate, order, heap[(hole - 1) >> 1]):
        heap[hole], hole = heap[(hole - 1) >> 1], (hole - 1) >> 1
    heap[hole].estimate, heap[hole].order = estimate, order


@inlined
def _precedes(estimate: int, order: int, other: Record) -> bool:
    return estimate > other.estimate or (estimate == other.estimate and order > other.order)
