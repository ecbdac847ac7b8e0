"""The company as it stands: its cash, its staff and its warehouse."""

from math import ceil
from typing import NamedTuple

from markupsafe import Markup

from core.games.management import rules
from core.games.management.instance import Management
from core.games.management.rules import Staff, State
from pages.boards.management.parts import several
from pages.web.templates import render

MOST_CRATES = 24  # in a larger warehouse, each crate that is drawn stands for several units
MOST_PEOPLE = 15
MOST_COIN_STACKS = 5


class Company(NamedTuple):
    turn: int  # the one shown, from 1
    state: State
    power: int
    settlement: int
    score: int

    def drawn(self, instance: Management) -> Markup:
        # One more stack each time that the cash doubles, from a quarter of the starting funds.
        stacks = (max(0, self.state.cash) * 4 // max(1, instance.funds)).bit_length() + (self.state.cash > 0)
        return render(
            "boards/management/company.html",
            instance=instance,
            company=self,
            several=several,
            coin_stacks=min(MOST_COIN_STACKS, stacks),
            people=people(self.state.staff),
            crates=crates(instance, self.state.stock),
        )


def company(instance: Management, state: State, with_cards: bool, at_table: bool = False) -> Company:
    """`with_cards` shows it as the player finds it on the coming turn. At a table, later fees may never come."""
    playing = with_cards and state.turn < instance.turns
    shown = rules.apply_cards(instance, state) if playing else state
    staff = state.staff
    return Company(
        state.turn + playing,
        shown,
        rules.power(instance, staff),
        rules.settlement(instance, staff),
        state.cash - rules.settlement(instance, staff) if at_table else rules.score(instance, state),
    )


def people(staff: Staff) -> Staff:
    """How many of each kind to draw."""
    each = max(1, ceil(sum(staff) / MOST_PEOPLE))
    return Staff(ceil(staff.part_time / each), ceil(staff.full_time / each))


def crates(instance: Management, stock: tuple[int, ...]) -> list[int | None]:
    """For each place on the shelves, the index of the product in it, or None."""
    room = max(MOST_CRATES, sum(stock)) if instance.storage is None else instance.storage
    each = max(1, ceil(room / MOST_CRATES))
    filled = [product for product, units in enumerate(stock) for _crate in range(ceil(units / each))]
    return [*filled, *[None] * MOST_CRATES][: ceil(room / each)]
