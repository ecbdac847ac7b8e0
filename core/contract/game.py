"""The contract that every game fulfils. All that sits above the games is written against it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import TypeAdapter

from core.contract.causes import Cause, Hindsight, InstanceT
from core.contract.errors import InvalidInput
from core.contract.schema import quoted, validate
from core.i18n import _

StepT = TypeVar("StepT")

# Steps are plain JSON values, so a plan is saved, shared and printed as it is.
Plan = Sequence[Any]


@dataclass(frozen=True)
class Outcome:
    """The referee's word on a legal plan."""

    score: int | None  # None while the plan is too incomplete to have one
    states: Sequence[Any]  # before the first step, then after each


@dataclass(frozen=True)
class Preset(Generic[InstanceT]):
    title: str  # marked with N_
    difficulty: int  # 1 (a lesson) to 5
    make: Callable[[], InstanceT]  # the preset itself
    deal: Callable[[int], InstanceT] | None = None  # another like it, from a seed


class Game(ABC, Generic[InstanceT, StepT]):
    name: ClassVar[str]
    instance_type: type[InstanceT]
    step_type: TypeAdapter[StepT]
    # The first preset is a short lesson; `default_preset` is the game's first offer, and can be dealt.
    presets: Mapping[str, Preset[InstanceT]]
    default_preset: ClassVar[str]
    # Modules in the game's folder that define `search` (see core.contract.search). The first is the default.
    solvers: ClassVar[tuple[str, ...]] = ("exact",)
    # Whether a player may pass through illegal plans, which are kept as drafts.
    allows_drafts: ClassVar[bool] = False
    # Whether its instances have cards, which a `face_down` field can hide.
    has_cards: ClassVar[bool] = False
    # In a game of turns, the step that stands for every turn after a plan's end.
    wait_step: StepT | None = None

    @abstractmethod
    def referee(self, instance: InstanceT, plan: Sequence[StepT]) -> Outcome:
        """Score a plan, or raise IllegalStep for the first step that makes it illegal."""

    @abstractmethod
    def bound(self, instance: InstanceT) -> int:
        """A quickly found score that no plan exceeds."""

    @abstractmethod
    def finished(self, instance: InstanceT, plan: Sequence[StepT]) -> bool:
        """Whether this legal plan has used every turn or piece."""

    @abstractmethod
    def describe(self, instance: InstanceT, step: StepT) -> str:
        """The step in a few words, such as "Sell 12 C in Tokyo"."""

    @abstractmethod
    def explain(self, instance: InstanceT, before: Sequence[StepT], step: StepT, better: StepT) -> str:
        """Why `better` beats `step` after those steps, in the game's own terms and without the cost."""

    def causes(self, hindsight: Hindsight[InstanceT]) -> list[Cause]:
        """Every cause that the game knows, with amounts that add up to the best score less the plan's.

        A plan that has no score yet is measured by the best way to complete it.
        """
        return []

    def steps_for(self, instance: InstanceT, plan: Sequence[StepT], wish: Any) -> list[StepT]:
        """The steps that a tap on the board stands for, such as buying the most that is legal."""
        return [validate(self.step_type, wish)]

    def piece(self, step: StepT) -> Hashable | None:
        """The piece that a step places, in a game where pieces can be moved and taken back."""
        return None

    def visible(self, instance: InstanceT, plan: Sequence[StepT]) -> InstanceT:
        """What a player who has made these steps may see: the instance itself, unless it hides something."""
        return instance

    def idle_score(self, instance: InstanceT) -> int | None:
        """The score for doing nothing, if that has one."""
        return self.referee(instance, []).score

    def pieces_to_place(self, instance: InstanceT) -> int:
        """How many steps a plan needs in order to have a score."""
        return 0

    def warm_up_instances(self) -> list[InstanceT]:
        """Puzzles that need kernels which no preset does, so that those are compiled ahead too."""
        return []

    def read_text(self, text: str, length: int | None) -> list[InstanceT] | None:
        """The instances in the game's own text format, or None if the text is not in it."""
        return None

    def totals(self, instances: Sequence[InstanceT], scores: Sequence[int]) -> dict[str, int]:
        """Named figures that sum up the best scores of one text's instances."""
        return {}

    def check_playable(self, instance: InstanceT) -> None:
        """Raise InvalidInput for a valid puzzle that is too large to play by hand."""

    def extended(self, plan: Sequence[StepT], steps: Sequence[StepT]) -> list[StepT]:
        """The plan with these steps added. A piece that they place leaves the place where it was."""
        moved = {self.piece(step) for step in steps} - {None}
        return [*(step for step in plan if self.piece(step) not in moved), *steps]

    def step_at(self, plan: Sequence[StepT], index: int) -> StepT | None:
        return plan[index] if index < len(plan) else self.wait_step

    def read_plan(self, data: object) -> Sequence[StepT]:
        if not isinstance(data, list):
            raise InvalidInput(_("A plan must be a list of steps."))
        steps = []
        for number, step in enumerate(data, 1):
            try:
                steps.append(validate(self.step_type, step))
            except InvalidInput as fault:
                raise InvalidInput(_("Step {number}: {reason}", number=number, reason=fault)) from None
        return steps

    def new(self, preset: str | None = None, seed: int | None = None) -> InstanceT:
        """A preset, or with a seed another puzzle like it."""
        name = preset or self.default_preset
        if name not in self.presets:
            names = ", ".join(self.presets)
            raise InvalidInput(
                _("There is no preset {name}. Choose from: {names}", name=quoted(name), names=names)
            )
        chosen = self.presets[name]
        if seed is None:
            return chosen.make()
        if chosen.deal is None:
            raise InvalidInput(
                _("The preset {name} is one fixed puzzle, and takes no seed.", name=quoted(name))
            )
        return chosen.deal(seed)
