"""Two companies side by side: their curves, their turns and their accounts."""

from collections.abc import Mapping

from markupsafe import Markup

from core.contract.game import Plan
from core.games.management import rules
from core.games.management.accounts import FIXED_COST_TITLES, accounts, net_worth
from core.games.management.game import GAME
from core.games.management.instance import Management
from core.games.management.rules import Turn
from core.i18n import _
from pages.boards.timeline import Cell, timeline
from pages.web import charts
from pages.web.templates import render

ICONS = {
    "hire": "person_add",
    "buy": "shopping_cart",
    "sell": "sell",
    "research": "science",
    "wait": "hourglass_empty",
}


def drawn(instance: Management, plans: Mapping[str, Plan]) -> Markup:
    turns = {who: rules.played_out(instance, plan) for who, plan in plans.items()}
    states = {who: [rules.start(instance), *(turn.after for turn in played)] for who, played in turns.items()}
    measures = {
        _("Net worth"): lambda state: net_worth(instance, state),
        _("Cash"): lambda state: state.cash,
        _("Stock"): lambda state: sum(state.stock),
    }
    series = {
        title: {who: list(map(measure, states[who])) for who in plans} for title, measure in measures.items()
    }
    return charts.curves(series, _("Turn"))


def turn_by_turn(instance: Management, plans: Mapping[str, Plan]) -> Markup:
    cells = {
        who: [turn_cell(instance, turn) for turn in rules.played_out(instance, plan)]
        for who, plan in plans.items()
    }
    books = {who: accounts(instance, plan) for who, plan in plans.items()}
    html = render(
        "boards/management/accounts.html",
        books=books,
        funds=instance.funds,
        names=charts.NAMES,
        titles=FIXED_COST_TITLES,
    )
    return timeline(cells) + html


def turn_cell(instance: Management, turn: Turn) -> Cell:
    step, caption = turn.step, ""
    if step["do"] == "hire":
        caption = str(sum(rules.hired(step)))
    elif step["do"] == "buy" or step["do"] == "sell":
        caption = f"{step['units']} {step['product'][:2]}"
    if step["do"] == "sell" and turn.sale:  # the same sale, whether or not its ask was stated
        step = {**step, "ask": turn.sale.ask}
    return Cell(ICONS[step["do"]], caption, GAME.describe(instance, step), idle=step["do"] == "wait")
