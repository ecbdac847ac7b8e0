from hypothesis import given
from hypothesis import strategies as st

from core.games import instance_from
from core.games.geodes import levels
from core.games.geodes.game import GAME
from core.games.geodes.instance import MAX_COST, Blueprint, Geodes
from core.solving.solve import Budget, solve
from tests.geodes.oracle import EXAMPLE, best_score, positions, small_puzzles
from tests.reference import cases

SOUND_RULES = ("no_delay", "no_hoarding", "enough_robots", "bound")


def run(instance, keep=(), iterations=None, **settings):
    budget = Budget(600, iterations)
    return solve(instance, keep, solver="levels", budget=budget, settings=settings, tracing=True)


def counts(result):
    """Last minute first, as they were published."""
    return [frame.figures[levels.SURVIVING_PLANS] for frame in reversed(result.frames)]


def test_the_published_tables_for_rules_1_to_3():
    result = run(Geodes.of(EXAMPLE, 26), bound=False)
    assert counts(result)[:10] == [8881990, 2940004, 991089, 343090, 123991, 46817, 19058, 8382, 3883, 1823]
    assert result.frames[-1].detail == [
        *(1518051, 677504, 699417, 944477, 940016, 1108704, 954078, 745418),
        *(508224, 400113, 220047, 108580, 45170, 10421, 1472, 298),
    ]
    assert result.score == result.bound == 15


def test_the_published_table_for_all_five_rules():
    result = run(Geodes.of(EXAMPLE, 30), deadlines=True)
    assert counts(result)[:12] == [69, 18, 42, 34, 4611, 101794, 129627, 221994, 123987, 46813, 19054, 8378]
    assert result.score == solve(Geodes.of(EXAMPLE, 30)).score
    assert not result.proven


def test_rule_4_loses_one_geode_and_is_off_by_default():
    instance = instance_from(
        next(case for case in cases("geodes") if case["name"] == "one-geode")["instance"]
    )
    shortcut = run(instance, deadlines=True)
    assert (shortcut.score, shortcut.proven) == (0, False)
    assert "No plan survived" in shortcut.note
    default = run(instance)
    assert default.score == default.bound == 1


@given(
    positions() | st.tuples(small_puzzles(), st.just([])),
    st.fixed_dictionaries(dict.fromkeys(SOUND_RULES, st.booleans())),
)
def test_any_choice_of_sound_rules_agrees_with_brute_force(position, settings):
    result = run(*position, **settings)
    assert result.score == result.bound == best_score(*position)


def test_a_whole_kept_plan_is_proven():
    assert run(Geodes.of(EXAMPLE, 3), ["wait"] * 3).proven


def test_the_longest_game_with_the_costliest_robots():
    assert counts(run(Geodes.of(Blueprint(*[MAX_COST] * 6), 64))) == [1] * 64


def test_iterations_are_minutes_and_slicing_changes_nothing(monkeypatch):
    instance = Geodes.of(EXAMPLE, 24)
    whole = run(instance)
    monkeypatch.setattr(levels, "SLICE_PLANS", 100)
    assert run(instance, iterations=22).frames == whole.frames[:22]
    for frame in whole.frames:
        assert GAME.referee(instance, frame.plan).score == frame.figures[levels.SURE_GEODES]


def test_it_stops_with_its_best_plan_when_memory_runs_out(monkeypatch):
    monkeypatch.setattr(levels, "MAX_PLANS", 500_000)
    result = run(Geodes.of(EXAMPLE, 32))
    assert "memory" in result.note
    assert 0 < result.score < 56 < result.bound
