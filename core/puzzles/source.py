"""The ways in which a user names a puzzle: a preset, a level, a day, a link, a file, or its own JSON."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Base64Bytes, Field

from core.contract.errors import InvalidInput, ParlourError
from core.contract.game import Plan
from core.contract.schema import Instance, Model
from core.games import game_named, game_of, instance_from
from core.i18n import _
from core.puzzles import links
from core.puzzles.files import read_instance
from core.puzzles.ladders import ladder_of
from core.puzzles.puzzle import MAX_SEED, Puzzle, daily_puzzle, level_puzzle, preset_puzzle, secret_puzzle

MAX_UPLOAD_BYTES = 5_000_000
MAX_SENDER = 24
NEW_SEEDS = 10**6  # short enough to tell a friend


class Upload(Model):
    name: str
    content: Annotated[Base64Bytes, Field(max_length=MAX_UPLOAD_BYTES)]

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        try:
            yield
        except ParlourError as fault:
            raise InvalidInput(f"{self.name[:80]}: {fault}") from None


class Source(Model):
    game: str
    preset: str | None = None
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] | None = None
    deal: Literal["usual", "new", "secret", "file"] = "usual"  # what to deal when there is no seed
    day: date | None = None
    level: int | None = None
    face_down: bool = False
    link: str | None = None  # beside it, a preset, seed, day or level only gives the title
    link_assisted: bool = False  # whether the link's plan was made with help
    link_sender: Annotated[str, Field(max_length=MAX_SENDER, pattern=r"^\P{Cc}*$")] | None = None
    file: Upload | None = None
    instance: dict[str, Any] | None = None

    @cached_property
    def puzzle(self) -> Puzzle:
        given = self._given()
        puzzle = self._dealt() if given is None else self._recognised(given)
        game_of(puzzle.instance).check_playable(puzzle.instance)
        return puzzle

    @cached_property
    def plan_to_beat(self) -> Plan | None:
        return None if self.link is None else links.unpack(self.link)[1]

    def _given(self) -> Instance | None:
        if self.link is not None:
            return links.unpack(self.link)[0]
        if self.instance is not None:
            return instance_from(self.instance)
        if self.file:
            with self.file.named_in_errors():
                return read_instance(self.file.content, self.game)
        if self.deal == "file":
            raise InvalidInput(_("Choose a file first."))
        return None

    def _dealt(self) -> Puzzle:
        game = game_named(self.game)
        name, seed = self.preset or game.default_preset, self.seed
        if name in game.presets and not game.presets[name].deal:
            seed = None
        elif seed is None and (self.deal == "new" or self.face_down):  # the usual deal's cards are known
            seed = secrets.randbelow(NEW_SEEDS)
        if self.level is not None:
            return level_puzzle(self.game, self.level)
        if self.day:
            puzzle = daily_puzzle(self.game, self.day)
        elif self.deal == "secret":
            puzzle = secret_puzzle(self.game, name)
        else:
            puzzle = preset_puzzle(self.game, name, seed)
        return puzzle.varied({"face_down": True}) if self.face_down else puzzle

    def _recognised(self, instance: Instance) -> Puzzle:
        """With the title of the preset or day that is named, if that really deals this puzzle here."""
        given = Puzzle(instance)
        is_level = self.level in range(1, len(ladder_of(self.game)) + 1)
        if not (self.day or is_level or self.preset in game_named(self.game).presets):
            return given
        named = self._dealt()
        return Puzzle(instance, named.origin) if named.deal_digest == given.deal_digest else given
