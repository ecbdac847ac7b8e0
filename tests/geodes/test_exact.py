from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.games import instance_from
from core.games.geodes.exact import batch, best_first
from core.games.geodes.exact.batch import Batch
from core.games.geodes.game import GAME
from core.games.geodes.instance import MAX_COST, MAX_MINUTES, Blueprint, Geodes
from core.solving.review import review
from core.solving.solve import Budget, solve, solve_all
from tests.geodes.known_scores import best_scores
from tests.geodes.oracle import EXAMPLE, best_score, positions, small_puzzles
from tests.reference import cases

LONG_BUDGET = Budget(seconds=600)
HARD = Geodes.of(Blueprint(3, 18, 29, 17, 18, 29), 64)  # its best is 123


def solved(blueprints, minutes, widths=batch.WIDTHS):
    answers = Batch(blueprints, minutes)
    list(answers.run(widths))
    for blueprint, plan, score in zip(blueprints, answers.plans(), answers.scores, strict=True):
        assert GAME.referee(Geodes.of(blueprint, minutes), plan).score == score
    return answers


@pytest.mark.parametrize("case", cases("geodes"), ids=lambda case: case["name"])
def test_reference_cases_are_proven(case):
    result = solve(instance_from(case["instance"]), budget=LONG_BUDGET)
    assert (result.score, result.bound) == (case["best"], case["best"])
    assert len(result.plan) == case["instance"]["minutes"]


@pytest.mark.parametrize("widths", [batch.WIDTHS, (2 * best_first.QUICK_BOUND_WIDTH,)])
@pytest.mark.parametrize("minutes", [24, 32])
def test_a_sample_of_the_known_scores(minutes, widths):
    sample = dict(list(best_scores(minutes).items())[::11])
    answers = solved(list(sample), minutes, widths)
    assert answers.scores.tolist() == answers.bounds.tolist() == list(sample.values())


@settings(max_examples=settings().max_examples // 3)
@given(small_puzzles())
def test_agrees_with_brute_force(instance):
    result = solve(instance, budget=LONG_BUDGET)
    assert result.score == result.bound == best_score(instance)


@given(positions())
def test_agrees_with_brute_force_after_kept_steps(position):
    instance, keep = position
    result = solve(instance, keep, budget=LONG_BUDGET)
    assert result.score == result.bound == best_score(instance, keep)
    assert result.plan[: len(keep)] == keep


@given(positions(minutes_left=14))
def test_agrees_with_the_textbook_method_further_from_the_end(position):
    textbook = solve(*position, solver="levels", budget=LONG_BUDGET)
    assert textbook.score <= solve(*position, budget=LONG_BUDGET).score <= textbook.bound


@pytest.mark.parametrize("minutes", [1, 2, 3, 8, MAX_MINUTES])
def test_the_extremes_of_every_cost(minutes):
    blueprints = [Blueprint(*costs) for costs in product([1, MAX_COST], repeat=6)]
    answers = solved(blueprints, minutes)
    assert answers.proven == len(blueprints)
    hopeless = [max(blueprint[1:]) == MAX_COST or minutes < 7 for blueprint in blueprints]
    assert [score == 0 for score in answers.scores] == hopeless


def test_an_empty_batch():
    assert solved([], 24).proven == 0


def test_a_narrow_pass_keeps_a_true_bound():
    sample = dict(list(best_scores(32).items())[::101])
    answers = solved(list(sample), 32, widths=(1,))
    assert 0 < answers.proven < len(sample)
    assert all(answers.scores <= list(sample.values())) and all(answers.bounds >= list(sample.values()))


def test_many_at_once_are_all_proven_whatever_their_lengths(monkeypatch):
    monkeypatch.setattr("core.solving.solve.BATCH_SIZE", 7)
    known = [
        (Geodes.of(blueprint, minutes), score)
        for minutes in (24, 32)
        for blueprint, score in list(best_scores(minutes).items())[::2001]
    ]
    instances, scores = zip(*known, (HARD, 123), strict=True)
    results = list(solve_all(instances, budget=LONG_BUDGET))
    assert [(result.score, result.bound) for result in results] == list(zip(scores, scores, strict=True))
    assert [len(result.plan) for result in results] == [instance.minutes for instance in instances]
    assert [result.score for result in solve_all(instances[:1], "levels", LONG_BUDGET)] == [scores[0]]


def test_a_long_search_is_sliced_and_its_bound_is_always_true():
    seen = []
    result = solve(HARD, budget=LONG_BUDGET, watch=lambda so_far: seen.append(so_far.bound) or True)
    assert result.score == result.bound == 123
    assert len(set(seen)) > 5


def test_it_stops_with_a_note_when_memory_runs_out(monkeypatch):
    monkeypatch.setattr(best_first, "MAX_NODES", 20_000)
    result = solve(HARD, budget=LONG_BUDGET)
    assert result.score <= 123 < result.bound
    assert "memory" in result.note


@given(positions(minutes_left=8), st.sampled_from([[], ["geode"] * 9]))
def test_it_follows_the_attempt_for_as_long_as_that_loses_nothing(position, illegal_end):
    instance, attempt = position
    result = solve(instance, near=attempt + illegal_end, budget=LONG_BUDGET)
    assert result.proven
    followed = next((length for length, step in enumerate(attempt) if result.plan[length] != step), None)
    assert (
        followed is None or solve(instance, attempt[: followed + 1], budget=LONG_BUDGET).bound < result.score
    )


def test_a_review_finds_the_loss_of_a_wasted_minute():
    instance = Geodes.of(EXAMPLE, 24)
    late = ["wait", *solve(instance).plan[:-1]]
    graded = review(instance, late, seconds=600)
    assert graded.proven
    assert sum(step.loss.exact for step in graded.steps) + graded.stopping_loss.exact == 9 - graded.score > 0
