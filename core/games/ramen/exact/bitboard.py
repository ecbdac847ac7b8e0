"""Sets of cells as vectors: bit x of lane y is cell (x, y)."""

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

Stretch = tuple[int, int, int, int]


@inlined
def rectangle(like: Vector, x: int, y: int, width: int, height: int) -> Vector:
    return band(like, y, height, (2 << width - 1) - 1 << x)


@inlined
def first_row(cells: Vector) -> int:
    return trailing_zeros(occupied_lanes(cells))


@inlined
def first_cell(cells: Vector) -> Vector:
    """The first in reading order, of a set that is not empty."""
    return lowest_bits(cells) & band(cells, first_row(cells), 1, -1)


@inlined
def around(cells: Vector) -> Vector:
    """The cells and their neighbours, some of which may be off the lot."""
    return cells | cells << 1 | cells >> 1 | from_next(cells) | from_previous(cells)


@inlined
def in_squares(cells: Vector) -> Vector:
    """Those that lie in a 2 × 2 square of the set."""
    pairs = cells & cells >> 1
    corners = pairs & from_next(pairs)
    tops = corners | corners << 1
    return tops | from_previous(tops)


def stretch_to(width: int) -> Stretch:
    """Three shifts that stretch a cell towards that width, and the single steps still to go.

    Three reach a width of 8. Always doing them spares the usual shop an unpredictable branch.
    """
    return min(width - 1, 1), min(max(width - 2, 0), 2), min(max(width - 4, 0), 4), max(width - 8, 0)


@inlined
def run_starts(cells: Vector, stretch: Stretch) -> Vector:
    """The left ends of all runs of the stretch's width."""
    first, second, third, steps = stretch
    cells &= cells >> first
    cells &= cells >> second
    cells &= cells >> third
    for _ in range(steps):
        cells &= cells >> 1
    return cells


@inlined
def runs_from(starts: Vector, stretch: Stretch) -> Vector:
    """The runs of the stretch's width with those left ends."""
    first, second, third, steps = stretch
    starts |= starts << first
    starts |= starts << second
    starts |= starts << third
    for _ in range(steps):
        starts |= starts << 1
    return starts
