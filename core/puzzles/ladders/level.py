"""A level: a small puzzle that brings in one idea."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from core.contract.schema import Instance
from core.games import instance_from


@dataclass(frozen=True)
class Level:
    """Texts are marked with N_. Saved games find their level by its puzzle, so that never changes."""

    title: str
    story: str  # one line, shown above the board
    idea: str  # shown after Optimize
    par: int  # a test proves it
    data: dict[str, Any]  # the instance's JSON

    @cached_property
    def instance(self) -> Instance:
        return instance_from(self.data)
