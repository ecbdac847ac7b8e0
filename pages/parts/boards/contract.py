"""What a game needs in order to be played on a page. A board draws; the referee alone judges."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic

from markupsafe import Markup

from core.contract.game import InstanceT, Plan
from core.i18n import N_


@dataclass(frozen=True)
class Scene(Generic[InstanceT]):
    """A position to play on."""

    instance: InstanceT  # only what the player may see
    plan: Plan  # legal, unless the game allows drafts
    view: Mapping[str, Any] = field(default_factory=dict)  # what the board last sent as a "view" move
    hint: Any = None  # a step to point at


class Board(ABC, Generic[InstanceT]):
    """Texts are marked with N_, and translated where they are shown."""

    title: ClassVar[str]
    tagline: ClassVar[str]
    rules: ClassVar[tuple[str, str, str]]
    fine_print: ClassVar[tuple[str, ...]]
    step_title: ClassVar[str] = N_("Step")
    curve_title: ClassVar[str] = N_("Score")
    finish_label: ClassVar[str] = N_("Finish from here")
    script: ClassVar[str | None] = None  # a module under parts/ that drags, and draws a move at once

    @abstractmethod
    def play(self, scene: Scene[InstanceT]) -> Markup:
        """The board to play on. Its controls send the moves "play", "take" and "view"."""

    @abstractmethod
    def picture(self, instance: InstanceT, plan: Plan) -> Markup:
        """The position after a legal plan, to look at."""

    @abstractmethod
    def cover(self) -> Markup:
        """A picture of the game, for the home page and the rules."""

    @abstractmethod
    def overlay(self, instance: InstanceT, plans: Mapping[str, Plan]) -> None:
        """Show the plans of "you", "best" or both, one over the other."""

    @abstractmethod
    def curve(self, instance: InstanceT, plan: Plan) -> Sequence[float]:
        """How a legal plan stands before its first step and after each."""

    @abstractmethod
    def coach(self, instance: InstanceT, plan: Plan) -> str:
        """What to try next in the game's first puzzle."""

    @abstractmethod
    def editor(self, instance: InstanceT) -> dict[str, Any]:
        """Show widgets that start from this puzzle, and return the JSON that they describe now."""

    def check(self, instance: InstanceT) -> None:
        """Raise InvalidInput for a valid puzzle that is too large to draw."""

    def options(self) -> dict[str, Any]:
        """Show widgets for variations on any preset, and return the fields that they set."""
        return {}

    def extras(self) -> None:
        """Show whatever else the game offers, below the board."""
