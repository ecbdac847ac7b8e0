"""What a game needs in order to be played on a page. A board draws; the referee alone judges."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic

from markupsafe import Markup
from pydantic import Field

from core.contract.causes import Cause
from core.contract.game import InstanceT, Plan
from core.i18n import N_
from pages.web.visit import TabState, Visit


class BoardState(TabState):
    panel: dict[str, Any] = Field(
        default_factory=dict
    )  # what is open on or below the board; a move closes it


@dataclass(frozen=True)
class Scene(Generic[InstanceT]):
    """A position to play on."""

    instance: InstanceT  # only what the player may see
    plan: Plan  # legal, unless the game allows drafts
    panel: Mapping[str, Any] = field(default_factory=dict)
    hint: Any = None  # a step to point at
    at_table: bool = False  # asks are sealed, and the game can be ended after any turn


class Board(ABC, Generic[InstanceT]):
    """Texts are marked with N_, and translated where they are shown."""

    title: ClassVar[str]
    tagline: ClassVar[str]
    rules: ClassVar[tuple[str, str, str]]
    fine_print: ClassVar[tuple[str, ...]]
    step_title: ClassVar[str] = N_("Step")
    curve_title: ClassVar[str] = N_("Score")
    finish_label: ClassVar[str] = N_("Finish from here")

    @abstractmethod
    def play(self, scene: Scene[InstanceT]) -> Markup:
        """The board to play on. Its controls send the moves Play and Take, and set the tab's `panel`."""

    @abstractmethod
    def picture(self, instance: InstanceT, plan: Plan) -> Markup:
        """The position after a legal plan, to look at."""

    @abstractmethod
    def cover(self) -> Markup:
        """A picture of the game, for the home page and the rules."""

    @abstractmethod
    def overlay(self, instance: InstanceT, plans: Mapping[str, Plan]) -> Markup:
        """The plans of "you", "best" or both, one over the other."""

    @abstractmethod
    def curve(self, instance: InstanceT, plan: Plan) -> Sequence[float]:
        """How a legal plan stands before its first step and after each."""

    @abstractmethod
    def guide(self, instance: InstanceT, plan: Plan) -> str:
        """What to try next in the game's first puzzle."""

    def turn_by_turn(self, instance: InstanceT, plans: Mapping[str, Plan]) -> Markup:
        """The same plans in detail, in a game of turns."""
        return Markup()

    def evidence(self, instance: InstanceT, plan: Plan, best: Plan, causes: Sequence[Cause]) -> Markup:
        """A picture of why the plan fell short, where the game has one."""
        return Markup()

    def extras(self, visit: Visit) -> Markup:
        """Whatever else the game offers, below the board."""
        return Markup()
