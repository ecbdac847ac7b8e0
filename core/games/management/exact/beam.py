"""Beam search: one pass forwards through the turns, with the real rules and real cash.

Each turn, the search expands every company that it has kept. It prunes a child whose estimate is below the
target score. It keeps at most `width` children for each level, in a hash table. When a child finds no free
slot, the company with the lowest estimate in the slots that it tried is dropped.

The search remembers the highest estimate that it dropped, so it also gives an upper bound. No plan scores
more than the largest of three numbers: the best score found, that estimate, and the target minus 1.

When two companies or two plans are equally good, the one with the higher tie-break is kept.
"""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined, lean_kernel
from core.contract.search import Progress
from core.games.management.exact.arrays import InstanceArrays, Record, record_type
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
from core.games.management.exact.moves import WAIT

MAX_SLOTS = 2**22  # keeps the hash table within 16 MiB
MAX_PROBES = 8  # slots that one child tries; more would drop fewer good companies, but take longer
# A turn may use an equal share of the free memory. A crowded turn may need more, so it may also use one
# part in TURN_SHARE_DIVISOR of what is left once each later turn has RESERVED_PER_TURN companies.
TURN_SHARE_DIVISOR = 4
RESERVED_PER_TURN = 64

# The tie-break prefers, in this order: the player's own steps, fewer steps, fewer flyers and later waits.
# Each weight is larger than all that the later preferences can add up to in one game.
SAME_STEP_WEIGHT, STEP_WEIGHT, FLYER_WEIGHT = 2**48, -(2**38), -(2**18)

# What the search remembers between slices.
#   next, first_child, count: companies[next:first_child] wait to be expanded, and their children so far
#       are companies[first_child:count]
#   limit: the most that `count` may reach on this turn
#   target: the lowest score that is looked for
#   bound: the upper bound for all that was pruned, dropped or finished
#   best: the company at the end of the best plan, or 0
CURSOR = record_type("next first_child count limit width target bound best")


class BeamLimits(NamedTuple):
    width: int  # the most companies to keep on one turn; a power of two
    max_amounts: int  # how many different amounts to try for one kind of step
    by_level: bool = True  # whether each level has that width to itself
    capacity: int = 2**20  # the most companies over all turns
    stock_in_trades: int = 0  # stock may grow by this many of the largest trades; 0 means no limit


class Beam(NamedTuple):
    cursor: np.ndarray  # CURSOR[1]
    companies: np.ndarray  # COMPANY[node]: all that were kept, in order of turn
    slots: np.ndarray  # int32[slot]: a hash table of nodes; a node from an earlier turn counts as empty
    player_moves: np.ndarray  # int64[turn, 4]: the kind, item, amount and market of the player's step


