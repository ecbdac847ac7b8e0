"""A layout is reviewed as it stands, and hints lead back to par."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.games import game_named, game_of
from core.play import advice
from core.play.advice import Prospects
from core.solving.review import review
from core.solving.solve import Result, solve
from tests.players import random_plan, small_deal
from tests.reviewing import causes_of, hint_for, is_legal

layouts = pytest.mark.parametrize("name", ["ramen", "queens"])
few = settings(max_examples=25)
seeds = st.integers(0, 10**6)
PAR_HAS_GONE = "Par is out of reach"


def played(name, seed):
    instance = small_deal(name, seed)
    return instance, random_plan(instance, Random(seed), taps=150)


@layouts
@few
@given(seeds)
def test_the_order_of_the_steps_makes_no_difference(name, seed):
    instance, plan = played(name, seed)

    def told(plan):
        graded = review(instance, plan)
        assert [step.step for step in graded.steps] == plan
        return (
            [(step.step, step.better, step.reason) for step in graded.costliest],
            [(name, cause.amount, cause.lesson()) for name, cause in causes_of(instance, plan)[0].items()],
        )

    assert told(plan) == told(Random(seed).sample(plan, len(plan)))


@layouts
@few
@given(seeds)
def test_only_a_piece_that_rules_out_par_is_blamed(name, seed):
    instance, plan = played(name, seed)
    game, graded = game_of(instance), review(instance, plan)
    well_placed = [step for step in plan if step in graded.best.plan]
    for step in graded.costliest:
        assert step.step not in well_placed
        assert solve(instance, [*well_placed, step.step]).score < graded.best.score
        assert solve(instance, [*step.before(plan), step.better]).score == step.reachable.exact
        assert name != "queens" or game.piece(step.better) == game.piece(step.step)


@layouts
@few
@given(seeds)
def test_hinted_pieces_are_not_blamed_for_a_wrong_one(name, seed):
    instance, others = played(name, seed)
    hinted = []
    while len(hinted) < 2 and (step := hint_for(instance, hinted).step):
        hinted.append(step)
    for wrong in others:
        if is_legal(instance, plan := [wrong, *hinted]):
            assert all(step.step == wrong for step in review(instance, plan).costliest)


@layouts
@few
@given(seeds)
def test_hints_lead_from_any_layout_to_par(name, seed):
    instance, plan = played(name, seed)
    game, par = game_of(instance), solve(instance).score
    for _hint in range(30):
        text, step = hint_for(instance, plan)
        assert (PAR_HAS_GONE in text) == (solve(instance, plan).score < par)
        if step:
            assert game.describe(instance, step) in text
            assert ("move a piece" in text) == (len(game.extended(plan, [step])) == len(plan))
            plan = game.extended(plan, [step])
        elif "take a piece back" in text:
            plan.remove(next(old for old in plan if text.endswith(f": {game.describe(instance, old)}.")))
        else:
            break
    assert game.referee(instance, plan).score == par and "Nothing more can be gained" in text


def test_a_hint_offers_to_move_the_one_wrong_queen():
    easy = game_named("queens").new("easy")
    plan = [{"column": column, "row": row} for column, row in ((0, 4), (1, 6), (4, 4))]
    text, step = hint_for(easy, plan)
    assert text.startswith(PAR_HAS_GONE) and step["column"] == 4 and step in solve(easy).plan
    (mistake,) = review(easy, plan).mistakes
    assert (mistake.step, mistake.better) == (plan[2], step)


def test_a_hint_does_not_say_that_par_has_gone_without_a_proof():
    alley = game_named("ramen").new("alley")
    best = solve(alley)
    onward = Result("exact", best.plan[:2], best.score - 2, bound=best.score)
    better = Result("exact", best.plan[1:], best.score - 1, bound=best.score)
    text, step = advice.hint(alley, best.plan[:1], Prospects(onward, better))
    assert PAR_HAS_GONE not in text and "found in time" in text and step == best.plan[1]
