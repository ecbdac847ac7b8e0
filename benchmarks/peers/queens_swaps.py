"""The textbook fast method (Sosič and Gu): a greedy random permutation, then swaps that remove conflicts."""

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.compiled.random_numbers import below, generator

TRIES_A_QUEEN = 3.08  # the published budget of the greedy phase


def solve_by_swaps(size: int, seed: int) -> np.ndarray:
    """Each column's row, on an empty board of a thousand or more."""
    rows = np.arange(size, dtype=np.int32)
    diagonals = np.zeros(4 * size, np.int32)  # the queens on each rising diagonal, then on each falling one
    rng = generator(seed)
    _repair(rows, diagonals, _construct(rows, diagonals, rng), rng)
    return rows


@inlined
def _load(diagonals: np.ndarray, column: int, row: int) -> int:
    return diagonals[row + column] + diagonals[len(diagonals) // 4 * 3 + row - column]


@inlined
def _add(diagonals: np.ndarray, column: int, row: int, queens: int) -> None:
    diagonals[row + column] += queens
    diagonals[len(diagonals) // 4 * 3 + row - column] += queens


@kernel
def _construct(rows: np.ndarray, diagonals: np.ndarray, rng: np.ndarray) -> int:
    """Returns the number of queens placed without a conflict. The rest go anywhere."""
    size, placed = len(rows), 0
    for _ in range(int(TRIES_A_QUEEN * size)):
        other = placed + below(rng, size - placed)
        if _load(diagonals, placed, rows[other]) == 0:
            rows[placed], rows[other] = rows[other], rows[placed]
            _add(diagonals, placed, rows[placed], 1)
            placed += 1
            if placed == size:
                break
    for column in range(placed, size):
        _add(diagonals, column, rows[column], 1)
    return placed


@kernel
def _repair(rows: np.ndarray, diagonals: np.ndarray, placed: int, rng: np.ndarray) -> None:
    for column in range(placed, len(rows)):
        while _load(diagonals, column, rows[column]) > 2:
            other = below(rng, len(rows))
            _swap(rows, diagonals, column, other)
            if _load(diagonals, column, rows[column]) + _load(diagonals, other, rows[other]) > 4:
                _swap(rows, diagonals, column, other)


@inlined
def _swap(rows: np.ndarray, diagonals: np.ndarray, column: int, other: int) -> None:
    for queen in (column, other):
        _add(diagonals, queen, rows[queen], -1)
    rows[column], rows[other] = rows[other], rows[column]
    for queen in (column, other):
        _add(diagonals, queen, rows[queen], 1)