def beam_search(
    arrays: InstanceArrays,
    gain_bound: GainBound,
    start: Record,
    target: int,
    player_moves: np.ndarray,
    limits: BeamLimits,
) -> Generator[Progress, None, SearchResult]:
    """Look for the best plan that scores at least `target`."""
    bound = target - 1
    # The Lagrangian bound values every unit of stock alike, so it does not stop a beam from buying too much.
    # A smaller storage does. That can lose the best plan, so such a search does not lower the bound.
    if limits.stock_in_trades:
        arrays = _with_less_storage(arrays, start, limits.stock_in_trades)
        bound = max(bound, int(start["estimate"]))
    turns_left = len(arrays.days) - int(start["turn"])
    if limits.by_level:
        width, levels = limits.width, len(gain_bound.power) * len(gain_bound.chips)
    else:
        width, levels = min(limits.width, 1 << (limits.capacity // turns_left).bit_length() - 1), 1
    slots = np.zeros(min(MAX_SLOTS, width << (levels - 1).bit_length()), np.int32)
    companies = np.empty(min(limits.capacity, 1 + len(slots) * turns_left), COMPANY)
    companies[0] = start
    cursor = np.array([(0, 0, 1, 0, width, target, bound, 0)], CURSOR)
    beam, buffer = Beam(cursor, companies, slots, player_moves), buffer_for(arrays, limits.max_amounts)
    while not _advance(arrays, gain_bound, buffer, beam):
        yield Progress()
    *_counts, bound, best = cursor.item(0)
    return result_of(companies, best, bound)


def _with_less_storage(arrays: InstanceArrays, start: Record, stock_in_trades: int) -> InstanceArrays:
    rules = arrays.rules.copy()
    most = start["stock"].sum() + stock_in_trades * rules["useful_power"]
    rules["storage"] = np.minimum(rules["storage"], most)
    return arrays._replace(rules=rules)


@lean_kernel
def _advance(arrays: InstanceArrays, gain_bound: GainBound, buffer: ExpansionBuffer, beam: Beam) -> bool:
    """Do one slice of work. Returns whether the search is over."""
    cursor, move_list, work = beam.cursor[0], buffer.move_list[0], 0
    while work < SLICE_WORK:
        if cursor.next == cursor.first_child and not _begin_turn(cursor, beam.companies, len(arrays.days)):
            return True
        parent = beam.companies[cursor.next]
        for index in range(expand(arrays, gain_bound, buffer, parent, cursor.target)):
            child = buffer.children[index]
            child.parent = cursor.next
            child.tie_break += _tie_break(child, beam.player_moves, parent.turn)
            _insert(cursor, beam.slots, beam.companies, child, len(gain_bound.caps))
        if move_list.partial:
            cursor.bound = max(cursor.bound, parent.estimate)
        cursor.next += 1
        work += move_list.work
    return False


@inlined
def _begin_turn(cursor: Record, companies: np.ndarray, turns: int) -> bool:
    """Make the children the new parents. After the last turn, pick the best one and return False."""
    if cursor.next == cursor.count:
        return False
    turns_left = turns - companies[cursor.next].turn
    if turns_left == 0:
        cursor.best = cursor.next
        for index in range(cursor.next, cursor.count):
            if _is_better(companies[index], companies[cursor.best]):
                cursor.best = index
        cursor.bound = max(cursor.bound, companies[cursor.best].estimate)
        return False
    free = len(companies) - cursor.count
    cursor.first_child = cursor.count
    spare = free - RESERVED_PER_TURN * turns_left
    cursor.limit = cursor.count + max(free // turns_left, spare // TURN_SHARE_DIVISOR)
    return True


@inlined
def _tie_break(child: Record, player_moves: np.ndarray, turn: int) -> int:
    """What the move that made this child adds to the tie-break."""
    step = player_moves[turn, 0], player_moves[turn, 1], player_moves[turn, 2], player_moves[turn, 3]
    same_step = SAME_STEP_WEIGHT if step == (child.kind, child.item, child.amount, child.market) else 0
    return same_step + (turn if child.kind == WAIT else STEP_WEIGHT + child.flyers * FLYER_WEIGHT)


@inlined
def _insert(cursor: Record, slots: np.ndarray, companies: np.ndarray, child: Record, products: int) -> None:
    """Store the child in a free slot, if it finds one.

    Otherwise it may replace the same position with less cash, or the worst company in the slots that it
    tried.
    """
    code, worst = hash_of(child, products), 0
    for probe in range(min(MAX_PROBES, cursor.width)):
        # Double hashing. The step is odd and the width is a power of two, so no slot is tried twice.
        within = (code + probe * ((code >> 16) | 1)) & (cursor.width - 1)
        slot = (child.level * cursor.width + within) & (len(slots) - 1)
        index = slots[slot]
        if index < cursor.first_child:
            if cursor.count == cursor.limit:
                break
            slots[slot], companies[cursor.count] = cursor.count, child
            cursor.count += 1
            return
        if same_position(child, companies[index], products):
            if (child.cash, child.tie_break) > (companies[index].cash, companies[index].tie_break):
                companies[index] = child
            return
        if not worst or _is_better(companies[worst], companies[index]):
            worst = index
    if worst and _is_better(child, companies[worst]):
        cursor.bound = max(cursor.bound, companies[worst].estimate)
        companies[worst] = child
    else:
        cursor.bound = max(cursor.bound, child.estimate)


@inlined
def _is_better(one: Record, other: Record) -> bool:
    return (one.estimate, one.tie_break) > (other.estimate, other.tie_break)
