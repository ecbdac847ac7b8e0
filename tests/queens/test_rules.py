import json

import numpy as np
import pytest
from hypothesis import given

from core.contract.errors import IllegalStep, InvalidInput
from core.games import instance_from
from core.games.queens.game import GAME
from core.games.queens.instance import Queens
from core.games.queens.plans import LongPlan, plan_of
from core.games.queens.rules import Move, attacking_pairs, moves_between
from tests.queens.oracle import cells, pairs, positions, steps
from tests.reference import cases

PUZZLE = Queens(size=4, fixed=((0, 1),), blocked=((2, 2),))


@pytest.mark.parametrize("case", cases("queens"), ids=lambda case: case["name"])
def test_reference_plans_score_their_best(case):
    assert GAME.referee(instance_from(case["instance"]), GAME.read_plan(case["plan"])).score == case["best"]


@given(positions())
def test_conflicts_are_the_attacking_pairs(drawn):
    instance, plan, _ = drawn
    queens = [*instance.fixed, *cells(plan)]
    outcome = GAME.referee(instance, plan)
    assert attacking_pairs(instance, plan) == pairs(queens)
    assert outcome.score == (-len(pairs(queens)) if len(queens) == instance.size else None)
    assert [state.conflicts for state in outcome.states] == [
        len(pairs(queens[:count])) for count in range(len(instance.fixed), len(queens) + 1)
    ]


@pytest.mark.parametrize("slope", [0, 1, -1, 2])
def test_a_long_plan_is_counted_on_every_kind_of_line(slope):
    # On a board of prime size, a slope of 2 is a solution, and the others each crowd one kind of line.
    queens = [(column, slope * column % 503) for column in range(503)]
    assert GAME.referee(Queens(size=503), steps(queens)).score == -len(pairs(queens))


def test_states_show_the_board():
    states = GAME.referee(PUZZLE, steps([(3, 1)])).states
    assert states[:] == [((1, -1, -1, -1), 0), ((1, -1, -1, 1), 1)]
    assert states[-1] == states[1]


def test_doing_nothing_scores_only_on_a_full_board():
    assert GAME.idle_score(PUZZLE) is None
    assert GAME.idle_score(Queens(size=2, fixed=((0, 0), (1, 1)))) == -1


@pytest.mark.parametrize(
    ("plan", "number", "words"),
    [
        ([(1, 3), (4, 0)], 2, "off the board"),
        ([(1, -1)], 1, "off the board"),
        ([(0, 1)], 1, "fixed queen"),
        ([(1, 3), (1, 3), (9, 9)], 2, "already has"),
        ([(1, 3), (2, 2), (1, 0)], 2, "blocked"),
        ([(1, 3), (2, 0), (3, 2), (3, 1)], 4, "already has"),
    ],
)
def test_the_first_illegal_step_is_named(plan, number, words):
    with pytest.raises(IllegalStep, match=f"Step {number}: .*{words}"):
        GAME.referee(PUZZLE, steps(plan))


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"size": 0}, "size: must be at least 1"),
        ({"size": 10**6 + 1}, "size: must be at most"),
        ({"fixed": [[0, 0], [1, 2]]}, r"fixed\[1\]: is off the board"),
        ({"blocked": [[2, 0]]}, r"blocked\[0\]: is off the board"),
        ({"blocked": [[0, 10**30]]}, r"blocked\[0\]\[1\]"),
        ({"fixed": [[1, 0], [1, 1]]}, r"fixed\[1\]: is in the same column as fixed\[0\]"),
        ({"fixed": [[1, 0]], "blocked": [[1, 0]]}, r"fixed\[0\]: stands on a blocked cell"),
        ({"blocked": [[1, 0], [1, 1]]}, "column 1 .*wholly blocked"),
    ],
)
def test_invalid_instances_name_their_fault(fields, words):
    with pytest.raises(InvalidInput, match=words):
        instance_from({"game": "queens", "size": 2, **fields})


def test_a_cell_blocked_twice_counts_once():
    instance = instance_from({"game": "queens", "size": 2, "blocked": [[1, 0], [1, 0]], "fixed": None})
    again = instance_from(instance.to_json())
    assert again == instance
    assert hash(again) == hash(instance)


@pytest.mark.parametrize(
    "step",
    [
        {"column": 1},
        {"column": 1, "row": True},
        {"column": 1, "row": 10**30},
        {"column": 1, "row": 1, "x": 1},
        3,
    ],
)
def test_an_unreadable_step_is_named(step):
    with pytest.raises(InvalidInput, match="Step 2"):
        GAME.read_plan([{"column": 0, "row": 0}, step])


def test_a_long_plan_acts_like_a_list():
    plan = plan_of(np.arange(2000), np.arange(2000) // 2)
    listed = steps((column, column // 2) for column in range(2000))
    assert isinstance(plan, LongPlan)
    assert plan == listed == GAME.read_plan(json.loads(json.dumps(list(plan))))
    assert plan != listed[:-1]
    assert plan != listed[::-1]
    assert (plan[-1], plan[5:9], plan[::2]) == (listed[-1], listed[5:9], listed[::2])


def test_moves_between_two_boards():
    yours, best = steps([(2, 1), (1, 3)]), steps([(3, 2), (1, 3), (2, 0)])
    assert moves_between(yours, best) == [Move(2, 1, 0), Move(3, None, 2)]


@pytest.mark.parametrize(
    ("instance", "step", "words"),
    [
        (PUZZLE, (3, 1), "Column 4, row 2: this queen shares its row with the one in column 1."),
        (PUZZLE, (1, 2), "shares a diagonal with the one in column 1"),
        (Queens(size=4, fixed=((0, 0), (3, 1))), (1, 1), "a diagonal with the one in column 1"),
        (Queens(size=4, fixed=((0, 0),)), (1, 2), "no safe cell in column 3"),
        (
            Queens(size=6, blocked=tuple((column, 0) for column in range(1, 6))),
            (0, 2),
            "no safe cell in row 1",
        ),
        (Queens(size=6), (0, 0), "every way to fill the other columns"),
    ],
)
def test_reasons_count_from_one(instance, step, words):
    reason = GAME.explain(instance, [], *steps([step, (1, 3)]))
    assert words in reason
    assert reason.endswith("Better was column 2, row 4.")
