"""The company board."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from markupsafe import Markup

from core.contract.game import Plan
from core.games.management import rules
from core.games.management.accounts import FIXED_COST_TITLES, accounts, net_worth
from core.games.management.describe import describe, recruits
from core.games.management.game import GAME
from core.games.management.instance import Management
from core.games.management.news import news
from core.games.management.outlook import sold_by_rivals
from core.i18n import N_, _, language
from pages.boards.contract import Board, Scene
from pages.boards.management import outlook, overlay
from pages.boards.management.company import company, people
from pages.boards.management.events import events
from pages.boards.management.ledger import ledger_rows
from pages.boards.management.parts import gain, several
from pages.boards.management.turn import turn_on_offer, worth
from pages.web.templates import render

TEMPLATE_HELPERS = {
    "describe": describe,
    "events": events,
    "fixed_cost_titles": FIXED_COST_TITLES,
    "gain": gain,
    "hired": rules.hired,
    "people": people,
    "power": rules.power,
    "recruits": recruits,
    "several": several,
    "sold_by_rivals": sold_by_rivals,
    "worth": worth,
}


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
            "Cards take effect before your step. They can close the company, charge a fee, spoil stock or move a price. Tap a turn in the outlook to see it."
        ),
        N_(
            "Each bar of the outlook is the margin of the best sale of one full purchase, with a full staff and the research that you have. The grey part is lost to rivals."
        ),
        N_(
            "A margin is what a sale brings, less its flyers and what its units cost. A purchase shows the most that it could make by one sale in the next three turns."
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
        has_outlook = instance.cards or instance.face_down or len(instance.markets) > 1
        return render(
            "boards/management/play.html",
            instance=instance,
            turns=turns,
            company=company(instance, state, with_cards=True, at_table=scene.at_table),
            offer=turn_on_offer(scene, state),
            outlook=outlook.drawn(instance, state, scene.panel.get("peek")) if has_outlook else None,
            news=() if turns else _news(instance, language.get()),
            books=accounts(instance, scene.plan) if state.turn == instance.turns else None,
            ledger_rows=ledger_rows(instance, turns),
            **TEMPLATE_HELPERS,
        )

    def picture(self, instance: Management, plan: Plan) -> Markup:
        return company(instance, rules.state_after(instance, plan), with_cards=False).drawn(instance)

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
        if not any(state.stock) and state.turn == instance.turns - 1:
            return _("This is the last turn. What you buy now can never be sold.")
        if not any(state.stock):
            return _("Now buy stock. A tap buys as much as your power and cash allow.")
        return _("Sell it for more than you paid. Stock left over at the end is worth nothing.")


@lru_cache(maxsize=64)
def _news(instance: Management, _language: str) -> list[str]:
    """Cached, because a whole class waits on the first turn of the same deal."""
    return news(instance)


BOARD = ManagementBoard()
