"""Practising a lesson: another puzzle where it matters, and afterwards whether its cause has shrunk."""

import secrets
from typing import Annotated, NamedTuple

from pydantic import Field

from core.compiled import clock
from core.contract.causes import Cause
from core.contract.schema import Instance, Model, Whole
from core.games import game_of
from core.puzzles.source import NEW_SEEDS

MAX_DEALS = 40
SECONDS_TO_DEAL = 0.2


class Practice(Model):
    """The cause that cost most last time. Its cost is a share, because puzzles differ in size."""

    cause: Annotated[str, Field(max_length=40)]
    percent: Annotated[Whole, Field(ge=0, le=10**12)]


class Suggestion(NamedTuple):
    preset: str
    seed: int


def suggest(instance: Instance, preset: str | None, cause: Cause | None) -> Suggestion:
    """A new deal in which the cause matters, if one turns up in a moment."""
    game = game_of(instance)
    name = _dealable_like(instance, preset)
    deadline = clock.now() + SECONDS_TO_DEAL
    for _deal in range(MAX_DEALS):
        seed = secrets.randbelow(NEW_SEEDS)
        if cause is None or cause.matters_in(game.new(name, seed)) or clock.now() > deadline:
            break
    return Suggestion(name, seed)


def _dealable_like(instance: Instance, preset: str | None) -> str:
    game = game_of(instance)
    if preset is None or preset not in game.presets:
        return game.default_preset
    difficulty = game.presets[preset].difficulty
    dealable = [name for name, other in game.presets.items() if other.deal]
    return min(dealable, key=lambda name: (name != preset, abs(game.presets[name].difficulty - difficulty)))
