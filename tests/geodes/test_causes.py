"""Each claim in a lesson, a reason or a hint, checked by the referee."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.games.geodes.game import GAME
from core.games.geodes.instance import KINDS
from core.solving.review import review
from core.solving.solve import solve
from pages.boards import BOARDS
from tests.reviewing import causes_of, hint_for, is_legal, read


@st.composite
def games(draw):
    """A player who follows the best plan, but for a few slips."""
    random = Random(draw(st.integers(0, 10**6)))
    instance, plan = GAME.new(random.choice(["short", "classic"]), random.randrange(1000)), []
    for _minute in range(random.choice([instance.minutes, random.randint(1, instance.minutes)])):
        legal = [step for step in (*KINDS, "wait") if is_legal(instance, [*plan, step])]
        plan.append(random.choice(legal) if random.random() < 0.3 else solve(instance, plan).plan[len(plan)])
    return instance, plan


def minutes_of(plan, kind):
    return [minute for minute, step in enumerate(plan, 1) if step == kind]


def stock_at_the_end(instance, plan):
    return GAME.referee(instance, [*plan, *["wait"] * (instance.minutes - len(plan))]).states[-1].stock


@given(games())
def test_lessons_are_true(game):
    instance, plan = game
    causes, best = causes_of(instance, plan)
    assert causes.keys() == {*(f"late_{kind}" for kind in KINDS), "surplus", "unplayed"}
    graded = review(instance, plan)
    # The best plans from just before each step that lost something.
    betters = [solve(instance, plan[: step.index], near=plan).plan for step in graded.costliest]
    for kind in KINDS:
        cause = causes[f"late_{kind}"]
        late = read(rf"{kind} robot no. (\d+)(?: in minute (\d+))?, .* come in minute (\d+)", cause.lesson())
        assert bool(late) == bool(cause.amount)
        if late:
            number, built, due = late
            assert minutes_of(plan, kind)[number - 1 : number] == ([built] if built else [])
            assert due < (built or instance.minutes)
            assert any(minutes_of(better, kind)[number - 1 : number] == [due] for better in betters)
    assert f"costs {instance.costs.obsidian.clay} clay" in causes["late_clay"].lesson()
    assert f"costs {instance.costs.geode.obsidian} obsidian" in causes["late_obsidian"].lesson()
    surplus = read(r"The (\w+) robot in minute (\d+) .* with (\d+) (\w+) unspent", causes["surplus"].lesson())
    assert bool(surplus) == bool(causes["surplus"].amount)
    if surplus:
        kind, minute, unspent, mineral = surplus
        assert plan[minute - 1] == kind == mineral and graded.steps[minute - 1].loss.low
        assert unspent == getattr(stock_at_the_end(instance, plan), kind)
        assert any(better.count(kind) == plan[:minute].count(kind) - 1 for better in betters)
    assert causes["unplayed"].amount == graded.stopping_loss.exact
    left = read(r"left (\d+) of the (\d+) minutes", causes["unplayed"].lesson())
    assert (left or [0, instance.minutes]) == [instance.minutes - len(plan), instance.minutes]
    picture = BOARDS["geodes"].evidence(instance, plan, best.plan, list(causes.values()))
    assert picture.count("<i class") == sum(step != "wait" for step in [*plan, *best.plan])


@given(games())
def test_reasons_are_true(game):
    instance, plan = game
    for graded in review(instance, plan).costliest:
        text, before, step = graded.reason, plan[: graded.index], graded.step
        assert text.startswith(f"Minute {graded.index + 1}: ") and is_legal(
            instance, [*before, graded.better]
        )
        assert all(f"the {kind} robot" in text for kind in {step, graded.better} - {"wait"})
        if found := read(r"would have gathered (?:one geode a minute, )?(\d+)", text):
            with_it, without = (stock_at_the_end(instance, [*before, it]) for it in (graded.better, "wait"))
            paid = getattr(instance.prices[graded.better], graded.better)
            assert getattr(with_it, graded.better) - getattr(without, graded.better) + paid == found[0]
        elif found := read(r"then have built the (\w+) robot in minute (\d+)", text):
            rest = [*["wait"] * (found[1] - graded.index - 2), found[0]]
            assert is_legal(instance, [*before, "wait", *rest]) and not is_legal(
                instance, [*before, step, *rest]
            )
        elif "too late" in text:
            assert solve(instance, [*before, step]).score <= solve(instance, [*before, "wait"]).score
            assert instance.minutes - graded.index <= {"ore": 3, "clay": 5, "obsidian": 3, "geode": 1}[step]
        elif "as you could spend" in text:
            robots = getattr(GAME.referee(instance, before).states[-1].robots, step)
            assert all(getattr(price, step) <= robots for price in instance.prices.values())
        else:
            assert "Later robots needed what it cost" in text
            rest = solve(instance, [*before, "wait"]).plan[graded.index + 1 :]
            assert not is_legal(instance, [*before, step, *rest])


@given(games())
def test_a_hint_says_when_par_has_gone(game):
    instance, plan = game
    text, step = hint_for(instance, plan)
    reachable = solve(instance, plan).score
    assert ("Par is out of reach" in text) == (reachable < solve(instance).score)
    assert (
        len(plan) == instance.minutes if step is None else solve(instance, [*plan, step]).score == reachable
    )


@pytest.mark.parametrize("kind", ["clay", "obsidian", "geode"])
def test_a_robot_that_is_put_off_is_the_bottleneck(kind):
    instance = GAME.new("classic")
    best = solve(instance).plan
    plan = solve(instance, [*best[: best.index(kind)], "wait", "wait"]).plan
    causes, _best = causes_of(instance, plan)
    assert next(iter(causes)) == f"late_{kind}" and causes[f"late_{kind}"].amount
