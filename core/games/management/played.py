"""The facts of a played game that the lessons use, all taken from the referee's ledger."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from core.games.management import rules
from core.games.management.instance import NO_AID, Management, Step
from core.games.management.outlook import margin_of
from core.games.management.rules import Sale, State, Turn
from core.games.management.sales import good_sales, product_of

MOST_EXTRA_CHIPS = 3  # that a lesson suggests at once


class RepricedSale(NamedTuple):
    turn: int  # from 1
    yours: Sale
    better: Sale
    gain: int  # in margin


class ExtraChips(NamedTuple):
    """What more chips would have added to the very same sales."""

    gain: int  # `takings`, less the chips' cost and an average turn's margin for each
    chips: int
    takings: int


@dataclass(frozen=True)
class Played:
    instance: Management
    plan: Sequence[Step]
    known: Management  # what the player could see at the start
    bids_were_sealed: bool

    @cached_property
    def ledger(self) -> list[Turn]:
        return rules.played_out(self.instance, self.plan)

    @property
    def end(self) -> State:
        return self.ledger[-1].after

    @property
    def score(self) -> int:
        return rules.score(self.instance, self.end)

    @property
    def power(self) -> int:
        return rules.power(self.instance, self.end.staff)

    @cached_property
    def sales(self) -> list[Sale]:
        return [turn.sale for turn in self.ledger if turn.sale]

    @cached_property
    def margins(self) -> Counter[str]:
        """What the sales of each product earned."""
        margins: Counter[str] = Counter()
        for sale in self.sales:
            margins[product_of(self.instance, sale)] += margin_of(self.instance, sale)
        return margins

    @property
    def main_product(self) -> str | None:
        """The one that was bought or sold on the most turns."""
        traded = Counter(step["product"] for step in self.plan if step["do"] == "buy" or step["do"] == "sell")
        return max(traded, key=traded.__getitem__, default=None)

    @property
    def future_was_hidden(self) -> bool:
        return self.known.face_down or self.bids_were_sealed

    @cached_property
    def repriced_sales(self) -> list[RepricedSale]:
        """The sales that another market or ask, or fewer flyers, would have improved on the same turn."""
        repriced = [self._repriced(turn.after, turn.sale) for turn in self.ledger if turn.sale]
        return [sale for sale in repriced if sale.gain]

    @cached_property
    def extra_chips(self) -> ExtraChips:
        """The number that gains most, which may be none."""
        research, options = self.instance.research or NO_AID, []
        for chips in range(1 + min(MOST_EXTRA_CHIPS, research.max - self.end.chips)):
            takings = sum(self._added_by(chips * research.edge, turn) for turn in self.ledger)
            a_turn = max(0, self.margins.total() + takings) // max(1, len(self.plan))
            options.append(ExtraChips(takings - chips * (research.cost + a_turn), chips, takings))
        return max(options, key=lambda option: option.gain)

    def _added_by(self, more_edge: int, turn: Turn) -> int:
        if not (sale := turn.sale):
            return 0
        demand, edge = (
            self.instance.calendar[turn.after.turn - 1].demand[sale.market],
            sale.ask - sale.competing,
        )
        before, after = (rules.highest_ask(demand, sale.sold, edge + more) or 0 for more in (0, more_edge))
        return sale.sold * (after - before)

    def _repriced(self, after: State, sale: Sale) -> RepricedSale:
        """Selling fewer units is left out: whether to keep stock for later is a matter of timing."""
        instance, before = self.instance, after._replace(turn=after.turn - 1)
        others = [
            other
            for units in sorted({sale.sold, sale.offered})
            for other in good_sales(instance, before, product_of(instance, sale), units, sale.flyers)
            if other.sold >= sale.sold
        ]
        better = max([sale, *others], key=lambda other: margin_of(instance, other))
        return RepricedSale(after.turn, sale, better, margin_of(instance, better) - margin_of(instance, sale))
