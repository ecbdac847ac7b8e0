from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.contract.errors import IllegalStep, InvalidInput
from core.games import instance_from
from core.games.ramen.game import GAME
from core.games.ramen.instance import MAX_SHOPS, MAX_SIDE, MAX_VALUE
from core.games.ramen.rules import survey
from tests.ramen import checker
from tests.ramen.strategies import positions, steps
from tests.reference import cases

SHOYU = {"name": "Shoyu", "width": 2, "height": 2, "door": [1, 2]}
MISO = {"name": "Miso", "width": 3, "height": 1, "door": [0, 1]}
LOT = {"game": "ramen", "width": 5, "height": 5, "rotations": 2, "shops": [SHOYU, MISO]}


def step(shop, x, y, turn=0):
    return {"shop": shop, "x": x, "y": y, "turn": turn}


@st.composite
def drafts(draw):
    instance, plan = draw(positions(longest=4, side=6, most_shops=5))
    return instance, draw(st.permutations(plan + draw(st.lists(steps(instance), max_size=2))))


@pytest.mark.parametrize("case", cases("ramen"), ids=lambda case: case["name"])
def test_reference_plans_score_their_best(case):
    instance = instance_from(case["instance"])
    assert GAME.referee(instance, case["plan"]).score == case["best"] <= GAME.bound(instance)
    if "illegal_plan" in case:
        with pytest.raises(IllegalStep, match="walls in the door"):
            GAME.referee(instance, case["illegal_plan"])


@given(drafts())
def test_the_referee_blames_the_first_illegal_prefix(draft):
    instance, plan = draft
    illegal = [count for count in range(len(plan) + 1) if not checker.legal(instance, plan[:count])]
    if illegal:
        with pytest.raises(IllegalStep) as refusal:
            GAME.referee(instance, plan)
        assert refusal.value.number == illegal[0]
    else:
        assert GAME.referee(instance, plan).score == sum(instance.shops[at["shop"]].worth for at in plan)


@given(drafts())
def test_a_survey_gives_each_shop_a_fault_or_a_shortest_path(draft):
    instance, plan = draft
    free = checker.floor(instance).difference(*(checker.cells_and_door(instance, at)[0] for at in plan))
    distances = checker.distances(instance, free)
    surveyed = survey(instance, plan)
    assert any(placed.fault for placed in surveyed) != checker.legal(instance, plan)
    for placed, at in zip(surveyed, plan, strict=True):
        assert placed.door == checker.cells_and_door(instance, at)[1]
        if not placed.fault:
            assert placed.path[0] == placed.door
            assert [distances[cell] for cell in placed.path] == list(range(distances[placed.door], -1, -1))
            assert all(there in checker.neighbours(here) for here, there in pairwise(placed.path))


@pytest.mark.parametrize(
    ("blocked", "plan", "message"),
    [
        ([], [step(2, 0, 0)], "Step 1: There is no shop 2."),
        ([], [step(-1, 0, 0)], "Step 1: There is no shop -1."),
        ([], [step(0, 1, 1, 2)], "Step 1: The turn of Shoyu must be from 0 to 1, not 2."),
        ([], [step(0, 10**30, 0)], "Step 1: Shoyu is far outside the lot."),
        ([], [step(0, 4, 0)], "Step 1: Shoyu sticks out of the lot."),
        ([], [step(0, 0, 0), step(0, 3, 0)], "Step 2: Shoyu is already placed."),
        ([], [step(0, 0, 0), step(1, 1, 1)], "Step 2: Miso overlaps Shoyu."),
        ([], [step(0, 0, 3)], "Step 1: The door of Shoyu opens outside the lot."),
        ([], [step(0, 0, 0), step(1, 1, 2), step(9, 0, 0)], "Step 2: Miso covers the door of Shoyu."),
        ([[0, 0]], [step(0, 0, 0)], "Step 1: Shoyu stands on a blocked cell."),
        ([[1, 2]], [step(0, 0, 0)], "Step 1: The door of Shoyu opens onto a blocked cell."),
        ([[0, 2], [2, 2], [1, 3]], [step(0, 0, 0)], "Step 1: The door of Shoyu has no path to the street."),
        ([[0, 2], [2, 2]], [step(0, 0, 0), step(1, 0, 3)], "Step 2: Miso walls in the door of Shoyu."),
    ],
)
def test_reasons(blocked, plan, message):
    with pytest.raises(IllegalStep) as refusal:
        GAME.referee(instance_from({**LOT, "blocked": blocked}), plan)
    assert str(refusal.value) == message


def test_a_survey_marks_the_cells_concerned():
    shoyu, miso = survey(instance_from(LOT), [step(0, 0, 0), step(1, 1, 1)])
    assert shoyu.fault.cells == miso.fault.cells == [(1, 1)]
    (walled_in,) = survey(
        instance_from({**LOT, "blocked": [[0, 2], [3, 2], [1, 3], [2, 3], [2, 1]]}), [step(0, 0, 0)]
    )
    assert walled_in.fault.cells == [(1, 2), (2, 2)]


@pytest.mark.parametrize("turn", [{}, {"turn": None}])
def test_a_turn_left_out_is_none(turn):
    written = [{"shop": 0, "x": 1, "y": 1, **turn}]
    assert GAME.read_plan(written) == [step(0, 1, 1)]
    assert GAME.referee(instance_from(LOT), written).score == 4


def test_a_draft_may_break_rules_but_must_be_drawable():
    instance = instance_from(LOT)
    assert GAME.steps_for(instance, [step(0, 0, 0)], step(1, -1, 0)) == [step(1, -1, 0)]
    for wish in (step(2, 0, 0), step(0, 0, 0, 2), step(0, 0, -(10**9))):
        with pytest.raises(IllegalStep):
            GAME.steps_for(instance, [], wish)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"width": MAX_SIDE + 1}, "width: must be at most 64"),
        ({"rotations": 3}, "rotations: must be 1, 2 or 4"),
        ({"rotations": True}, "rotations: must be a whole number"),
        ({"blocked": [[0, 0], [5, 0]]}, r"blocked\[1\]: the cell \[5, 0\] is outside"),
        ({"shops": [SHOYU] * (MAX_SHOPS + 1)}, "shops: can have at most 200"),
        ({"shops": [{**SHOYU, "door": [1, 1]}]}, r"shops\[0\]: the door \[1, 1\] must be"),
        ({"shops": [{**SHOYU, "door": [2, 2]}]}, r"shops\[0\]: the door \[2, 2\] must be"),
        ({"shops": [{**SHOYU, "value": 0}]}, r"shops\[0\].value: must be at least 1"),
        ({"shops": [{**SHOYU, "value": MAX_VALUE + 1}]}, r"shops\[0\].value: must be at most"),
    ],
)
def test_invalid_instances_name_the_field(change, message):
    with pytest.raises(InvalidInput, match=message):
        instance_from(LOT | change)
