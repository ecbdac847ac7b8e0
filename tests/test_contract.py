"""What holds for every registered game."""

import json
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.games import NAMES, game_named
from core.puzzles import links
from core.puzzles.files import read_instance, read_plan, to_text
from core.solving.review import Grade, review
from core.solving.solve import Budget, solve, starts_with
from pages.boards import BOARDS
from pages.boards.contract import Scene
from tests.players import random_plan, small_deal

pytestmark = pytest.mark.parametrize("name", NAMES)
few = settings(max_examples=12)
seeds = st.integers(0, 10**6)


def played(name, seed):
    instance = small_deal(name, seed)
    return game_named(name), instance, random_plan(instance, Random(seed))


def test_presets_are_drawable_and_deal_the_same_from_a_seed(name):
    game = game_named(name)
    assert game.presets[game.default_preset].deal
    for preset_name, preset in game.presets.items():
        instance = game.new(preset_name)
        game.check_playable(instance)
        assert BOARDS[name].play(Scene(instance, []))
        if preset.deal:
            assert game.new(preset_name, 5) == game.new(preset_name, 5)
            assert len({game.new(preset_name, seed) for seed in range(4)}) > 1


@few
@given(seeds)
def test_the_best_plan_keeps_its_steps_and_beats_the_player(name, seed):
    game, instance, plan = played(name, seed)
    keep = plan[: seed % (len(plan) + 1)]
    best = solve(instance, keep)
    outcome = game.referee(instance, best.plan)
    assert best.proven and starts_with(best.plan, keep)
    assert outcome.score == best.score <= game.bound(instance)
    assert len(outcome.states) == len(best.plan) + 1
    assert (score := game.referee(instance, plan).score) is None or score <= best.score


@few
@given(seeds)
def test_losses_and_the_stopping_loss_add_up_to_the_gap(name, seed):
    _game, instance, plan = played(name, seed)
    graded = review(instance, plan)
    losses = [step.loss.exact for step in graded.steps]
    assert graded.proven and all(loss >= 0 for loss in losses)
    assert graded.best.score - sum(losses) == solve(instance, plan).score
    if graded.score is None:
        assert graded.stopping_loss is None
    else:
        assert graded.stopping_loss.exact >= 0
        assert sum(losses) + graded.stopping_loss.exact == graded.best.score - graded.score
    for step in graded.steps:
        assert (step.grade == Grade.BEST) == (step.loss.exact == 0) == (step.better is None)
    for step in graded.costliest[:3]:
        assert solve(instance, [*step.before(plan), step.better]).score == step.reachable.exact
        assert str(step.loss) in step.reason


@few
@given(seeds)
def test_following_the_hints_reaches_the_best_score_of_any_position(name, seed):
    game, instance, plan = played(name, seed)
    plan = plan[: len(plan) // 2]
    target = solve(instance, plan).score
    while not game.finished(instance, plan):
        hint = game.step_at(solve(instance, plan).plan, len(plan))
        if hint is None:
            break
        plan = [*plan, hint]
    assert game.referee(instance, plan).score == target


@few
@given(seeds)
def test_what_is_exported_reads_back_the_same(name, seed):
    _game, instance, plan = played(name, seed)
    assert read_instance(to_text(instance.to_json()).encode(), name) == instance
    assert list(read_plan(instance, to_text(plan).encode())) == plan
    assert links.unpack(links.pack(instance, plan)) == (instance, plan or None)


@few
@given(seeds)
def test_the_board_draws_any_position(name, seed):
    game, instance, plan = played(name, seed)
    board, best = BOARDS[name], solve(instance, plan)
    assert board.play(Scene(instance, plan, hint=game.step_at(best.plan, len(plan))))
    assert board.picture(instance, plan) and board.guide(instance, plan)
    assert board.overlay(instance, {"you": plan, "best": best.plan})
    assert len(board.curve(instance, plan)) == len(plan) + 1


def test_every_solver_is_repeatable_and_its_bound_is_true(name):
    game, instance, _plan = played(name, 3)
    optimum = solve(instance).score
    for solver in game.solvers:
        first, second = (solve(instance, solver=solver, budget=Budget(60, 200), seed=7) for _run in range(2))
        assert json.dumps(list(first.plan)) == json.dumps(list(second.plan))
        assert first.score <= optimum <= first.bound


def test_a_solve_stopped_at_once_is_legal_and_truly_bounded(name):
    game, instance, _plan = played(name, 4)
    slices = []
    stopped = solve(instance, watch=lambda so_far: slices.append(so_far) and False)
    assert len(slices) == 1
    assert (
        game.referee(instance, stopped.plan).score == stopped.score <= solve(instance).score <= stopped.bound
    )
