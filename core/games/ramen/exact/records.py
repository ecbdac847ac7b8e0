"""The memory of one branch and bound. It is a single record, so kernels take it as one pointer.

A field of type `board` is a set of cells (bitboard.py). A *kind* is a group of shops with the same shapes,
and the shops of one kind are *twins*.
"""

from functools import cache
from typing import Any

import numpy as np

from core.compiled.simd import ALIGNMENT, storage
from core.games.ramen.instance import MAX_SHOPS, MAX_SIDE

Record = Any

# The kernels are compiled once for each of these.
SMALL_BOARD = storage(np.uint16, 32)
LARGE_BOARD = storage(np.uint64, MAX_SIDE)

TURNS = 4
MEMO_BITS = 12  # 4,096 entries of 24 bytes, small enough to stay in the processor's cache
NO_SHOP = MAX_SHOPS  # an entry of `shops` that is all zeros
# What a node branches on.
NOTHING_YET, FIRST_CELL, LARGEST_SHOP = range(3)


def _fields(*groups: tuple[Any, str]) -> np.dtype:
    """A record type, from pairs of a type and the names of the fields that have it."""
    return np.dtype([(name, kind) for kind, names in groups for name in names.split()], align=True)


def _padded_to_cache_lines(fields: np.dtype) -> np.dtype:
    size = fields.itemsize + -fields.itemsize % ALIGNMENT
    names = fields.names or ()
    return np.dtype(
        {"names": names, "formats": [fields[name] for name in names], "itemsize": size}, align=True
    )


# The door's offsets have 1 added, so they are never negative. numba indexes faster with unsigned numbers.
SHAPE = _fields((np.uint8, "width height door_x door_y"), ((np.uint8, 4), "run_shifts"))

# Shops are sorted largest first. Twins have the same shapes, and are listed most valuable first.
SHOP = _fields(
    (np.int64, "worth area"),
    (np.int64, "kind_worth kind_area kind_key"),  # totals over this shop and its later twins
    (np.uint8, "twin turns"),  # the next twin, or NO_SHOP; the number of its shapes
    ((SHAPE, TURNS), "shapes"),
)

# `slot` is a place in the node's `heads`, and `turn` a place in the shop's `shapes`.
MOVE = _fields((np.uint8, "slot turn x y"))
PLACEMENT = _fields((np.uint8, "shop turn x y"))

# A stored knapsack result: among the shops of `key`, the most `area` that is worth at most `spare`.
MEMO = _fields((np.int64, "key spare area"))


def _node(board: np.dtype) -> np.dtype:
    return _padded_to_cache_lines(
        _fields(
            (board, "free"),  # cells that are neither blocked nor built on
            (board, "usable"),  # free cells that may yet be built on; the other free cells are dead
            (board, "doors"),  # the door cells that dead cells do not yet connect to the ring
            (np.int64, "worth"),  # of the placed shops
            (np.int64, "potential_worth potential_area"),  # of the placed and remaining shops together
            (np.int64, "key"),  # a number that identifies the set of remaining shops
            (np.int64, "branching"),
            (np.int64, "first_move next_move end_move"),  # places in `moves`
            (np.int64, "kinds"),  # the length of `heads`
            (PLACEMENT, "placed"),  # the move that led to this node
            ((np.uint8, MAX_SHOPS), "heads"),  # [slot] each kind's first remaining shop, largest first
        )
    )


@cache
def tree_type(board: np.dtype) -> np.dtype:
    rows = board["lanes"].shape[0]
    cells = 8 * board.itemsize
    return _fields(
        (board, "ring"),
        (board, "half"),  # the cells to sweep
        # [height] Scratch space. `columns`: the cells that start that many usable cells downwards.
        # `tops`: the cells that the top row of a remaining shop of that height can cover.
        ((board, rows + 1), "columns tops"),
        ((board, rows + 2), "door_cells"),  # [door_y] the reachable door cells, moved to a shop's top row
        ((board, (MAX_SHOPS, TURNS)), "spots"),  # [slot, turn] the top-left cells where a shop can go
        ((_node(board), MAX_SHOPS + 1), "nodes"),  # [depth] the stack; the depth is the shops placed
        (np.int64, "cells tallest"),  # the free cells at the root, and the greatest height of a shape
        (np.int64, "any_thin"),  # whether some shop is one cell wide
        (np.int64, "keyed"),  # whether every set of shops has a key of its own
        (np.int64, "best least_area"),  # the worth to beat, and the least area of shops that beats it
        (np.int64, "least_waste most_waste"),  # in `half`
        (np.int64, "waste_beyond"),  # the least waste outside `half`
        (np.int64, "depth work"),  # work is in units of about one shape tried or one step of a flood
        (np.int64, "found"),  # the length of `layout`
        ((PLACEMENT, MAX_SHOPS), "layout"),  # [depth] the best layout that this tree has found
        ((SHOP, MAX_SHOPS + 1), "shops"),  # [shop] largest first
        ((MEMO, 2**MEMO_BITS), "memo"),  # a hash table
        ((np.int64, 2 * cells + 1), "cheapest"),  # [area] the knapsack's table: the least worth of that area
        ((MOVE, MAX_SHOPS * TURNS * cells + 1), "moves"),  # the moves of all nodes on the stack
    )
