from random import Random

import pytest

from core.contract.errors import InvalidInput
from core.contract.search import Frame
from core.games import game_named
from core.solving.review import Grade, review
from core.solving.solve import MAX_FRAMES, _FrameSampler, solve
from tests.players import random_plan

CLASSIC = game_named("management").new("classic")


def test_grades_follow_the_share_of_the_distance_to_par():
    graded = review(CLASSIC, random_plan(CLASSIC, Random(5), taps=200))
    distance = 2256 - 300
    for step in graded.steps:
        share = step.loss.exact / distance
        grade = (
            "blunder" if share >= 0.05 else "mistake" if share >= 0.02 else "inaccuracy" if share else "best"
        )
        assert step.grade == grade
    assert len({step.grade for step in graded.steps}) >= 3
    assert graded.mistakes == [step for step in graded.steps if step.loss.exact >= 0.02 * distance]


def test_in_queens_any_loss_is_a_mistake():
    graded = review(game_named("queens").new("empty-8"), [{"column": 0, "row": 0}, {"column": 1, "row": 0}])
    assert {step.grade for step in graded.steps if step.loss.low} == {Grade.MISTAKE}


def test_what_is_not_proven_is_a_range():
    stadium = game_named("ramen").new("stadium")
    graded = review(stadium, solve(stadium, watch=lambda so_far: False).plan[:3], seconds=0.05)
    assert not graded.proven
    assert all(step.loss.exact is None and step.loss.low < step.loss.high for step in graded.steps)


def test_a_plan_too_long_to_review_is_refused():
    with pytest.raises(InvalidInput, match="500"):
        review(CLASSIC, [{"do": "wait"}] * 501)


@pytest.mark.parametrize("count", [1, MAX_FRAMES, MAX_FRAMES + 1, 12_345])
def test_a_trace_is_thinned_evenly_and_ends_with_the_last_frame(count):
    sampler = _FrameSampler([])
    for iteration in range(count):
        sampler.add(Frame(iteration, []))
    kept = [frame.iteration for frame in sampler.frames]
    assert min(count, MAX_FRAMES // 2) <= len(kept) <= MAX_FRAMES
    assert kept[-1] == count - 1
    assert kept[:-1] == list(range(0, count - 1, sampler.stride))
