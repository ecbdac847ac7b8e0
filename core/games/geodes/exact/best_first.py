"""Best-first search over the next robot to build, with a limit on its width.

The search always expands the position with the highest upper bound, and ends when its best plan reaches
that bound. So it never expands a position whose bound is below the optimum. Bounds are small whole
numbers, so the priority queue is a bucket queue: one linked list for each bound.

positions.py and bounds.py prune most positions. This module skips a position in two more cases:

- A position that was already expanded dominates it. That one can do everything that this one could, so
  nothing is lost.
- `width` positions of its minute were already expanded. This can lose the optimum, so the skipped
  position's bound stays part of the answer's bound. A narrow search therefore finds a good plan quickly.
  It also proves that plan, if no skipped position had a higher bound.
"""

from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.games.geodes.exact.bounds import BoundTable, fill_table, pooled_bound, unshared_bound
from core.games.geodes.instance import MAX_MINUTES, Blueprint
from core.games.geodes.positions import (
    CLAY,
    GEODE,
    OBSIDIAN,
    ORE,
    WAIT,
    Position,
    build_next,
    dominates,
    position_at,
    robot_between,
)

MAX_SCORE = MAX_MINUTES * (MAX_MINUTES - 1) // 2  # with a new geode robot in every minute
MAX_NODES = 12_000_000  # of 24 bytes each, so one search takes at most 288 MB
MAX_CHILDREN = 4  # one for each kind of robot
NO_NODE = -1

# Expanded nodes are kept in a hash table, by minute and robots, for the dominance check.
SLOTS_PER_WIDTH = 8  # more slots make shorter lists, but the table is cleared for every blueprint
MAX_SLOTS = 1 << 19  # 2 MiB
MAX_COMPARISONS = 64  # for one position; missing a position that dominates it costs only time
KEY_BASE = 67  # a prime above any count of minutes or robots, so that different counts give different keys
HASH_FACTOR = 0x9E3779B1  # near 2**32 / the golden ratio, the usual factor of multiplicative hashing
HASH_SHIFT = 20  # drops the low bits of the product, which are poorly mixed

# Up to this width the search uses a quicker, looser bound. Only hard blueprints get a wider search, and for
# them the tightest bound saves more time than it costs.
QUICK_BOUND_WIDTH = 1 << 10

# Work is counted in comparisons of two positions. Slices are short, so that a solve can stop promptly.
SLICE_WORK = 100_000
EXPANSION_WORK = 8  # one expansion counts as this many comparisons
ENTRIES_PER_WORK = 64  # writing this many table entries counts as one comparison

# What the search remembers between slices.
CURSOR = np.dtype(
    [
        (field, np.int64)
        for field in (
            "done",  # how many tasks of this pass are finished
            "nodes",  # how many are in use; 0 between tasks
            "highest",  # no queued node has a higher bound
            "skipped_bound",  # the highest bound of a node that was skipped because of the width
            "best",  # the score to beat
            "best_node",  # the end of a better plan that is not yet copied to `Tasks.plans`, or NO_NODE
            "obsidian_price",  # the price that the obsidian table is filled for
            "pooled_price",  # the same for the pooled table
            "work",  # done in this slice
        )
    ]
)


class Tasks(NamedTuple):
    """The blueprints to solve, and the answers so far. A task is one blueprint."""

    start: np.ndarray  # int16[1, Position's fields]: the position that every task starts from
    costs: np.ndarray  # int64[task, Blueprint's fields]
    scores: np.ndarray  # int64[task]: only plans above it are looked for
    bounds: np.ndarray  # int64[task]: no plan scores more
    plans: np.ndarray  # int8[task, minute from the start]: indices into STEPS


class Tree(NamedTuple):
    """The current task's nodes. Each is in one linked list: first a queue, and once expanded, a slot."""

    positions: np.ndarray  # int16[node, Position's fields]
    parents: np.ndarray  # int32[node]: NO_NODE for the root
    next_node: np.ndarray  # int32[node]: the next node in the same linked list
    queues: np.ndarray  # int32[bound]: the first node in the list of those waiting with this bound
    slots: np.ndarray  # int32[hash of minute and robots]: the first node in a list of expanded ones
    expansions_left: np.ndarray  # int32[minutes left]: how many more nodes may be expanded
    width: int
    cursor: np.ndarray  # CURSOR[1]


def empty_tree(minutes: int, width: int) -> Tree:
    """`width` must be a power of two."""
    nodes = min(1 + MAX_CHILDREN * (width * minutes + 1), MAX_NODES)
    return Tree(
        np.empty((nodes, len(Position._fields)), np.int16),
        np.empty(nodes, np.int32),
        np.empty(nodes, np.int32),
        np.empty(MAX_SCORE + 1, np.int32),
        np.empty(min(SLOTS_PER_WIDTH * width, MAX_SLOTS), np.int32),
        np.empty(minutes + 1, np.int32),
        width,
        np.zeros(1, CURSOR),
    )


