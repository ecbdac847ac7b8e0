import pytest

from core.games import NAMES, game_named
from core.puzzles.ladders import ladder_of
from core.solving.solve import solve

LEVELS = [pytest.param(level, id=level.title) for game in NAMES for level in ladder_of(game)]
TWO_LINES_ON_A_PHONE = 90  # characters


@pytest.mark.parametrize("level", LEVELS)
def test_par_is_proven(level):
    best = solve(level.instance)
    assert best.proven and best.score == level.par


@pytest.mark.parametrize("level", LEVELS)
def test_the_story_is_short(level):
    assert len(level.story) <= TWO_LINES_ON_A_PHONE


@pytest.mark.parametrize("game", NAMES)
def test_no_level_equals_another_or_a_preset(game):
    presets = [preset.make().to_json() for preset in game_named(game).presets.values()]
    puzzles = [level.instance.to_json() for level in ladder_of(game)]
    assert [puzzle for puzzle in puzzles if (puzzles + presets).count(puzzle) > 1] == []
