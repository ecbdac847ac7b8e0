"""The best gain from every turn, level and stock if cash never ran out, filled from the last turn back.

Ignoring cash only adds plans, so the table is an upper bound; once cash stops binding it is as good
as exact. Entries have 16 bits, so that a vector holds many. A turn's entries count down from its
best one, in a unit of money chosen to fit, and whatever is rounded or cut off is moved upwards,
which keeps the bound true.
"""

import threading
from typing import NamedTuple

import numpy as np

from core.compiled import clock
from core.compiled.kernels import inlined, lean_kernel
from core.games.management.exact.layout import LINK, STRIDE, Layout, link_block, next_stock
from core.games.management.exact.outlook import Outlook, cell_of
from core.games.management.exact.terms import UNLIMITED, Record, Terms, best_sale, record_type

DEPTH = 16_000  # entries lie from -DEPTH to 0 and gains within ±DEPTH, so their sums fit
SLICE_WORK = 2**25  # in entries compared
SLICE_LINKS = 2**13  # followed between two looks at the work done

# The first turn that is filled, the next link of the turn before it, and the offers last priced.
CURSOR = record_type("filled link first_offer end_offer")


class Workbench(NamedTuple):
    cursor: np.ndarray  # CURSOR[1]
    links: np.ndarray  # LINK[]
    gains: np.ndarray  # int16[move, entry]; -DEPTH, which never beats waiting, where the move is illegal
    takings: np.ndarray  # int64[sale, chip band]: the most that it brings in any market this turn
    stocks: np.ndarray  # int64[2, product]: a stock, and what spoiling leaves of it
    spoiled: np.ndarray  # int64[cell]: the cell that spoiling leads to


class Table:
    """Threads may share one: each fills whichever turns are next."""

    def __init__(self, terms: Terms, layout: Layout) -> None:
        self.terms, self.layout = terms, layout
        levels, turns = layout.levels, len(terms.days)
        # Links run on past the last cell.
        entries = np.empty((turns + 1, layout.entries + levels.size + STRIDE), np.int16)
        entries[turns, : layout.entries], entries[turns, layout.entries :] = 0, -DEPTH
        floor, unit = np.zeros(turns + 1, np.int64), _unit(terms, layout)
        self.outlook = Outlook(levels.power, levels.chips, layout.caps, floor, unit, layout.ranks, entries)
        self.first_filled = turns
        self._unlinked: np.ndarray | None = np.zeros_like(layout.caps)  # the first stock without links
        self._blocks: list[np.ndarray] = []
        self._workbench: Workbench | None = None
        self._lock = threading.Lock()

    @staticmethod
    def size(terms: Terms, layout: Layout) -> int:
        """About how many bytes one takes."""
        small = sum(array.nbytes for array in (layout.ranks, *terms))
        return 2 * (len(terms.days) + 1) * layout.entries + layout.links * LINK.itemsize + small

    def work_towards(self, turn: int) -> int:
        return max(0, self.first_filled - turn) * self.layout.turn_work

    def fill_towards(self, turn: int) -> None:
        """One slice of work."""
        with clock.paused():  # the other thread may be compiling
            if not self._lock.acquire(timeout=0.005):
                return
        try:
            if self._workbench is None:
                self._link()
            else:
                self.first_filled = _fill(self.terms, self.layout, self._workbench, self.outlook, turn)
        finally:
            self._lock.release()

    def _link(self) -> None:
        if self._unlinked is not None:
            block, self._unlinked = link_block(self.layout, self._unlinked)
            self._blocks.append(block.view(np.uint32))  # plain numbers are joined much faster
        if self._unlinked is None:
            self._workbench = _workbench_for(
                self.layout, self.first_filled, np.concatenate(self._blocks).view(LINK)
            )
            self._blocks.clear()