@kernel
def advance(
    tasks: Tasks, order: np.ndarray, tree: Tree, obsidian_table: BoundTable, pooled_table: BoundTable
) -> bool:
    """One slice of a pass over the tasks listed in `order`. Returns whether the pass is over."""
    cursor = tree.cursor[0]
    cursor.work = 0
    while cursor.done < len(order) and cursor.work < SLICE_WORK:
        task = order[cursor.done]
        row = tasks.costs[task]
        costs = Blueprint(row[0], row[1], row[2], row[3], row[4], row[5])
        if cursor.nodes == 0:
            _prepare_tables(cursor, costs, obsidian_table, pooled_table)
            start = position_at(tasks.start, 0)
            bound = min(tasks.bounds[task], pooled_bound(pooled_table, costs, start))
            _start_task(tree, start, bound, tasks.scores[task])
        ended = _search(tree, costs, obsidian_table, pooled_table)
        tasks.scores[task] = cursor.best
        tasks.bounds[task] = max(cursor.best, cursor.highest, cursor.skipped_bound)
        _write_plan(tree, tasks.plans[task])
        if ended:
            cursor.done += 1
            cursor.nodes = 0
    return cursor.done == len(order)


@inlined
def _prepare_tables(
    cursor: np.record, costs: Blueprint, obsidian_table: BoundTable, pooled_table: BoundTable
) -> None:
    if cursor.obsidian_price != costs.geode_obsidian:
        cursor.obsidian_price = costs.geode_obsidian
        cursor.work += fill_table(obsidian_table, cursor.obsidian_price) // ENTRIES_PER_WORK
    if cursor.pooled_price != costs.geode_ore + costs.geode_obsidian:
        cursor.pooled_price = costs.geode_ore + costs.geode_obsidian
        cursor.work += fill_table(pooled_table, cursor.pooled_price) // ENTRIES_PER_WORK


@inlined
def _start_task(tree: Tree, start: Position, bound: int, to_beat: int) -> None:
    cursor = tree.cursor[0]
    cursor.highest = bound
    cursor.skipped_bound = 0
    cursor.best = to_beat
    cursor.best_node = NO_NODE
    cursor.work += EXPANSION_WORK + len(tree.slots) // ENTRIES_PER_WORK
    tree.queues[: bound + 1].fill(NO_NODE)
    tree.slots.fill(NO_NODE)
    tree.expansions_left.fill(tree.width)
    _add(tree, start, NO_NODE, bound)


@inlined
def _search(tree: Tree, costs: Blueprint, obsidian_table: BoundTable, pooled_table: BoundTable) -> bool:
    """Search until the slice is used up. Returns whether the search has ended."""
    cursor = tree.cursor[0]
    while cursor.highest > cursor.best and cursor.nodes + MAX_CHILDREN <= len(tree.parents):
        if cursor.work >= SLICE_WORK:
            return False
        node = tree.queues[cursor.highest]
        if node == NO_NODE:
            cursor.highest -= 1
            continue
        tree.queues[cursor.highest] = tree.next_node[node]
        cursor.work += EXPANSION_WORK
        now = position_at(tree.positions, node)
        if not _accept_for_expansion(tree, node, now):
            continue
        # Among equal bounds the last node queued is expanded first, so this order tries ore first.
        for kind in (CLAY, OBSIDIAN, GEODE, ORE):
            wanted, child = build_next(costs, now, kind)
            if wanted:
                bound = min(cursor.highest, pooled_bound(pooled_table, costs, child))
                bound = unshared_bound(obsidian_table, costs, child, bound, tree.width <= QUICK_BOUND_WIDTH)
                if bound > cursor.best:
                    _add(tree, child, node, bound)
    return True


@inlined
def _accept_for_expansion(tree: Tree, node: int, now: Position) -> bool:
    """Whether to expand this node. If so, it is added to the hash table of expanded nodes."""
    cursor = tree.cursor[0]
    if tree.expansions_left[now.minutes_left] == 0:
        cursor.skipped_bound = max(cursor.skipped_bound, cursor.highest)
        return False
    key = now.minutes_left * KEY_BASE + now.ore_robots
    key = (key * KEY_BASE + now.clay_robots) * KEY_BASE + now.obsidian_robots
    slot = (key * HASH_FACTOR >> HASH_SHIFT) & (len(tree.slots) - 1)
    other = tree.slots[slot]
    for _comparison in range(MAX_COMPARISONS):
        if other == NO_NODE:
            break
        cursor.work += 1
        if dominates(position_at(tree.positions, other), now):
            return False
        other = tree.next_node[other]
    tree.next_node[node] = tree.slots[slot]
    tree.slots[slot] = node
    tree.expansions_left[now.minutes_left] -= 1
    return True


@inlined
def _add(tree: Tree, position: Position, parent: int, bound: int) -> None:
    cursor = tree.cursor[0]
    node = cursor.nodes
    cursor.nodes += 1
    for field in range(len(position)):
        tree.positions[node, field] = position[field]
    tree.parents[node] = parent
    tree.next_node[node] = tree.queues[bound]
    tree.queues[bound] = node
    if position.geodes > cursor.best:
        cursor.best = position.geodes
        cursor.best_node = node


@inlined
def _write_plan(tree: Tree, plan: np.ndarray) -> None:
    cursor = tree.cursor[0]
    node = cursor.best_node
    if node == NO_NODE:
        return
    cursor.best_node = NO_NODE
    plan.fill(WAIT)
    while tree.parents[node] != NO_NODE:
        later = position_at(tree.positions, node)
        node = tree.parents[node]
        plan[len(plan) - later.minutes_left - 1] = robot_between(position_at(tree.positions, node), later)
