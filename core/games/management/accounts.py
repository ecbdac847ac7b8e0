"""The Management Game's MQ accounting.

Sales (PQ) are the variable cost (VQ) plus the margin (MQ). The margin is the fixed cost (F) plus the
profit (G).
"""

from collections.abc import Sequence
from typing import NamedTuple

from core.games.management import rules
from core.games.management.instance import Management, Step
from core.games.management.rules import State
from core.i18n import N_


class FixedCosts(NamedTuple):
    """The parts of F. Stock that never sold belongs to no sale, so its cost is counted here."""

    hiring: int
    settlement: int
    research: int
    flyers: int
    fees: int  # less windfalls, so it can be negative
    spoiled: int  # at cost
    unsold: int  # at cost


FIXED_COST_TITLES = {
    "hiring": N_("Hiring"),
    "settlement": N_("Staff settlement"),
    "research": N_("Research"),
    "flyers": N_("Flyers"),
    "fees": N_("Fees, less windfalls"),
    "spoiled": N_("Spoiled stock, at cost"),
    "unsold": N_("Unsold stock, at cost"),
}


class Accounts(NamedTuple):
    quantity: int  # Q, the units sold
    sales: int  # PQ
    variable_cost: int  # VQ, what the units sold had cost
    fixed_parts: FixedCosts

    @property
    def margin(self) -> int:
        """MQ."""
        return self.sales - self.variable_cost

    @property
    def fixed_cost(self) -> int:
        """F."""
        return sum(self.fixed_parts)

    @property
    def profit(self) -> int:
        """G, which is the score less the starting funds."""
        return self.margin - self.fixed_cost


def accounts(instance: Management, plan: Sequence[Step]) -> Accounts:
    """The accounts at the end of the game. As in the score, turns after the plan's end are waits."""
    turns = rules.played_out(instance, plan)
    sales, end = [turn.sale for turn in turns if turn.sale], turns[-1].after
    return Accounts(
        quantity=sum(sale.sold for sale in sales),
        sales=sum(sale.sold * sale.ask for sale in sales),
        variable_cost=sum(
            sale.sold * instance.cost_of(instance.markets[sale.market].product) for sale in sales
        ),
        fixed_parts=FixedCosts(
            hiring=rules.hiring_cost(instance, end.staff),
            settlement=rules.settlement(instance, end.staff),
            research=-sum(turn.money for turn in turns if turn.step["do"] == "research"),
            flyers=sum(sale.flyer_cost for sale in sales),
            fees=sum(turn.fee for turn in turns),
            spoiled=sum(at_cost(instance, turn.spoiled) for turn in turns),
            unsold=at_cost(instance, end.stock),
        ),
    )


def at_cost(instance: Management, stock: Sequence[int]) -> int:
    return sum(units * product.cost for units, product in zip(stock, instance.products, strict=True))


def net_worth(instance: Management, state: State) -> int:
    """Cash and stock at cost, less the settlement to come. After the last turn it is the score."""
    stock = at_cost(instance, state.stock) if state.turn < instance.turns else 0
    return state.cash + stock - rules.settlement(instance, state.staff)
