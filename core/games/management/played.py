"""The facts of a played game that the lessons use, all taken from the referee's ledger."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from core.games.management import rules
from core.games.management.instance import Management, Step
from core.games.management.rules import Sale, State, Turn
from core.games.management.sales import good_sales, margin_of, product_of


class RepricedSale(NamedTuple):
    turn: int  # from 1
    yours: Sale
    better: Sale
    gain: int  # in margin


@dataclass(frozen=True)
class Played:
    instance: Management
    known: Management  # what the player could see at the start
    plan: Sequence[Step]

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
        return self.known.face_down or self.known.calendar != self.instance.calendar

    @property
    def bids_were_sealed(self) -> bool:
        """As at a table. With cards only face down, a turn's rivals are seen before its step."""
        return self.future_was_hidden and not self.known.face_down

    @cached_property
    def repriced_sales(self) -> list[RepricedSale]:
        """The sales that another market or ask, or fewer flyers, would have improved on the same turn."""
        repriced = [self._repriced(turn.after, turn.sale) for turn in self.ledger if turn.sale]
        return [sale for sale in repriced if sale.gain]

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
