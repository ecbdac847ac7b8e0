import pytest

from core.games.geodes import rules
from tests.ladders.plays import TWO_STARS, levels_by_title, score, share_of_par, tapped

LEVELS = levels_by_title("geodes")

# The robots tapped in the obvious play, and then in the same play with the level's idea.
PLAYS = {
    "The empty museum": ("clay obsidian geode", "clay obsidian geode geode geode"),
    "Down by the river": ("clay obsidian geode geode", "clay clay obsidian geode geode geode"),
    "Black glass": ("clay obsidian geode geode", "clay obsidian obsidian geode geode geode"),
    "The hungry workshop": ("clay obsidian geode", "ore clay obsidian geode geode geode"),
    "The salesman": ("ore clay obsidian geode", "clay obsidian geode geode geode geode geode"),
    "Opening night": (
        "clay clay clay clay obsidian geode",
        "clay ore clay obsidian geode geode geode",
    ),
}


def taps(robots):
    return [{"save_for": kind} for kind in robots.split()]


@pytest.mark.parametrize("title", LEVELS)
def test_the_obvious_play_misses_par_and_the_idea_reaches_it(title):
    level, (obvious, idea) = LEVELS[title], map(taps, PLAYS[title])
    assert 0 < share_of_par(level, obvious) < TWO_STARS
    assert score(level, idea) == level.par


@pytest.mark.parametrize("title", list(LEVELS)[1:])
def test_after_the_first_level_the_obvious_play_builds_every_geode_robot_that_could_gather(title):
    instance = LEVELS[title].instance
    plan = tapped(LEVELS[title], taps(PLAYS[title][0]))
    waits = rules.how_soon(instance, rules.state_after(instance, plan))["geode"]
    assert waits is None or len(plan) + waits + 1 == instance.minutes


def test_the_prices_are_as_the_stories_say():
    assert LEVELS["Black glass"].instance.blueprint.geode_obsidian == 3
    assert LEVELS["The salesman"].instance.blueprint.ore_ore == 4
    assert LEVELS["Opening night"].instance.blueprint.clay_ore == 1
