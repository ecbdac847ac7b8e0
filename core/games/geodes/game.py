"""Geodes, behind the contract that all games share."""

from collections.abc import Sequence
from typing import Any

from pydantic import TypeAdapter

from core.contract.causes import Cause, Hindsight
from core.contract.game import Game, Outcome
from core.contract.schema import Model, validate
from core.games.geodes import reasons, rules
from core.games.geodes.causes import causes
from core.games.geodes.instance import USUAL_MINUTES, Geodes, Kind, Step
from core.games.geodes.presets import PRESETS
from core.games.geodes.text import puzzle_totals, read_blueprints
from core.i18n import _


class SaveFor(Model):
    """The wish to wait until a robot can be paid for, and then to build it."""

    save_for: Kind


class GeodesGame(Game[Geodes, Step]):
    name = "geodes"
    instance_type = Geodes
    step_type: TypeAdapter[Step] = TypeAdapter(Step)
    presets = PRESETS
    default_preset = "classic"
    solvers = ("exact", "levels")
    wait_step = "wait"

    def referee(self, instance: Geodes, plan: Sequence[Step]) -> Outcome:
        return rules.referee(instance, plan)

    def bound(self, instance: Geodes) -> int:
        """As if a geode robot could be built in every minute."""
        return instance.minutes * (instance.minutes - 1) // 2

    def finished(self, instance: Geodes, plan: Sequence[Step]) -> bool:
        return len(plan) >= instance.minutes

    def describe(self, instance: Geodes, step: Step) -> str:
        return _(reasons.STEP_NAMES[step])

    def explain(self, instance: Geodes, before: Sequence[Step], step: Step, better: Step) -> str:
        return reasons.explain(instance, before, step, better)

    def causes(self, hindsight: Hindsight[Geodes]) -> list[Cause]:
        return causes(hindsight)

    def steps_for(self, instance: Geodes, plan: Sequence[Step], wish: Any) -> list[Step]:
        if not isinstance(wish, dict):
            return super().steps_for(instance, plan, wish)
        return rules.save_for(instance, rules.state_after(instance, plan), validate(SaveFor, wish).save_for)

    def read_text(self, text: str, length: int | None) -> list[Geodes] | None:
        return read_blueprints(text, USUAL_MINUTES if length is None else length)

    def totals(self, instances: Sequence[Geodes], scores: Sequence[int]) -> dict[str, int]:
        return puzzle_totals(instances, scores)


GAME = GeodesGame()
