"""Each claim in a lesson or a reason, checked cell by cell."""

from random import Random

from hypothesis import given
from hypothesis import strategies as st

from core.games.queens.game import GAME
from core.solving.review import review
from core.solving.solve import solve
from pages.boards import BOARDS
from tests.reviewing import causes_of, read


@st.composite
def games(draw):
    """A player who takes a safe cell when there is one, most of the time."""
    random = Random(draw(st.integers(0, 10**6)))
    preset = random.choice(["gentle", "easy", "medium", "no-peace", "empty-8"])
    instance, plan = GAME.new(preset, None if preset == "empty-8" else random.randrange(1000)), []
    columns = [column for column in range(instance.size) if column not in dict(instance.fixed)]
    for column in random.sample(columns, random.choice([len(columns), random.randint(1, len(columns))])):
        rows = random.random() < 0.9 and safe_rows(instance, queens(instance, plan), column)
        rows = rows or [row for row in range(instance.size) if (column, row) not in instance.blocked]
        plan.append({"column": column, "row": random.choice(rows)})
    return instance, plan


def queens(instance, plan):
    return dict(instance.fixed) | {step["column"]: step["row"] for step in plan}


def is_attacked(board, column, row):
    return any(abs(row - at) in (0, abs(column - other)) for other, at in board.items() if other != column)


def safe_rows(instance, board, column):
    rows = (row for row in range(instance.size) if (column, row) not in instance.blocked)
    return [row for row in rows if not is_attacked(board, column, row)]


@given(games())
def test_lessons_name_the_misplaced_queens(game):
    instance, plan = game
    causes, best = causes_of(instance, plan)
    assert causes.keys() == {"attacks", "dead_ends"}
    board, wanted = queens(instance, plan), queens(instance, best.plan)
    well_placed = {column: row for column, row in board.items() if wanted[column] == row}
    for name, cause in causes.items():
        columns = [
            column
            for column in sorted(board.keys() - well_placed.keys())
            if is_attacked(board, column, board[column]) == (name == "attacks")
        ]
        assert cause.evidence == [(column, board[column], wanted[column]) for column in columns]
        named = read(r"in columns? ([\d, ]*\d)(, …)? ", cause.lesson())
        assert bool(named) == bool(columns) >= bool(cause.amount)
        if named:
            assert str(named[0]) == ", ".join(str(column + 1) for column in columns[:6])
            assert bool(named[1]) == (len(columns) > 6)
    if fewest := read(r"column (\d+) has (\d+)", causes["dead_ends"].lesson()):
        empty = set(range(instance.size)) - well_placed.keys()
        counts = {column + 1: len(safe_rows(instance, well_placed, column)) for column in empty}
        assert counts[fewest[0]] == fewest[1] == min(filter(None, counts.values()))
    picture = BOARDS["queens"].evidence(instance, plan, best.plan, list(causes.values()))
    assert picture.count('class="ring') == len(board) - len(well_placed)


@given(games())
def test_reasons_are_true(game):
    instance, plan = game
    for graded in review(instance, plan).costliest:
        text, column, row = graded.reason, graded.step["column"], graded.step["row"]
        kept = [*graded.before(plan), graded.step]
        board = queens(instance, kept)
        empty = [other for other in range(instance.size) if other not in board]
        assert text.startswith(f"Column {column + 1}, row {row + 1}: ")
        assert f"Better was column {column + 1}, row {graded.better['row'] + 1}." in text
        if found := read(r"its row with the one in column (\d+)", text):
            assert board[found[0] - 1] == row
        elif found := read(r"diagonal with the one in column (\d+)", text):
            assert abs(board[found[0] - 1] - row) == abs(found[0] - 1 - column)
        elif found := read(r"no safe cell in column (\d+)", text):
            assert found[0] - 1 in empty and not safe_rows(instance, board, found[0] - 1)
        elif found := read(r"no safe cell in row (\d+)", text):
            assert all(found[0] - 1 not in safe_rows(instance, board, other) for other in empty)
        elif found := read(r"forces others, until column (\d+)", text):
            while safe_rows(instance, board, found[0] - 1):
                choices = (
                    (other, safe_rows(instance, board, other)) for other in empty if other not in board
                )
                forced, rows = next((other, rows) for other, rows in choices if len(rows) == 1)
                assert forced != found[0] - 1
                board[forced] = rows[0]
        else:
            assert "every way to fill the other columns adds a conflict" in text
            assert -solve(instance, kept).score > GAME.referee(instance, kept).states[-1].conflicts


def test_one_queen_moved_into_an_attack_is_no_dead_end():
    instance = GAME.new("empty-8")
    plan = [{"column": column, "row": row} for column, row in enumerate([0, 4, 7, 5, 2, 6, 1, 1])]
    causes, _best = causes_of(instance, plan)
    assert causes["dead_ends"].amount == 0 and "The queen in column 8 " in causes["attacks"].lesson()
