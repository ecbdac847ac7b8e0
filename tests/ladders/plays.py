"""What the tests of the four ladders share."""

from core.games import game_of
from core.play.standing import STAR_SHARES
from core.puzzles.ladders import ladder_of

TWO_STARS = STAR_SHARES[1] / 100  # of the way from doing nothing to par


def levels_by_title(game):
    return {level.title: level for level in ladder_of(game)}


def tapped(level, wishes):
    """The plan that these taps make."""
    game, plan = game_of(level.instance), []
    for wish in wishes:
        plan = game.extended(plan, game.steps_for(level.instance, plan, wish))
    return plan


def score(level, wishes):
    return game_of(level.instance).referee(level.instance, tapped(level, wishes)).score


def share_of_par(level, wishes):
    idle = score(level, [])
    return (score(level, wishes) - idle) / (level.par - idle)
