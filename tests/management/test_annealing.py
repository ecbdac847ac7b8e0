import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.games import instance_from
from core.games.management import annealing
from core.games.management.game import GAME
from core.games.management.instance import MAX_AIDS, MAX_MONEY, MAX_TURNS, MAX_UNITS
from core.games.management.presets import CLASSIC
from core.solving.solve import Budget, solve, starts_with
from tests.management.strategies import attempts

SCHEDULES = [{"schedule": "original"}, {"tries": 700}, {"tries": 700, "rich_moves": False}]


def anneal(instance, iterations=None, keep=(), seed=0, **settings):
    budget = Budget(600, iterations)
    return solve(
        instance, keep, solver="annealing", budget=budget, seed=seed, settings=settings, tracing=True
    )


def assert_frames_are_refereed_alike(instance, result, keep=()):
    for frame in result.frames:
        assert starts_with(frame.plan, keep)
        assert GAME.referee(instance, frame.plan).score == frame.figures["score"] <= frame.figures["best"]
        assert frame.figures["best"] <= result.score


def test_the_originals_settings_reach_the_optimum_by_hill_climbing():
    result = anneal(GAME.new("classic"), schedule="original")
    finals = [score for score, count in result.frames[-1].detail["spread"] for _ in range(count)]
    assert (result.score, result.proven, len(finals)) == (2256, False, 1000)
    assert 1900 < finals[500] < 2000  # the original's median is 1956
    assert result.frames[9].figures["temperature"] < 0.001


def test_the_sound_schedule_reaches_the_optimum():
    scores = [anneal(GAME.new("classic"), seed=seed, restarts=3).score for seed in range(3)]
    assert scores == [2256] * 3


def test_the_sound_schedule_comes_close_on_a_market():
    assert anneal(GAME.new("market", 1)).score > 0.95 * 2258


@pytest.mark.parametrize("settings", SCHEDULES)
def test_a_seed_gives_one_run_however_it_is_sliced(settings, monkeypatch):
    instance = GAME.new("season")
    first = anneal(instance, 6000, **settings)
    assert first.frames != anneal(instance, 6000, seed=1, **settings).frames
    monkeypatch.setattr(annealing, "SLICE_WORK", 1000)
    second = anneal(instance, 6000, **settings)
    assert (first.plan, first.frames, first.frames[-1].iteration) == (second.plan, second.frames, 6000)
    assert_frames_are_refereed_alike(instance, first)


@given(attempts(), st.sampled_from(SCHEDULES), st.booleans())
def test_candidates_score_as_the_referee_says(attempt, settings, keeping):
    instance, plan = attempt
    keep = plan if keeping else []
    result = anneal(instance, 150, keep, **settings)
    assert starts_with(result.plan, keep)
    assert_frames_are_refereed_alike(instance, result, keep)


def test_nothing_overflows_at_the_limits():
    role = {"cost": 1, "settlement": MAX_MONEY, "power": 1, "max": MAX_UNITS // 2, "per_turn": MAX_UNITS}
    aid = {"cost": MAX_MONEY, "max": MAX_AIDS, "edge": MAX_MONEY}
    rises = [
        {"turn": turn, "kind": "price", "product": "C", "change": MAX_MONEY} for turn in range(1, MAX_TURNS)
    ]
    instance = instance_from(
        CLASSIC
        | {"turns": MAX_TURNS, "funds": MAX_MONEY, "part_time": role, "full_time": role, "cards": rises}
        | {
            "markets": [{"region": "Home", "product": "C", "price": MAX_MONEY}],
            "research": aid,
            "flyers": aid,
        }
    )
    result = anneal(instance, 20_000)
    assert 10**17 < result.score <= result.bound < 2**60
    assert GAME.referee(instance, result.frames[-1].plan).score == result.frames[-1].figures["score"]
