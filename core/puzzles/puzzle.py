"""A puzzle as players know it: an instance, and where it came from."""

import hashlib
import json
import secrets
from dataclasses import dataclass, field
from datetime import date
from functools import cache, cached_property, lru_cache
from typing import Any

from core.contract.errors import InvalidInput
from core.contract.schema import Instance
from core.games import game_named, game_of, instance_from
from core.i18n import _
from core.puzzles.ladders import ladder_of

MAX_SEED = 999_999_999


@dataclass(frozen=True)
class Puzzle:
    instance: Instance
    origin: dict[str, Any] = field(default_factory=dict)  # any of preset, seed, day, level

    @cached_property
    def text(self) -> str:
        return json.dumps(self.instance.to_json(), separators=(",", ":"))

    @cached_property
    def deal_digest(self) -> str:
        """The same for puzzles that differ only in their name, or in whether their cards are face down."""
        deal = self.instance.model_dump(mode="json", exclude_none=True, exclude={"name", "face_down"})
        return digest(json.dumps(deal, sort_keys=True))

    @property
    def is_lesson(self) -> bool:
        return self.origin == {"preset": next(iter(game_of(self.instance).presets))}

    def varied(self, fields: dict[str, Any]) -> "Puzzle":
        return Puzzle(instance_from(self.instance.to_json() | fields), self.origin)

    def title(self, with_seed: bool = True) -> str:
        if number := self.origin.get("level"):
            title = ladder_of(self.instance.game)[number - 1].title
            return _("Level {number}: {title}", number=number, title=_(title))
        if "day" in self.origin:
            return _("Puzzle of the day, {day}", day=self.origin["day"])
        preset = game_of(self.instance).presets.get(self.origin.get("preset", ""))
        if preset is None:
            return self.instance.name or _("Custom puzzle")
        if with_seed and "seed" in self.origin:
            return _("{preset}, deal {seed}", preset=_(preset.title), seed=self.origin["seed"])
        return _(preset.title)


def preset_puzzle(game: str, preset: str | None = None, seed: int | None = None) -> Puzzle:
    origin = {"preset": preset or game_named(game).default_preset} | ({} if seed is None else {"seed": seed})
    return Puzzle(game_named(game).new(preset, seed), origin)


def secret_puzzle(game: str, preset: str) -> Puzzle:
    """A deal whose seed is too large to search for, and is kept nowhere."""
    return Puzzle(game_named(game).new(preset, secrets.randbits(128)), {"preset": preset})


@cache
def level_puzzle(game: str, number: int) -> Puzzle:
    levels = ladder_of(game)
    if not 1 <= number <= len(levels):
        raise InvalidInput(_("This game has levels 1 to {count}.", count=len(levels)))
    return Puzzle(levels[number - 1].instance, {"level": number})


def daily_puzzle(game: str, day: date) -> Puzzle:
    return Puzzle(game_named(game).new(seed=int(day.strftime("%Y%m%d"))), {"day": day.isoformat()})


@lru_cache(maxsize=512)
def stored_instance(text: str) -> Instance:
    """One shared object for each `Puzzle.text`, so that what games cache on it is shared too."""
    return instance_from(json.loads(text))


def digest(text: str) -> str:
    """Names a puzzle's text, and stands for a secret in the database."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