def _workbench_for(layout: Layout, turns: int, links: np.ndarray) -> Workbench:
    return Workbench(
        np.array([(turns, 0, -1, -1)], CURSOR),
        links,
        np.full((layout.moves, layout.gains), -DEPTH, np.int16),
        np.empty((layout.first_rise, len(layout.levels.chips)), np.int64),
        np.zeros((2, len(layout.caps)), np.int64),
        np.empty(layout.entries // layout.levels.size, np.int64),
    )


def _unit(terms: Terms, layout: Layout) -> int:
    """A unit in which a sale fits, and so does the distance from a new company to a fully grown one."""
    offers, roles = terms.offers, terms.roles.tolist()
    sale = int((offers["price"] * offers["most"]).max(initial=0))
    stock = int(offers["price"].max(initial=0)) * (layout.ranks.shape[1] - 1)
    staff = sum((cost + settlement) * most for cost, settlement, _power, most, _per_turn in roles)
    hires = max(-(-most // per_turn) if per_turn else 0 for *_prices, most, per_turn in roles)
    turns = min(len(terms.days), 4 + hires + len(layout.levels.chips))
    return (turns * sale + stock + min(staff, len(terms.days) * sale)) // DEPTH + 1


@lean_kernel
def _fill(terms: Terms, layout: Layout, bench: Workbench, outlook: Outlook, first: int) -> int:
    """One slice of the work back to the first turn wanted. Returns the first turn that is filled."""
    cursor, rules, work = bench.cursor[0], terms.rules[0], 0
    if cursor.filled == rules.turns:
        _price_spending(rules, layout, outlook.unit, bench.gains)
    while cursor.filled > first and work < SLICE_WORK:
        turn = cursor.filled - 1
        day, entries, later = terms.days[turn], outlook.table[turn], outlook.table[turn + 1]
        if cursor.link == 0:
            _copy(entries, 0, later, 0, len(entries))  # waiting
            work += 4 * len(entries)
        if not day.closed:
            if (cursor.first_offer, cursor.end_offer) != (day.first_offer, day.end_offer):
                cursor.first_offer, cursor.end_offer = day.first_offer, day.end_offer
                _find_takings(rules, terms.offers[day.first_offer : day.end_offer], layout, bench.takings)
                _price_sales(layout, outlook.unit, bench.takings, bench.gains)
                work += bench.gains.size + 64 * bench.takings.size
            links = bench.links[cursor.link : cursor.link + SLICE_LINKS]
            work += _follow_links(links, bench.gains.reshape(-1), later, entries)
            cursor.link += len(links)
        if day.closed or cursor.link == len(bench.links):
            _spoil(layout, day, bench, entries)
            best = _count_down(entries[: layout.entries])
            outlook.floor[turn] = outlook.floor[turn + 1] - day.fee + outlook.unit * best
            cursor.filled, cursor.link = turn, 0
    return cursor.filled


@inlined
def _follow_links(links: np.ndarray, gains: np.ndarray, later: np.ndarray, entries: np.ndarray) -> int:
    """Returns how many entries it compared."""
    work = 0
    for link in links:
        work += link.length
        gain, entry, next_entry = np.uint64(link.gain), np.uint64(link.entry), np.uint64(link.next_entry)
        for place in range(np.uint64(link.length)):
            reached = np.int16(later[next_entry + place] + gains[gain + place])
            entries[entry + place] = max(entries[entry + place], reached)
    return work


@inlined
def _price_spending(rules: Record, layout: Layout, unit: int, gains: np.ndarray) -> None:
    power, chips, hire_cost, _outlay = layout.levels
    for product in range(rules.products):
        for units in range(1, layout.most_bought[product] + 1):
            move, gain = layout.no_trade[product] + units, _scaled(-units * rules.cost[product], unit)
            for band in range(len(power)):
                for chip_band in range(len(chips)):
                    gains[move, band * len(chips) + chip_band] = gain if units <= power[band] else -DEPTH
            _repeat(gains[move], len(power) * len(chips))
    for rise in range(len(power)):
        for band in range(len(power)):
            for chip_band in range(len(chips)):
                if rise == len(power) - 1:
                    cost = rules.chip_cost if chip_band + 1 < len(chips) else UNLIMITED
                else:
                    cost = hire_cost[band, band + rise + 1] if band + rise + 1 < len(power) else UNLIMITED
                gains[layout.first_rise + rise, band * len(chips) + chip_band] = _scaled(-cost, unit)
        _repeat(gains[layout.first_rise + rise], len(power) * len(chips))


@inlined
def _find_takings(rules: Record, offers: np.ndarray, layout: Layout, takings: np.ndarray) -> None:
    chips = layout.levels.chips
    for move in range(len(takings)):
        for chip_band in range(len(chips)):
            takings[move, chip_band] = -UNLIMITED
    for offer in offers:
        for units in range(offer.fewest, min(offer.most, layout.most_sold[offer.product]) + 1):
            move = layout.no_trade[offer.product] - units
            for chip_band in range(len(chips)):
                money = best_sale(rules, offer, chips[chip_band], units)[0]
                takings[move, chip_band] = max(takings[move, chip_band], money)


@inlined
def _price_sales(layout: Layout, unit: int, takings: np.ndarray, gains: np.ndarray) -> None:
    power, chip_bands = layout.levels.power, len(layout.levels.chips)
    for product in range(len(layout.caps)):
        for units in range(1, layout.most_sold[product] + 1):
            move = layout.no_trade[product] - units
            for chip_band in range(chip_bands):
                gain = _scaled(takings[move, chip_band], unit)
                for band in range(len(power)):
                    gains[move, band * chip_bands + chip_band] = gain if units <= power[band] else -DEPTH
            _repeat(gains[move], len(power) * chip_bands)


@inlined
def _spoil(layout: Layout, day: Record, bench: Workbench, entries: np.ndarray) -> None:
    """Give each stock the entries of what the turn's cards leave of it."""
    stock, left, sources, lost = bench.stocks[0], bench.stocks[1], bench.spoiled, 0
    for product in range(len(stock)):
        lost += day.spoil[product]
    if lost == 0:
        return
    size = layout.entries // len(sources)
    for cell in range(len(sources)):
        for product in range(len(stock)):
            left[product] = max(0, stock[product] - day.spoil[product])
        sources[cell] = cell_of(layout.ranks, left, 0, 0)
        next_stock(stock, layout.caps, layout.ranks.shape[1] - 1)  # the last one wraps round to empty
    # Less stock comes earlier, so going backwards reads each cell before it is overwritten.
    for cell in range(len(sources) - 1, 0, -1):
        _copy(entries, cell * size, entries, sources[cell] * size, size)


@inlined
def _count_down(entries: np.ndarray) -> np.int16:
    """Take the best entry off every entry, and return it."""
    best = np.int16(-DEPTH)
    for place in range(len(entries)):
        best = max(best, entries[place])
    for place in range(len(entries)):
        entries[place] = max(np.int16(entries[place] - best), np.int16(-DEPTH))
    return best


@inlined
def _scaled(money: int, unit: int) -> int:
    return max(-DEPTH, money if unit == 1 else -(-money // unit))


@inlined
def _repeat(row: np.ndarray, done: int) -> None:
    """Give every cell of a run the first one's gains."""
    while done < len(row) - STRIDE:
        _copy(row, done, row, 0, min(done, len(row) - STRIDE - done))
        done *= 2


@inlined
def _copy(target: np.ndarray, start: int, source: np.ndarray, source_start: int, length: int) -> None:
    # Unsigned places spare numba's check for negative ones, which would stop vectorising.
    for place in range(np.uint64(length)):
        target[np.uint64(start) + place] = source[np.uint64(source_start) + place]
