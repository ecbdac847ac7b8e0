"""Generate puzzles that have exactly one solution and need a given kind of reasoning.

Take a random solution and fix some of its queens. Whenever the reasoning cannot continue, block one cell that
is not in the solution. Start again if a simpler kind of reasoning also solves the finished puzzle.
"""

from collections.abc import Iterable
from random import Random

from core.games.queens.instance import Cell, Queens
from core.games.queens.logic import Grid, Reasoning, grade, grid_of, members


def puzzle(size: int, fixed: int, reasoning: Reasoning, seed: int) -> Queens:
    return _deal(grid_of(size), fixed, reasoning, Random(seed))[0]


def puzzle_with_conflict(size: int, fixed: int, reasoning: Reasoning, seed: int) -> Queens:
    """A puzzle with a cell of its only solution blocked, so that some conflict cannot be avoided."""
    random = Random(seed)
    solvable, answer = _deal(grid_of(size), fixed, reasoning, random)
    newly_blocked = random.choice([cell for cell in answer if cell not in solvable.fixed])
    return Queens(size=size, fixed=solvable.fixed, blocked=tuple(sorted((*solvable.blocked, newly_blocked))))


def _deal(grid: Grid, fixed: int, reasoning: Reasoning, random: Random) -> tuple[Queens, tuple[Cell, ...]]:
    """A puzzle and its solution."""
    while True:
        solution = _random_solution(grid, random)
        given = random.sample(list(members(solution)), fixed)
        cells = grid.everywhere
        for cell in given:
            cells &= grid.unattacked[cell]
        blocked = []
        while (cells := grid.deduce(cells, reasoning)) != solution:
            blocked.append(random.choice(list(members(cells ^ solution))))
            cells ^= 1 << blocked[-1]
        dealt = Queens(size=grid.size, fixed=_pairs(grid, given), blocked=_pairs(grid, blocked))
        if blocked and grade(dealt) == reasoning:
            return dealt, _pairs(grid, members(solution))


def _random_solution(grid: Grid, random: Random) -> int:
    """Put a queen at random in the column with the fewest open cells, and repeat. Restart at a dead end."""
    cells = grid.everywhere
    while not grid.solved(cells):
        tightest = min(grid.undecided(cells), key=int.bit_count)
        cell = random.choice(list(members(tightest)))
        placed = grid.deduce(cells & grid.unattacked[cell], Reasoning.ROWS)
        cells = placed or grid.deduce(cells ^ 1 << cell, Reasoning.ROWS) or grid.everywhere
    return cells


def _pairs(grid: Grid, cells: Iterable[int]) -> tuple[Cell, ...]:
    return tuple(divmod(cell, grid.size) for cell in sorted(cells))
