"""The best plan, proven.

A table filled backwards gives the best gain from every position if cash never ran out (table.py).
That is an upper bound, and nearly always a close one, so A* with real cash needs only a few hundred
positions to find and prove the best score (best_first.py). One more pass, over the plans that reach
it, picks the one most like the player's (beam.py). The table does not depend on the kept steps, so
hints and reviews share it (shelf.py).

Where A* outgrows its memory, ever wider passes take over. Where the table itself would be too
large, a price on stock gives the bound instead (prices.py). Each module says why its cuts are safe.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from core.contract.search import Progress, Request, log
from core.games.management import rules
from core.games.management.exact import shelf
from core.games.management.exact.beam import Effort, sweep
from core.games.management.exact.best_first import Try, best_first
from core.games.management.exact.company import Finding, company_of
from core.games.management.exact.moves import WAIT, Move
from core.games.management.exact.outlook import Outlook
from core.games.management.exact.steps import plan_of, wishes_of
from core.games.management.exact.table import Table
from core.games.management.exact.terms import UNLIMITED, Record, Terms, stock_caps, terms_of
from core.games.management.instance import Management
from core.i18n import _

# Searches to run in turn, until the best score is proven.
Schedule = Sequence[Try | Effort]

# The best plan is usually just under the bound, and looking only there spares most of the work.
PROVING = (Try(share=1 / 64, capacity=2**14, breadth=256), Try(share=1, capacity=2**15, breadth=256))
CHOOSING = Effort(width=256, breadth=256, capacity=2**15)
# Few amounts and one shared width find the best plans; a width for each level does where cash is short.
GLANCING = (Effort(32, 2, by_level=False, lots=1),)
SKETCHING = (Effort(64, 3, by_level=False, lots=2), Effort(1, 1), PROVING[-1])
WIDENING = (
    Effort(512, 3, by_level=False, lots=4),
    Effort(16, 1),
    Effort(512, 3, by_level=False, lots=1),
    Effort(8192, 2, by_level=False, lots=4),
    Effort(128, 1),
    Try(share=1, capacity=2**19, breadth=4096),
    Effort(2**17, 4096),
)
SLOW_TABLE_WORK = 2 * 10**9  # in entries compared
GLANCE_WORK, SKETCH_WORK, PRICING_WORK = 3 * 10**6, 10**7, 2 * 10**8  # in steps priced


def search(request: Request[Management]) -> Iterator[Progress]:
    start = rules.state_after(request.instance, request.keep)
    if start.turn == request.instance.turns:
        yield Progress(bound=rules.score(request.instance, start))
        return
    hunt = _Hunt(request, start)
    table = shelf.table_for(request.instance, hunt.caps)
    yield Progress()
    terms = table.terms if table else terms_of(request.instance)
    if not table or table.work_towards(start.turn) > SLOW_TABLE_WORK:
        yield from hunt.with_prices(terms, GLANCE_WORK, GLANCING)  # something to show meanwhile
    if table:
        yield from hunt.with_table(table, PROVING)
    yield from hunt.with_prices(terms, SKETCH_WORK, SKETCHING)
    if table:
        yield from hunt.with_table(table, WIDENING)
    yield from hunt.with_prices(terms, PRICING_WORK, WIDENING)
    if not hunt.proven:
        yield Progress(note=_("These rules allow too many positions to prove the best score."))


class _Hunt:
    """The best score and bound so far, and the ways to close the gap. Once it is closed they do nothing."""

    def __init__(self, request: Request[Management], start: rules.State) -> None:
        self.request, self.start = request, start
        self.caps = _caps(request, start)
        self.idle = rules.score(request.instance, start)
        self.score = self.idle if request.to_beat is None else request.to_beat
        self.bound = UNLIMITED
        self.path: Sequence[Move] = ()  # empty while the best plan is the one that was handed in

    @property
    def proven(self) -> bool:
        return self.bound == self.score

    def with_table(self, table: Table, schedule: Schedule) -> Iterator[Progress]:
        if not self.proven:
            while table.work_towards(self.start.turn):
                table.fill_towards(self.start.turn)
                yield Progress()
            yield from self._follow(table.terms, table.outlook, schedule)

    def with_prices(self, terms: Terms, work: int, schedule: Schedule) -> Iterator[Progress]:
        if not self.proven:
            from core.games.management.exact.prices import (
                price_stock,  # seldom needed, so kept out of start-up
            )

            outlook = yield from price_stock(terms, self.start, self.caps, work)
            yield from self._follow(terms, outlook, schedule)

    def _follow(self, terms: Terms, outlook: Outlook, schedule: Schedule) -> Iterator[Progress]:
        company = company_of(terms, outlook, self.start)
        yield self._take(Finding([], -UNLIMITED, int(company["estimate"])))
        for limits in schedule:
            if not self.proven:
                yield from self._run(terms, outlook, company, limits)
        if self.proven and (self.request.near or not self._looks_natural()):
            yield from self._run(terms, outlook, company, CHOOSING)

    def _run(
        self, terms: Terms, outlook: Outlook, company: Record, limits: Try | Effort
    ) -> Iterator[Progress]:
        if isinstance(limits, Try):
            sought = max(self.score + 1, self.bound - int(limits.share * (self.bound - self.score)))
            found = yield from best_first(terms, outlook, company, sought, limits)
        else:
            wishes = wishes_of(self.request.instance, self.request.near)
            found = yield from sweep(terms, outlook, company, self.score, wishes, limits)
        yield self._take(found)
        log.info("%s: best %d, at most %d", limits, self.score, self.bound)

    def _take(self, found: Finding) -> Progress:
        self.score, self.bound = max(self.score, found.score), min(self.bound, found.bound)
        if not found.path:
            return Progress(bound=self.bound)
        self.path = found.path
        steps = plan_of(self.request.instance, self.start, found.path, self.request.near)
        return Progress([*self.request.keep, *steps], self.bound)

    def _looks_natural(self) -> bool:
        """Whether the plan in hand is whole, takes no free step, and waits only at the end."""
        if not self.path:
            return self.score > self.idle
        waits_early = any(move.kind == WAIT != later.kind for move, later in pairwise(self.path))
        return not waits_early and all(move.money or move.kind == WAIT for move in self.path)


def _caps(request: Request[Management], start: rules.State) -> list[int]:
    """Stock caps that take in the start, and with one product, the piles that the player likes to make."""
    instance, wanted = request.instance, list(start.stock)
    caps = stock_caps(instance)
    if len(caps) == 1 and not instance.cards:
        changes = [
            step["units"] * (1 if step["do"] == "buy" else -1) for step in request.near if "units" in step
        ]
        wanted[0] = max(wanted[0], min(8 * caps[0], max(accumulate(changes, initial=0))))
    for product, units in enumerate(wanted):
        while caps[product] < units:
            caps[product] = 2 * caps[product] + 1  # so that a review needs few tables
    return caps if instance.storage is None else [min(cap, instance.storage) for cap in caps]
