"""Best-first search over the next robot to build, with a limit on its width.

The position with the highest bound is expanded first, so none is expanded whose bound is below the
optimum, and the search ends when the best plan meets the highest bound. Beside the cuts in
positions.py and bounds.py, a position is passed over in two cases:

- An expanded one dominates it. Whatever it could go on to do, that one can.
- `width` positions of its minute have been expanded. That can lose the optimum, so its bound stays
  part of the answer's bound. A narrow search thus gives a good plan quickly, and a proof only if it
  passed over nothing that could beat that plan.
"""

from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.games.geodes.exact.bounds import Table, fill_table, pooled_bound, unshared_bound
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

MAX_SCORE = MAX_MINUTES * (MAX_MINUTES - 1) // 2
MAX_NODES = 12_000_000  # 24 bytes each
MAX_SLOTS = 1 << 19
MAX_COMPARISONS = 64  # for one position; a dominated one that slips through only costs time
HASTY_WIDTH = 1 << 10  # a wider search is a hard one, which the tightest bounds repay
NO_NODE = -1

# Work is counted in comparisons of two positions.
SLICE_WORK = 100_000
EXPANSION_WORK = 8
TABLE_ENTRIES_A_WORK = 64

CURSOR = np.dtype(
    [
        (field, np.int64)
        for field in (
            "done",  # tasks of this pass
            "nodes",  # in use; 0 between tasks
            "highest",  # no queued node has a higher bound
            "passed_over",  # the highest bound of a node left out for the width
            "best",  # the score to beat
            "best_node",  # NO_NODE unless it holds a plan that is not yet written out
            "obsidian_price",  # that the table is filled for
            "pooled_price",
            "work",  # in this slice
        )
    ]
)


class Tasks(NamedTuple):
    """Blueprints to solve from one start, and the answers so far."""

    start: np.ndarray  # int16 [1, Position's fields]
    costs: np.ndarray  # int64 [task, Blueprint's fields]
    scores: np.ndarray  # int64 [task]: only plans above it are looked for
    bounds: np.ndarray  # int64 [task]
    plans: np.ndarray  # int8 [task, minute from the start]: indices into STEPS


class Tree(NamedTuple):
    """The nodes of the task in hand. A node is chained first in a queue and then, if expanded, in a slot."""

    positions: np.ndarray  # int16 [node, Position's fields]
    parents: np.ndarray  # int32 [node]
    chains: np.ndarray  # int32 [node]: the next node
    queues: np.ndarray  # int32 [bound]: the latest node to wait with it
    slots: np.ndarray  # int32 [hash of minute and robots]: the latest node expanded
    room: np.ndarray  # int32 [minutes left]: how many more nodes may be expanded
    width: int
    cursor: np.ndarray  # CURSOR [1]


def empty_tree(minutes: int, width: int) -> Tree:
    """The width is a power of two."""
    nodes = min(4 * width * minutes + 5, MAX_NODES)
    return Tree(
        np.empty((nodes, len(Position._fields)), np.int16),
        np.empty(nodes, np.int32),
        np.empty(nodes, np.int32),
        np.empty(MAX_SCORE + 1, np.int32),
        np.empty(min(8 * width, MAX_SLOTS), np.int32),
        np.empty(minutes + 1, np.int32),
        width,
        np.zeros(1, CURSOR),
    )


@kernel
def advance(tasks: Tasks, order: np.ndarray, tree: Tree, obsidian_table: Table, pooled_table: Table) -> bool:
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
            _plant(tree, start, bound, tasks.scores[task])
        ended = _grow(tree, costs, obsidian_table, pooled_table)
        tasks.scores[task] = cursor.best
        tasks.bounds[task] = max(cursor.best, cursor.highest, cursor.passed_over)
        _write_plan(tree, tasks.plans[task])
        if ended:
            cursor.done += 1
            cursor.nodes = 0
    return cursor.done == len(order)


@inlined
def _prepare_tables(cursor: np.record, costs: Blueprint, obsidian_table: Table, pooled_table: Table) -> None:
    if cursor.obsidian_price != costs.geode_obsidian:
        cursor.obsidian_price = costs.geode_obsidian
        cursor.work += fill_table(obsidian_table, cursor.obsidian_price) // TABLE_ENTRIES_A_WORK
    if cursor.pooled_price != costs.geode_ore + costs.geode_obsidian:
        cursor.pooled_price = costs.geode_ore + costs.geode_obsidian
        cursor.work += fill_table(pooled_table, cursor.pooled_price) // TABLE_ENTRIES_A_WORK


@inlined
def _plant(tree: Tree, start: Position, bound: int, to_beat: int) -> None:
    cursor = tree.cursor[0]
    cursor.highest = bound
    cursor.passed_over = 0
    cursor.best = to_beat
    cursor.best_node = NO_NODE
    cursor.work += EXPANSION_WORK + len(tree.slots) // TABLE_ENTRIES_A_WORK
    tree.queues[: bound + 1].fill(NO_NODE)
    tree.slots.fill(NO_NODE)
    tree.room.fill(tree.width)
    _add(tree, start, NO_NODE, bound)


@inlined
def _grow(tree: Tree, costs: Blueprint, obsidian_table: Table, pooled_table: Table) -> bool:
    """Search until the slice is used up. Returns whether the search has ended."""
    cursor = tree.cursor[0]
    while cursor.highest > cursor.best and cursor.nodes + 4 <= len(tree.parents):
        if cursor.work >= SLICE_WORK:
            return False
        node = tree.queues[cursor.highest]
        if node == NO_NODE:
            cursor.highest -= 1
            continue
        tree.queues[cursor.highest] = tree.chains[node]
        cursor.work += EXPANSION_WORK
        now = position_at(tree.positions, node)
        if not _admit(tree, node, now):
            continue
        # Of equal bounds the last one queued goes first.
        for kind in (CLAY, OBSIDIAN, GEODE, ORE):
            wanted, child = build_next(costs, now, kind)
            if wanted:
                bound = min(cursor.highest, pooled_bound(pooled_table, costs, child))
                bound = unshared_bound(obsidian_table, costs, child, bound, tree.width <= HASTY_WIDTH)
                if bound > cursor.best:
                    _add(tree, child, node, bound)
    return True


@inlined
def _admit(tree: Tree, node: int, now: Position) -> bool:
    """Whether to expand this node; if so, it is entered among the expanded ones."""
    cursor = tree.cursor[0]
    if tree.room[now.minutes_left] == 0:
        cursor.passed_over = max(cursor.passed_over, cursor.highest)
        return False
    key = ((now.minutes_left * 67 + now.ore_robots) * 67 + now.clay_robots) * 67 + now.obsidian_robots
    slot = (key * 0x9E3779B1 >> 20) & (len(tree.slots) - 1)
    other = tree.slots[slot]
    for _comparison in range(MAX_COMPARISONS):
        if other == NO_NODE:
            break
        cursor.work += 1
        if dominates(position_at(tree.positions, other), now):
            return False
        other = tree.chains[other]
    tree.chains[node] = tree.slots[slot]
    tree.slots[slot] = node
    tree.room[now.minutes_left] -= 1
    return True


@inlined
def _add(tree: Tree, position: Position, parent: int, bound: int) -> None:
    cursor = tree.cursor[0]
    node = cursor.nodes
    cursor.nodes += 1
    for field in range(len(position)):
        tree.positions[node, field] = position[field]
    tree.parents[node] = parent
    tree.chains[node] = tree.queues[bound]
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
