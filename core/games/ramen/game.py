"""Ramen as the game contract sees it."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BeforeValidator, TypeAdapter

from core.contract.causes import Cause, Hindsight
from core.contract.game import Game, Outcome
from core.games.ramen import rules
from core.games.ramen.causes import causes
from core.games.ramen.grid import grid_of
from core.games.ramen.instance import Ramen, Step, with_turn
from core.games.ramen.presets import PRESETS
from core.games.ramen.reasons import why_worse
from core.i18n import N_, _

PLACEMENTS = (
    N_("{shop} at column {column}, row {row}"),
    N_("{shop} at column {column}, row {row}, turned right"),
    N_("{shop} at column {column}, row {row}, turned around"),
    N_("{shop} at column {column}, row {row}, turned left"),
)


class RamenGame(Game[Ramen, Step]):
    name = "ramen"
    instance_type = Ramen
    step_type = TypeAdapter(Annotated[Step, BeforeValidator(with_turn)])
    presets = PRESETS
    default_preset = "food-court"
    solvers = ("exact", "genetic")
    allows_drafts = True

    def referee(self, instance: Ramen, plan: Sequence[Step]) -> Outcome:
        return rules.referee(instance, plan)

    def bound(self, instance: Ramen) -> int:
        """A fractional knapsack: fill the floor, less one door cell, with the shops worth most per cell."""
        grid = grid_of(instance)
        cells_left = max((grid.lot ^ grid.blocked).bit_count() - 1, 0)
        total = 0
        for shop in sorted(instance.shops, key=lambda shop: -(shop.worth << 32) // shop.area):
            if shop.area > cells_left:
                return total + shop.worth * cells_left // shop.area
            total += shop.worth
            cells_left -= shop.area
        return total

    def finished(self, instance: Ramen, plan: Sequence[Step]) -> bool:
        return len(plan) == len(instance.shops)

    def describe(self, instance: Ramen, step: Step) -> str:
        placed = rules.place(instance, step, 1)
        shop = instance.shop_name(placed.shop)
        return _(PLACEMENTS[placed.turn], shop=shop, column=placed.x + 1, row=placed.y + 1)

    def explain(self, instance: Ramen, before: Sequence[Step], step: Step, better: Step) -> str:
        why = why_worse(instance, before, step, better)
        return _("{why} Better: {step}.", why=why, step=self.describe(instance, better)).strip()

    def causes(self, hindsight: Hindsight[Ramen]) -> list[Cause]:
        return causes(hindsight)

    def steps_for(self, instance: Ramen, plan: Sequence[Step], wish: Any) -> list[Step]:
        steps = super().steps_for(instance, plan, wish)
        rules.place(instance, steps[0], len(plan) + 1)
        return steps

    def piece(self, step: Step) -> int:
        return step["shop"]


GAME = RamenGame()
