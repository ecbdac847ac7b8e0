"""Solving a puzzle as a person would, which grades it.

A set of cells is an integer with bit column * size + row for each. The open cells are those that
may still hold a queen, placed queens included. Every deduction only closes cells that no
conflict-free board uses, so a puzzle that reasoning finishes has exactly one solution.
"""

from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache

from core.games.queens.instance import Queens


class Reasoning(IntEnum):
    """Each kind includes the ones before it."""

    COLUMNS = 1  # a column has one open cell left
    ROWS = 2  # a row has one open cell left
    FORWARD_CHECKS = 3  # a queen here would attack every open cell of some column or row
    TRIALS = 4  # a queen here would force others, until a column or row has no cell
    GUESSES = 5  # none of those finishes the puzzle


def members(cells: int) -> Iterator[int]:
    while cells:
        lowest = cells & -cells
        yield lowest.bit_length() - 1
        cells ^= lowest


class Grid:
    """The cell sets of one size of board. A contradiction is the empty set."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.everywhere = (1 << size * size) - 1
        lines: dict[tuple[int, int], int] = {}
        crossings = [
            [(0, column), (1, row), (2, row + column), (3, row - column)]
            for column in range(size)
            for row in range(size)
        ]
        for cell, crossing in enumerate(crossings):
            for line in crossing:
                lines[line] = lines.get(line, 0) | 1 << cell
        self.columns = [lines[0, column] for column in range(size)]
        self.columns_and_rows = self.columns + [lines[1, row] for row in range(size)]
        # [cell] the cells that stay open when a queen stands there, its own among them
        self.unattacked = [
            self.everywhere ^ sum(lines[line] ^ 1 << cell for line in crossing)
            for cell, crossing in enumerate(crossings)
        ]

    def solved(self, cells: int) -> bool:
        """Whether these deduced cells are just one queen in each column."""
        return cells.bit_count() == self.size

    def undecided(self, cells: int) -> list[int]:
        """The open cells of each column that still has a choice."""
        return [left for column in self.columns if (left := cells & column) & (left - 1)]

    def deduce(self, cells: int, reasoning: Reasoning) -> int:
        """The cells that are still open when this reasoning can close no more."""
        cells = self._singles(cells, self.columns if reasoning < Reasoning.ROWS else self.columns_and_rows)
        before = None
        while reasoning >= Reasoning.FORWARD_CHECKS and cells != before:
            before = cells
            for cell in members(sum(self.undecided(cells))):
                if cells >> cell & 1 and not self._survives(cells & self.unattacked[cell], reasoning):
                    cells = self._singles(cells ^ 1 << cell, self.columns_and_rows)
        return cells

    def _survives(self, cells: int, reasoning: Reasoning) -> bool:
        if reasoning == Reasoning.FORWARD_CHECKS:
            return all(cells & line for line in self.columns_and_rows)
        return self._singles(cells, self.columns_and_rows) != 0

    def _singles(self, cells: int, lines: list[int]) -> int:
        """Place the queen of every line that has one cell left, until none has."""
        while True:
            waiting = []
            for line in lines:
                left = cells & line
                if not left:
                    return 0
                if left & (left - 1):
                    waiting.append(line)
                else:
                    cells &= self.unattacked[left.bit_length() - 1]
            if len(waiting) == len(lines):
                return cells
            lines = waiting


@lru_cache(maxsize=8)
def grid_of(size: int) -> Grid:
    return Grid(size)


def grade(puzzle: Queens) -> Reasoning:
    """The simplest reasoning that solves the puzzle. It is meant for boards small enough to play by hand."""
    grid = grid_of(puzzle.size)
    cells = grid.everywhere
    for column, row in puzzle.fixed:
        cells &= grid.unattacked[column * grid.size + row]
    for column, row in puzzle.blocked:
        cells &= ~(1 << column * grid.size + row)
    for reasoning in list(Reasoning)[:-1]:
        cells = grid.deduce(cells, reasoning)
        if grid.solved(cells):
            return reasoning
    return Reasoning.GUESSES
