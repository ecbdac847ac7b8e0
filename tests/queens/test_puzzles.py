import pytest

from core.games.queens.game import GAME
from core.games.queens.instance import Queens
from core.games.queens.logic import Reasoning, grade
from core.solving.solve import solve
from tests.queens.oracle import best_boards, cells

GRADES = {
    "gentle": Reasoning.COLUMNS,
    "easy": Reasoning.ROWS,
    "medium": Reasoning.FORWARD_CHECKS,
    "hard": Reasoning.TRIALS,
    "large": Reasoning.FORWARD_CHECKS,
    "giant": Reasoning.TRIALS,
}


@pytest.mark.parametrize("preset", ["lesson", "gentle", "easy", "medium", "hard"])
def test_brute_force_finds_one_solution(preset):
    for seed in [None] if preset == "lesson" else range(5):
        fewest, boards = best_boards(GAME.new(preset, seed))
        assert (fewest, len(boards)) == (0, 1)


@pytest.mark.parametrize("preset", ["large", "giant"])
def test_every_cell_of_the_solution_is_needed(preset):
    puzzle = GAME.new(preset, 1)
    best = solve(puzzle)
    assert best.score == 0
    for cell in cells(best.plan):
        assert solve(Queens(size=puzzle.size, fixed=puzzle.fixed, blocked=(*puzzle.blocked, cell))).bound < 0


@pytest.mark.parametrize("preset", GRADES)
def test_deals_repeat_and_keep_their_grade(preset):
    assert GAME.new(preset, 3) == GAME.new(preset, 3) != GAME.new(preset, 4)
    assert grade(GAME.new(preset, 3)) == GRADES[preset]


def test_a_board_with_many_solutions_takes_guesses():
    assert grade(Queens(size=8)) == Reasoning.GUESSES


def test_the_puzzle_with_a_conflict_has_no_perfect_answer():
    assert all(best_boards(GAME.new("no-peace", seed))[0] > 0 for seed in range(30))
