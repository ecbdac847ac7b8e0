"""The ramen hall's board."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from core.contract.causes import Cause
from core.contract.game import Plan
from core.games.ramen.changes import changes
from core.games.ramen.game import GAME
from core.games.ramen.instance import Ramen
from core.games.ramen.rules import Placed, place, survey
from core.i18n import N_, _
from pages.boards.contract import Board, Scene
from pages.boards.ramen import evidence
from pages.boards.ramen.customers import crowd
from pages.web.templates import render


class RamenBoard(Board[Ramen]):
    title = N_("Ramen hall")
    tagline = N_("Fit the shops in, and keep every door open.")
    rules = (
        N_("Drag shops from the tray onto the lot. Tap a chosen shop again to turn it."),
        N_("Every door needs a free cell in front of it, and a path from there to the street."),
        N_("Each placed shop scores its number. They may not all fit."),
    )
    fine_print = (
        N_(
            "Paths run up, down, left and right over free cells. Any free cell on the lot's edge reaches the street, and doors may share a cell."
        ),
        N_("A layout that breaks a rule is kept, and shows its fault, but it is not scored."),
        N_(
            "By keyboard: Enter picks a shop up and puts it down, the arrows move it, R turns it, Delete takes it back, and Escape lets go."
        ),
    )
    finish_label = N_("Keep mine and fill the rest")

    def play(self, scene: Scene[Ramen]) -> Markup:
        layout = survey(scene.instance, scene.plan)
        faults = _reasons(layout)
        return render(
            "boards/ramen/play.html",
            instance=scene.instance,
            layout=layout,
            crowd=crowd(scene.instance, layout),
            faults=faults,
            score=None if faults else GAME.referee(scene.instance, scene.plan).score,
            hint=scene.hint and place(scene.instance, scene.hint, 1),
        )

    def picture(self, instance: Ramen, plan: Plan) -> Markup:
        return render("boards/ramen/picture.html", instance=instance, layout=survey(instance, plan))

    def cover(self) -> Markup:
        shops = [("Miso", 3, 2, (1, 2)), ("Shio", 2, 3, (-1, 2)), ("Shoyu", 4, 2, (1, -1))]
        hall = Ramen.model_validate(
            {
                "width": 7,
                "height": 5,
                "rotations": 1,
                "shops": [
                    dict(zip(("name", "width", "height", "door"), shop, strict=True)) for shop in shops
                ],
            }
        )
        corners = ((0, 0), (5, 0), (0, 3))
        return self.picture(
            hall, [{"shop": shop, "x": x, "y": y, "turn": 0} for shop, (x, y) in enumerate(corners)]
        )

    def overlay(self, instance: Ramen, plans: Mapping[str, Plan]) -> Markup:
        layouts = {who: survey(instance, plan) for who, plan in plans.items()}
        changed = changes(instance, plans["you"], plans["best"]) if len(plans) == 2 else None
        crowds = {who: crowd(instance, layout) for who, layout in layouts.items()}
        return render(
            "boards/ramen/overlay.html", instance=instance, layouts=layouts, crowds=crowds, changed=changed
        )

    def evidence(self, instance: Ramen, plan: Plan, best: Plan, causes: Sequence[Cause]) -> Markup:
        return evidence.drawn(instance, plan, causes[0].evidence)

    def curve(self, instance: Ramen, plan: Plan) -> Sequence[float]:
        return GAME.referee(instance, plan).states

    def guide(self, instance: Ramen, plan: Plan) -> str:
        if not plan:
            return _(
                "Drag a shop onto the lot. The arrow is its door, which needs a free cell inside the lot."
            )
        if any(placed.fault for placed in survey(instance, plan)):
            return _("Red marks a fault. Move the shop, tap it to turn it, or drag it off the lot.")
        if len(plan) == 1:
            return _(
                "The dots are the customers' path to the street. Now fit another shop without blocking it."
            )
        return _("Can you do better? When you are done, press Optimize to see the best layout over yours.")


def _reasons(layout: Sequence[Placed]) -> list[str]:
    """Every fault, the latest first. Two shops that overlap mark the same cells, and are one fault."""
    faults = {
        fault.reason if placed.door in fault.cells else tuple(fault.cells): fault.reason
        for placed in layout
        if (fault := placed.fault)
    }
    return list(reversed(faults.values()))


BOARD = RamenBoard()
