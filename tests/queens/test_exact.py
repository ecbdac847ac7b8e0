from random import Random

import numpy as np
import pytest
from hypothesis import given

from core.games import instance_from
from core.games.queens import rules
from core.games.queens.board import NO_BOARD, board_for
from core.games.queens.exact import closed_form
from core.games.queens.exact.bitmask import LEVELS, bitmask_search
from core.games.queens.exact.candidates import ROW, list_cells, new_tree
from core.games.queens.exact.local_search import continue_local_search, start_local_search
from core.games.queens.exact.tree import EXHAUSTED, FOUND, PAUSED, explore, restart
from core.games.queens.instance import MAX_SIZE, Queens
from core.solving.review import review
from core.solving.solve import Budget, solve
from tests.queens.oracle import best_boards, cells, pairs, position, positions, steps
from tests.reference import cases


@pytest.mark.parametrize("case", cases("queens"), ids=lambda case: case["name"])
def test_reference_cases_are_proven(case):
    result = solve(instance_from(case["instance"]))
    assert result.score == result.bound == case["best"]


@given(positions())
def test_agrees_with_brute_force(drawn):
    instance, keep, _ = drawn
    result = solve(instance, keep)
    assert result.score == result.bound == -best_boards(instance, keep)[0]
    assert result.plan[: len(keep)] == keep


@given(positions())
def test_the_best_board_is_the_nearest(drawn):
    instance, keep, near = drawn
    fewest, boards = best_boards(instance, keep)
    result = solve(instance, keep, near)
    assert result.score == result.bound == -fewest
    moved = len(set(cells(result.plan[len(keep) :])) - set(cells(near)))
    assert moved == min(len(set(board) - set(cells(near))) for board in boards)


@given(positions())
def test_the_tree_alone_agrees_with_brute_force(drawn):
    instance, keep, _ = drawn
    fewest, boards = best_boards(instance, keep)
    board = board_for(instance, keep)
    if len(board.columns) == 0:
        return
    tree = new_tree(board)
    assert list_cells(board, tree, 10**9)
    for limit, expected in ((fewest - 1, EXHAUSTED), (fewest, FOUND)):
        restart(tree, limit, len(board.columns))
        while (status := explore(tree, 50)) == PAUSED:
            pass
        assert status == expected
    assert list(zip(board.columns, tree.cells[:, 0, ROW], strict=True)) in boards


@given(positions())
def test_the_bitmask_search_alone_agrees_with_brute_force(drawn):
    instance, keep, _ = drawn
    fewest, boards = best_boards(instance, keep)
    board, rows = board_for(instance, keep), np.empty(instance.size, np.int32)
    assert bitmask_search(board, NO_BOARD, 40, rows)[0] <= fewest
    bound, found = bitmask_search(board, NO_BOARD, 10**9, rows)
    assert (bound, found) == (min(fewest, board.conflicts + LEVELS), fewest < board.conflicts + LEVELS)
    assert not found or [(column, rows[column]) for column in board.columns] in boards


@given(positions())
def test_local_search_counts_its_conflicts_truly(drawn):
    instance, keep, near = drawn
    board = board_for(instance, keep, near)
    state = start_local_search(board, 1)
    found = continue_local_search(board, state, 20_000, board.conflicts)
    plan = keep + steps(zip(board.columns.tolist(), state.best.tolist(), strict=True))
    assert rules.referee(instance, plan).score == -found


@pytest.mark.parametrize("size", [63, 64, 65, 100])
def test_the_last_queens_of_a_wide_board(size):
    for seed in range(5):
        instance, keep, near = position(Random(seed), size, 2)
        fewest = best_boards(instance, keep)[0]
        for result in (solve(instance, keep), solve(instance, keep, near)):
            assert result.score == result.bound == -fewest


def test_the_closed_form_holds_for_every_remainder():
    assert not any(rules.conflicts(closed_form(size)) for size in range(4, 200))


@pytest.mark.parametrize(("size", "rows"), [(24, 1), (50, 3), (200, 1)])
def test_each_blocked_row_forces_a_conflict(size, rows):
    blocked = tuple((column, row) for column in range(size) for row in range(rows))
    result = solve(Queens(size=size, blocked=blocked))
    assert result.score == result.bound == -rows


def test_a_random_attempt_is_reviewed_exactly():
    random = Random(1)
    graded = review(Queens(size=24), steps((column, random.randrange(24)) for column in range(24)))
    assert graded.proven
    assert sum(step.loss.exact for step in graded.steps) == -graded.score > 0


def test_a_best_attempt_is_left_as_it_is():
    attempt = solve(Queens(size=30, fixed=((3, 3),))).plan
    assert rules.moves_between(attempt, solve(Queens(size=30, fixed=((3, 3),)), near=attempt).plan) == []


def test_a_large_attempt_is_mended_and_not_replaced():
    attempt = steps(enumerate(closed_form(3000).tolist()))
    attempt[1500]["row"] = attempt[7]["row"]
    result = solve(Queens(size=3000), near=attempt)
    assert result.score == 0
    assert len(rules.moves_between(attempt, result.plan)) <= 10


def test_an_illegal_attempt_is_no_harm():
    near = steps([(-1, 0), (8, 1), (2, 10**9), (0, 0), (3, 3), (3, 4)])
    assert solve(Queens(size=8, blocked=((0, 0),)), near=near).score == 0


def test_a_million_queens():
    assert solve(Queens(size=MAX_SIZE)).score == 0


def test_a_million_queens_around_fixed_and_blocked_cells():
    fixed = ((0, 0), (MAX_SIZE - 1, MAX_SIZE - 1))
    instance = Queens(size=MAX_SIZE, fixed=fixed, blocked=tuple((7, row) for row in range(20_000)))
    assert solve(instance, budget=Budget(0)).score is not None
    result = solve(instance, budget=Budget(60))
    assert result.score == result.bound == -1


def test_huge_numbers_of_conflicts_do_not_overflow():
    size = 100_000
    result = solve(Queens(size=size), keep=steps((column, 0) for column in range(size - 3)))
    assert result.proven
    # The last three columns have two safe cells each, and no choice of them is free of conflicts.
    assert result.score == -(size - 3) * (size - 4) // 2 - 1


def test_the_same_seed_gives_the_same_board():
    instance = Queens(size=300, fixed=((5, 5),))
    first, again, other = (solve(instance, seed=seed).plan for seed in (1, 1, 2))
    assert first == again != other
    assert pairs([(5, 5), *cells(first)]) == []
