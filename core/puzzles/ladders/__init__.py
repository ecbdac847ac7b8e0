"""Each game's ladder of levels, in a module named after the game."""

from importlib import import_module

from core.games import game_named
from core.puzzles.ladders.level import Level


def ladder_of(game: str) -> tuple[Level, ...]:
    return import_module(f"{__name__}.{game_named(game).name}").LEVELS
