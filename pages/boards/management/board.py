"""The company board."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from core.contract.game import Plan
from core.games.management import rules
from core.games.management.accounts import net_worth
from core.games.management.game import GAME
from core.games.management.instance import Management
from core.i18n import N_, _
from pages.boards.contract import Board, Scene
from pages.boards.management import overlay
from pages.boards.management.turn import company, turn_on_offer
from pages.web.templates import render


class ManagementBoard(Board[Management]):
    title = N_("Management")
    tagline = N_("Hire, buy and sell. End with the most cash.")
    rules = (
        N_("Each turn, take one step: hire, buy, sell, research or wait."),
        N_("Your staff's power is how many units you can buy or sell in one step."),
        N_(
            "Your score is your cash at the end, less each employee's settlement. Unsold stock is worth nothing."
        ),
    )
    fine_print = (
        N_(
            "A market pays up to its price, and takes up to its volume each turn. Rivals who bid below you sell first."
        ),
        N_(
            "Research chips and flyers make your ask count as lower, and you are still paid all of it. Chips stay; flyers last for one sale."
        ),
        N_(
            "Cards take effect before your step. They can close the company, charge a fee, spoil stock or move a price. Tap a turn in the calendar to see it."
        ),
        N_(
            "A tap plays the most that is legal, or the best-paying sale. The small button on each tile sets other amounts."
        ),
    )
    step_title = N_("Turn")
    curve_title = N_("Net worth")

    def play(self, scene: Scene[Management]) -> Markup:
        instance, turns = scene.instance, rules.ledger(scene.instance, scene.plan)
        state = turns[-1].after if turns else rules.start(instance)
        return render(
            "boards/management/play.html",
            instance=instance,
            turns=turns,
            describe=lambda step: GAME.describe(instance, step),
            company=company(instance, state, with_cards=True, at_table=scene.at_table),
            offer=turn_on_offer(scene, state),
        )

    def picture(self, instance: Management, plan: Plan) -> Markup:
        standing = company(instance, rules.state_after(instance, plan), with_cards=False)
        return render("boards/management/company.html", instance=instance, company=standing)

    def cover(self) -> Markup:
        return render("boards/management/cover.html")

    def overlay(self, instance: Management, plans: Mapping[str, Plan]) -> Markup:
        return overlay.drawn(instance, plans)

    def turn_by_turn(self, instance: Management, plans: Mapping[str, Plan]) -> Markup:
        return overlay.turn_by_turn(instance, plans)

    def curve(self, instance: Management, plan: Plan) -> Sequence[float]:
        return [net_worth(instance, state) for state in GAME.referee(instance, plan).states]

    def guide(self, instance: Management, plan: Plan) -> str:
        state = rules.state_after(instance, plan)
        if state.turn == instance.turns:
            return _(
                "That was the last turn. Press Optimize to see the best plan, and what each of your steps cost."
            )
        if not any(state.staff):
            return _(
                "Staff do the buying and selling, so hire first. They also cost money: the small button on the tile hires fewer."
            )
        if not any(state.stock):
            return _("Now buy stock. A tap buys as much as your power and cash allow.")
        return _("Sell it for more than you paid. Stock left over at the end is worth nothing.")


BOARD = ManagementBoard()
