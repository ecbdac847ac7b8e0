"""Bitboards: a set of cells as one SIMD vector, where bit x of lane y stands for cell (x, y).

A *run* is a sequence of cells side by side in one row.
"""

from core.compiled.kernels import inlined
from core.compiled.simd import (
    Vector,
    band,
    from_next,
    from_previous,
    lowest_bits,
    occupied_lanes,
    trailing_zeros,
)

RunShifts = tuple[int, int, int, int]


@inlined
def rectangle(like: Vector, x: int, y: int, width: int, height: int) -> Vector:
    return band(like, y, height, (2 << width - 1) - 1 << x)


@inlined
def first_row(cells: Vector) -> int:
    return trailing_zeros(occupied_lanes(cells))


@inlined
def first_cell(cells: Vector) -> Vector:
    """The first cell in reading order. The set must not be empty."""
    return lowest_bits(cells) & band(cells, first_row(cells), 1, -1)


@inlined
def around(cells: Vector) -> Vector:
    """The cells and their neighbours, some of which may be off the lot."""
    return cells | cells << 1 | cells >> 1 | from_next(cells) | from_previous(cells)


@inlined
def in_squares(cells: Vector) -> Vector:
    """The cells that lie in some 2 × 2 square of the set."""
    pairs = cells & cells >> 1
    corners = pairs & from_next(pairs)
    tops = corners | corners << 1
    return tops | from_previous(tops)


def run_shifts_for(width: int) -> RunShifts:
    """How to grow a cell into a run of that width: three bit shifts, then a number of shifts by one.

    Three shifts are enough for a width of 8. Always doing all three avoids a branch that is hard to predict.
    """
    return min(width - 1, 1), min(max(width - 2, 0), 2), min(max(width - 4, 0), 4), max(width - 8, 0)


@inlined
def run_starts(cells: Vector, run_shifts: RunShifts) -> Vector:
    """The left ends of all runs of the width that the shifts were made for."""
    first, second, third, steps = run_shifts
    cells &= cells >> first
    cells &= cells >> second
    cells &= cells >> third
    for _ in range(steps):
        cells &= cells >> 1
    return cells


@inlined
def runs_from(starts: Vector, run_shifts: RunShifts) -> Vector:
    """The runs with those left ends, of the width that the shifts were made for."""
    first, second, third, steps = run_shifts
    starts |= starts << first
    starts |= starts << second
    starts |= starts << third
    for _ in range(steps):
        starts |= starts << 1
    return starts
