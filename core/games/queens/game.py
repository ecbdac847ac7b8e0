from collections.abc import Sequence
from typing import Annotated

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from core.contract.causes import Cause, Hindsight
from core.contract.errors import InvalidInput
from core.contract.game import Game, Outcome
from core.games.queens import reasons, rules
from core.games.queens.causes import causes
from core.games.queens.instance import Queens
from core.games.queens.plans import Step, cells_of, plan_of
from core.games.queens.presets import PRESETS
from core.i18n import _

MAX_PLAYED_SIZE = 64
WHOLE_PLAN = TypeAdapter(
    Annotated[list[Step], Field(strict=True, fail_fast=True)], config=ConfigDict(defer_build=True)
)


class QueensGame(Game[Queens, Step]):
    name = "queens"
    instance_type = Queens
    step_type = TypeAdapter(Step)
    presets = PRESETS
    default_preset = "easy"
    solvers = ("exact", "tabu")

    def referee(self, instance: Queens, plan: Sequence[Step]) -> Outcome:
        return rules.referee(instance, plan)

    def bound(self, instance: Queens) -> int:
        return -rules.conflicts(instance.givens.rows)

    def finished(self, instance: Queens, plan: Sequence[Step]) -> bool:
        return rules.is_complete(instance, plan)

    def describe(self, instance: Queens, step: Step) -> str:
        return _("Queen in column {column}, row {row}", column=step["column"] + 1, row=step["row"] + 1)

    def explain(self, instance: Queens, before: Sequence[Step], step: Step, better: Step) -> str:
        return reasons.explain(instance, before, step, better)

    def causes(self, hindsight: Hindsight[Queens]) -> list[Cause]:
        return causes(hindsight)

    def pieces_to_place(self, instance: Queens) -> int:
        return instance.size - len(instance.fixed)

    def piece(self, step: Step) -> int:
        return step["column"]

    def warm_up_instances(self) -> list[Queens]:
        return [Queens(size=3000, fixed=((0, 0),), blocked=((1, 3),))]

    def check_playable(self, instance: Queens) -> None:
        if instance.size > MAX_PLAYED_SIZE:
            text = _("size: boards up to {limit} can be played here. The command line takes larger ones.")
            raise InvalidInput(text.format(limit=MAX_PLAYED_SIZE))

    def read_plan(self, data: object) -> Sequence[Step]:
        """In one pass if all is well; step by step, to name the fault, if not."""
        try:
            return plan_of(*cells_of(WHOLE_PLAN.validate_python(data)))
        except ValidationError:
            return super().read_plan(data)


GAME = QueensGame()
