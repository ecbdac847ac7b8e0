import pytest

from core.games.queens.logic import Reasoning, grade
from core.solving.solve import solve
from tests.ladders.plays import levels_by_title, score

LEVELS = levels_by_title("queens")


def attackers(queens, column, row):
    return sum(row == y or abs(column - x) == abs(row - y) for x, y in queens)


def safe_cells(instance, queens):
    """Those of the empty columns, from the left and then from the top."""
    return [
        (column, row)
        for column in range(instance.size)
        for row in range(instance.size)
        if column not in dict(queens)
        and (column, row) not in instance.blocked
        and not attackers(queens, column, row)
    ]


def only_safe_cells(instance, queens, axis):
    """The cells that are the only safe one of their column (axis 0) or row (axis 1)."""
    safe = safe_cells(instance, queens)
    return [cell for cell in safe if sum(other[axis] == cell[axis] for other in safe) == 1]


def any_free_row(instance, queens):
    column, row = (min(set(range(instance.size)) - set(taken)) for taken in zip(*queens, strict=True))
    return column, row


def first_safe(instance, queens):
    """The leftmost empty column's first cell with the fewest attackers."""
    column = min(set(range(instance.size)) - set(dict(queens)))
    cells = [(column, row) for row in range(instance.size) if (column, row) not in instance.blocked]
    return min(cells, key=lambda cell: attackers(queens, *cell))


def by_columns(instance, queens):
    return next(iter(only_safe_cells(instance, queens, 0)), None) or first_safe(instance, queens)


def by_rows_too(instance, queens):
    return next(iter(only_safe_cells(instance, queens, 1)), None) or by_columns(instance, queens)


def taps(level, choose, *first):
    """The first cells given, and then the cells that a way of choosing picks."""
    instance, queens = level.instance, [*level.instance.fixed, *first]
    while len(queens) < instance.size:
        queens.append(choose(instance, queens))
    return [{"column": column, "row": row} for column, row in queens[len(instance.fixed) :]]


def best_with(level, column, row):
    best = solve(level.instance, [{"column": column, "row": row}])
    assert best.proven
    return best.score


# The obvious play, and then the same play with the level's idea: a way of choosing, and perhaps a first cell.
PLAYS = {
    "Tea for five": ([any_free_row], [first_safe]),
    "The corner seat": ([first_safe, (0, 0)], [first_safe, (0, 1)]),
    "Wet paint": ([first_safe], [by_columns]),
    "The garden party": ([by_columns], [by_rows_too]),
    "A kind neighbour": ([by_rows_too, (2, 4)], [by_rows_too, (2, 6)]),
    "The royal wedding": ([by_columns, (2, 6)], [by_columns, (2, 0)]),
}


@pytest.mark.parametrize("title", LEVELS)
def test_the_obvious_play_misses_par_and_the_idea_reaches_it(title):
    level = LEVELS[title]
    obvious, idea = (score(level, taps(level, *play)) for play in PLAYS[title])
    assert obvious < idea == level.par


def test_each_kind_of_reasoning_is_needed_on_its_level():
    grades = [
        grade(LEVELS[title].instance) for title in ("Wet paint", "The garden party", "A kind neighbour")
    ]
    assert grades == [Reasoning.COLUMNS, Reasoning.ROWS, Reasoning.FORWARD_CHECKS]


def test_every_corner_leads_to_a_conflict():
    assert all(best_with(LEVELS["The corner seat"], column, row) < 0 for column in (0, 3) for row in (0, 3))


def test_one_of_two_seats_leaves_the_next_queen_none():
    instance = LEVELS["A kind neighbour"].instance
    assert [row for column, row in safe_cells(instance, instance.fixed) if column == 2] == [4, 6]
    assert 3 not in dict(safe_cells(instance, [*instance.fixed, (2, 4)]))


def test_at_the_wedding_the_only_safe_cell_leads_to_more_conflicts():
    level = LEVELS["The royal wedding"]
    (cell,) = only_safe_cells(level.instance, level.instance.fixed, 0)
    assert best_with(level, *cell) < level.par < 0
