"""The queens' board."""

from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup

from core.contract.causes import Cause
from core.contract.game import Plan
from core.games.queens.instance import Queens
from core.games.queens.rules import attacking_pairs, is_complete, moves_between
from core.i18n import N_, _
from pages.boards.contract import Board, Scene
from pages.boards.queens.huge import how_large
from pages.web.templates import render
from pages.web.visit import Visit


class QueensBoard(Board[Queens]):
    title = N_("Queens")
    tagline = N_("One queen a column, and none attacking another.")
    rules = (
        N_("Tap a cell to put that column's queen there. Tap her again to take her back."),
        N_("Queens attack along rows and diagonals. Each attacking pair scores −1."),
        N_("Dark queens are fixed, and crossed cells are blocked. Fill every column."),
    )
    fine_print = (
        N_(
            "A pair counts even with another queen or a blocked cell between them. On some boards the best score is below 0."
        ),
        N_("By keyboard: the arrows move over the board, and Enter places or takes back a queen."),
    )

    def play(self, scene: Scene[Queens]) -> Markup:
        return self._drawn("play", scene.instance, scene.plan, hint=scene.hint, reminders=self.rules)

    def picture(self, instance: Queens, plan: Plan) -> Markup:
        return self._drawn("picture", instance, plan)

    def cover(self) -> Markup:
        plan = [{"column": column, "row": row} for column, row in ((1, 4), (2, 2), (4, 3))]
        return self.picture(Queens(size=5, fixed=((0, 1),), blocked=((3, 2),)), plan)

    def overlay(self, instance: Queens, plans: Mapping[str, Plan]) -> Markup:
        moves = moves_between(plans["you"], plans["best"]) if len(plans) == 2 else None
        return self._drawn("overlay", instance, next(iter(plans.values())), sides=list(plans), moves=moves)

    def evidence(self, instance: Queens, plan: Plan, best: Plan, causes: Sequence[Cause]) -> Markup:
        return self._drawn("evidence", instance, plan, causes=causes)

    def curve(self, instance: Queens, plan: Plan) -> Sequence[float]:
        return [-len(attacking_pairs(instance, plan[:count])) for count in range(len(plan) + 1)]

    def guide(self, instance: Queens, plan: Plan) -> str:
        if attacking_pairs(instance, plan):
            return _(
                "A red line joins two queens that attack each other. Tap another cell in a queen's column to move her."
            )
        if is_complete(instance, plan):
            return _("No queen attacks another. Press Optimize to see it confirmed.")
        if plan:
            return _("The faint lines show what your queens attack. Find a cell off them in an empty column.")
        return _("Tap any cell to place a queen. Each column gets exactly one.")

    def extras(self, visit: Visit) -> Markup:
        return how_large(visit)

    def _drawn(self, template: str, instance: Queens, plan: Plan, **values: Any) -> Markup:
        rows = {step["column"]: step["row"] for step in plan}
        return render(
            f"boards/queens/{template}.html",
            instance=instance,
            rows=rows,
            pairs=attacking_pairs(instance, plan),
            **values,
        )


BOARD = QueensBoard()
