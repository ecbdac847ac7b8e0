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

from core.games.management import rules, shelf
from core.games.management.beam import Effort, sweep
from core.games.management.best_first import Try, best_first
from core.games.management.company import Finding, company_of
from core.games.management.instance import Management
from core.games.management.moves import WAIT, Move
from core.games.management.outlook import Outlook
from core.games.management.steps import plan_of, wishes_of
from core.games.management.table import Table
from core.games.management.terms import UNLIMITED, Terms, stock_caps, terms_of
from core.i18n import _
from core.search import Progress, Request, log

# The best plan is usually just under the bound, and looking only there spares most of the work.
QUICK_TRIES = (Try(share=1 / 32, capacity=2**14, breadth=256), Try(share=1, capacity=2**15, breadth=256))
LONG_TRY = Try(share=1, capacity=2**19, breadth=4096)
CHOOSING = Effort(width=256, breadth=256, capacity=2**15)
# Few amounts and one shared width find the best plans; a width for each level does where cash is short.
GLANCING = Effort(16, 2, by_level=False, lots=1)
SKETCHING = (Effort(64, 3, by_level=False, lots=2), Effort(1, 1))
WIDENING = (Effort(512, 3, by_level=False, lots=4), Effort(16, 1), Effort(512, 3, by_level=False, lots=1))
EXHAUSTING = (Effort(8192, 2, by_level=False, lots=4), Effort(128, 1), Effort(2**17, 4096))
SLOW_TABLE_WORK = 2 * 10**9  # in entries compared
GLANCE_WORK, SKETCH_WORK, PRICING_WORK = 10**6, 10**7, 3 * 10**8  # in steps priced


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
        yield from hunt.with_prices(terms, GLANCE_WORK, [GLANCING])  # something to show meanwhile
    if table:
        yield from hunt.with_table(table)
    else:
        yield from hunt.with_prices(terms, SKETCH_WORK, SKETCHING, QUICK_TRIES[1:])
    yield from hunt.with_prices(terms, PRICING_WORK, WIDENING + EXHAUSTING)
    if not hunt.proven:
        yield Progress(note=_("These rules allow too many positions to prove the best score."))


class _Hunt:
    """The best score and bound so far, and the ways to close the gap."""

    def __init__(self, request: Request[Management], start: rules.State) -> None:
        self.request, self.start = request, start
        self.caps = _caps(request, start)
        self.idle = rules.score(request.instance, start)
        self.score = self.idle if request.to_beat is None else request.to_beat
        self.bound = UNLIMITED

    @property
    def proven(self) -> bool:
        return self.bound == self.score

    def with_table(self, table: Table) -> Iterator[Progress]:
        while not self.proven and table.work_towards(self.start.turn):
            table.fill_towards(self.start.turn)
            yield Progress()
        if self.proven:
            return
        terms, outlook = table.terms, table.outlook
        yield from self._prove(terms, outlook, QUICK_TRIES)
        yield from self.with_prices(terms, SKETCH_WORK, SKETCHING)  # tighter, where cash is very short
        yield from self._widen(terms, outlook, WIDENING)
        yield from self._prove(terms, outlook, [LONG_TRY])
        yield from self._widen(terms, outlook, EXHAUSTING)

    def with_prices(
        self, terms: Terms, work: int, efforts: Sequence[Effort], tries: Sequence[Try] = ()
    ) -> Iterator[Progress]:
        if not self.proven:
            from core.games.management.prices import price_stock  # seldom needed, so kept out of start-up

            outlook = yield from price_stock(terms, self.start, self.caps, work)
            yield from self._widen(terms, outlook, efforts)
            yield from self._prove(terms, outlook, tries)

    def _prove(self, terms: Terms, outlook: Outlook, tries: Sequence[Try]) -> Iterator[Progress]:
        if self.proven:
            return
        company = company_of(terms, outlook, self.start)
        found = Finding([], -UNLIMITED, int(company["estimate"]))
        yield self._take(found)
        for attempt in tries:
            if not self.proven:
                sought = max(self.score + 1, self.bound - int(attempt.share * (self.bound - self.score)))
                found = yield from best_first(terms, outlook, company, sought, attempt)
                log.info("A* for %d or more: no plan scores above %d", sought, found.bound)
                yield self._take(found)
        if self.proven and (self.request.near or not self._has_natural_plan(found.path)):
            yield from self._sweep(terms, outlook, CHOOSING)

    def _has_natural_plan(self, path: Sequence[Move]) -> bool:
        """With no path, the plan is the one that was handed in, or the empty one."""
        if not path:
            return self.score > self.idle
        waits_early = any(move.kind == WAIT != later.kind for move, later in pairwise(path))
        return not waits_early and all(move.money or move.kind == WAIT for move in path)

    def _widen(self, terms: Terms, outlook: Outlook, efforts: Sequence[Effort]) -> Iterator[Progress]:
        for effort in efforts:
            if not self.proven:
                yield from self._sweep(terms, outlook, effort)

    def _sweep(self, terms: Terms, outlook: Outlook, effort: Effort) -> Iterator[Progress]:
        company = company_of(terms, outlook, self.start)
        wishes = wishes_of(self.request.instance, self.request.near)
        found = yield from sweep(terms, outlook, company, self.score, wishes, effort)
        log.info("A pass of width %d: no plan scores above %d", effort.width, found.bound)
        yield self._take(found)

    def _take(self, found: Finding) -> Progress:
        instance, keep, near = self.request.instance, self.request.keep, self.request.near
        self.score, self.bound = max(self.score, found.score), min(self.bound, found.bound)
        plan = [*keep, *plan_of(instance, self.start, found.path, near)] if found.path else None
        return Progress(plan, self.bound)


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
