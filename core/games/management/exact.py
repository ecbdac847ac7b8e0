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
from core.games.management.best_first import best_first
from core.games.management.company import Finding, company_of
from core.games.management.instance import Management
from core.games.management.moves import WAIT, Move
from core.games.management.outlook import Outlook
from core.games.management.steps import plan_of, wishes_of
from core.games.management.table import Table
from core.games.management.terms import UNLIMITED, Terms, stock_caps, terms_of
from core.i18n import _
from core.search import Progress, Request, log

# A* is tried with these: the share of the gap to look in, the most companies, and the breadth.
# The best plan is usually just under the bound, and looking only there spares most of the work.
TRIES = ((1 / 32, 2**14, 256), (1, 2**15, 256), (1, 2**19, 4096))
CHOOSING = Effort(width=256, breadth=256)
WIDENING = (Effort(4, 16), Effort(32, 32), Effort(256, 128), Effort(4096, 1024), Effort(2**17, 4096))
SKETCHING = Effort(width=1, breadth=8)
# In entries compared, and in steps priced.
SLOW_TABLE_WORK = 10**10
SKETCH_WORK, PRICING_WORK = 2 * 10**6, 3 * 10**8


def search(request: Request[Management]) -> Iterator[Progress]:
    start = rules.state_after(request.instance, request.keep)
    if start.turn == request.instance.turns:
        yield Progress(bound=rules.score(request.instance, start))
        return
    hunt = _Hunt(request, start)
    if table := shelf.table_for(request.instance, hunt.caps):
        yield from hunt.with_table(table)
    else:
        yield Progress()
        terms = terms_of(request.instance)
        yield from hunt.with_prices(terms, SKETCH_WORK, [SKETCHING])
        yield from hunt.with_prices(terms, PRICING_WORK, WIDENING)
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
        terms, outlook, turn = table.terms, table.outlook, self.start.turn
        if (table.first_filled - turn) * table.layout.turn_work > SLOW_TABLE_WORK:
            yield from self.with_prices(terms, SKETCH_WORK, [SKETCHING])  # something to show meanwhile
        while table.first_filled > turn:
            table.fill_towards(turn)
            yield Progress()
        company = company_of(terms, outlook, self.start)
        self.bound = min(self.bound, int(company["estimate"]))
        found = Finding([], -UNLIMITED, self.bound)
        for share, capacity, breadth in TRIES:
            if self.proven:
                break
            sought = max(self.score + 1, self.bound - int(share * (self.bound - self.score)))
            found = yield from best_first(terms, outlook, company, sought, capacity, breadth)
            log.info("A* for %d or more: no plan scores above %d", sought, found.bound)
            yield self._take(found)
        if not self.proven:
            yield from self._widen(terms, outlook, WIDENING)
        elif self.request.near or not self._has_natural_plan(found.path):
            yield from self._sweep(terms, outlook, CHOOSING)

    def with_prices(self, terms: Terms, work: int, efforts: Sequence[Effort]) -> Iterator[Progress]:
        from core.games.management.prices import price_stock  # seldom needed, so kept out of start-up

        if not self.proven:
            outlook = yield from price_stock(terms, self.start, self.caps, work)
            self.bound = min(self.bound, int(company_of(terms, outlook, self.start)["estimate"]))
            yield Progress(bound=self.bound)
            yield from self._widen(terms, outlook, efforts)

    def _has_natural_plan(self, path: Sequence[Move]) -> bool:
        """With no path, the plan is the one that was handed in, or the empty one."""
        if not path:
            return self.score > self.idle
        waits_early = any(move.kind == WAIT != later.kind for move, later in pairwise(path))
        return not waits_early and all(move.money or move.kind == WAIT for move in path)

    def _widen(self, terms: Terms, outlook: Outlook, efforts: Sequence[Effort]) -> Iterator[Progress]:
        for effort in efforts:
            yield from self._sweep(terms, outlook, effort)
            if self.proven:
                return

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
