"""Iterative deepening on bit masks, which solves most boards up to 64 × 64 in microseconds.

A depth-first search looks for a board with no new conflict, then for one with one new conflict, and so on.
The *slack* is the number of new conflicts that are still allowed. The search always branches on the queen
with the fewest rows left.

Each unplaced queen has one bit mask of the rows that cost it 0, one of the rows that cost at most 1, and so
on. A placed queen attacks any cell at most once, so it raises the cost of each attacked cell by exactly 1.
That takes a few bit operations for each mask.

Costs only grow as queens are added. So a branch is pruned when the cheapest cells of the unplaced queens
together cost more than the slack. It is also pruned when those queens outnumber the empty rows that they can
take by more than the slack, because each extra queen must share a row.
"""

from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.games.queens.board import Board, column_costs

MAX_BITMASK_SIZE = 64  # a mask has one bit for each row
LEVELS = 12  # masks for each queen; the search gives up at this many new conflicts
ONE = np.uint64(1)

# The fields of a node: its slack, the chosen queen's slot and row, and two masks of rows.
SLACK, SLOT, ROW, UNTRIED, EMPTY_ROWS = range(5)


class Stack(NamedTuple):
    """At depth d, the queens still waiting fill the first (queens - d) slots."""

    within: np.ndarray  # [depth, cost, slot] the rows that cost at most that much
    columns: np.ndarray  # [depth, slot] the column of the queen in that slot
    nodes: np.ndarray  # [depth, field] the masks are stored as signed numbers


@kernel
def bitmask_search(board: Board, enough: int, work: int, rows: np.ndarray) -> tuple[int, bool]:
    """A lower bound on the conflicts, up to `enough`, and whether `rows` [column] now has such a board."""
    queens = len(board.columns)
    stack = Stack(
        np.empty((queens + 1, LEVELS, queens), np.uint64),
        np.empty((queens + 1, queens), np.int64),
        np.empty((queens + 1, 5), np.int64),
    )
    _set_root(board, stack)
    slack = 0
    while slack < LEVELS and board.conflicts + slack < enough:
        stack.nodes[0, SLACK] = slack
        found, work = _search(stack, work)
        if found:
            for depth in range(queens):
                rows[stack.columns[depth, stack.nodes[depth, SLOT]]] = stack.nodes[depth, ROW]
        if found or work <= 0:
            return board.conflicts + slack, found
        slack += 1
    return board.conflicts + slack, False


@inlined
def _set_root(board: Board, stack: Stack) -> None:
    costs = np.empty(board.size, np.int32)
    for slot, column in enumerate(board.columns):
        stack.columns[0, slot] = column
        column_costs(board, board.load, column, costs)
        for level in range(LEVELS):
            stack.within[0, level, slot] = 0
        for row, cost in enumerate(costs):
            if cost < LEVELS:
                stack.within[0, cost, slot] |= ONE << np.uint64(row)
        for level in range(1, LEVELS):
            stack.within[0, level, slot] |= stack.within[0, level - 1, slot]
    stack.nodes[0, EMPTY_ROWS] = 0
    for row in range(board.size):
        stack.nodes[0, EMPTY_ROWS] |= np.int64(board.load[row] == 0) << row


@kernel
def _search(stack: Stack, work: int) -> tuple[bool, int]:
    """Whether a board was found within the root's slack, and the work that is left."""
    nodes, queens, depth = stack.nodes, stack.columns.shape[1], 0
    while depth < queens:
        _choose(stack, depth, queens - depth)
        while nodes[depth, UNTRIED] == 0:
            depth -= 1
            if depth < 0:
                return False, work
        work -= (queens - depth + 4) * (nodes[depth, SLACK] + 1)
        if work <= 0:
            return False, work
        _place(stack, depth, queens - depth)
        depth += 1
    return True, work


@inlined
def _choose(stack: Stack, depth: int, waiting: int) -> None:
    """Pick the queen with the fewest affordable rows. At a dead end it has none."""
    within, nodes = stack.within, stack.nodes
    margin = slack = nodes[depth, SLACK]
    for level in range(slack + 1):
        for slot in range(waiting):
            margin -= within[depth, level, slot] == 0
    nodes[depth, UNTRIED] = 0
    if margin < 0:
        return
    fewest, reachable_rows = 2**30, np.uint64(0)
    for slot in range(waiting):
        rows = _affordable(within, depth, slot, margin, slack)
        fewest = min(fewest, _count(rows) << 6 | slot)
        reachable_rows |= rows
    if waiting - _count(reachable_rows & np.uint64(nodes[depth, EMPTY_ROWS])) <= slack:
        nodes[depth, SLOT] = fewest & 63
        nodes[depth, UNTRIED] = _affordable(within, depth, fewest & 63, margin, slack)


@inlined
def _affordable(within: np.ndarray, depth: int, slot: int, margin: int, slack: int) -> np.uint64:
    """The rows that cost at most `margin` more than the queen's cheapest."""
    highest = margin
    for level in range(slack - margin):
        highest += within[depth, level, slot] == 0
    return within[depth, highest, slot]


@inlined
def _place(stack: Stack, depth: int, waiting: int) -> None:
    """Put the chosen queen on its cheapest untried row, and set up the next depth."""
    within, columns, nodes = stack
    chosen, untried, cost = nodes[depth, SLOT], np.uint64(nodes[depth, UNTRIED]), 0
    while within[depth, cost, chosen] & untried == 0:
        cost += 1
    cheapest = within[depth, cost, chosen] & untried
    bit = cheapest & ~(cheapest - ONE)
    nodes[depth, ROW], nodes[depth, UNTRIED] = _count(bit - ONE), untried ^ bit
    nodes[depth + 1, SLACK] = nodes[depth, SLACK] - cost
    nodes[depth + 1, EMPTY_ROWS] = nodes[depth, EMPTY_ROWS] & ~np.int64(bit)
    for slot in range(waiting - 1):
        source = waiting - 1 if slot == chosen else slot
        columns[depth + 1, slot] = columns[depth, source]
        distance = np.uint64(abs(columns[depth, source] - columns[depth, chosen]))
        unattacked, cheaper = ~(bit | bit << distance | bit >> distance), np.uint64(0)
        for level in range(nodes[depth + 1, SLACK] + 1):
            within[depth + 1, level, slot] = within[depth, level, source] & unattacked | cheaper
            cheaper = within[depth, level, source]


@inlined
def _count(rows: np.uint64) -> int:
    """The bits that are set. The compiler turns this loop into one instruction."""
    bits = 0
    while rows:
        rows &= rows - ONE
        bits += 1
    return bits
