"""The gain table: the best gain from every turn, level and stock, if cash never ran out.

It is filled by dynamic programming, from the last turn back to the first. An entry is the best, over all
moves, of the move's gain plus the entry that the move leads to on the next turn. Ignoring cash only allows
more plans, so each entry is an upper bound. Once a company has enough cash, the bound is nearly exact.

Entries have 16 bits, so that one vector instruction handles many of them. To make them fit, each turn's
entries are stored relative to its best entry, in a unit of money that may be larger than 1. An amount is
always rounded up, and an entry that is too low to store is raised. Both keep the bound true.

layout.py defines the words cell, entry, move, run and link.
"""

import threading
from typing import NamedTuple

import numpy as np

from core.compiled import clock
from core.compiled.kernels import inlined, lean_kernel
from core.games.management.exact.arrays import UNLIMITED, InstanceArrays, Record, best_sale, record_type
from core.games.management.exact.gain_bound import GainBound, cell_of
from core.games.management.exact.layout import LINK, STRIDE, Layout, link_block, next_stock

# Entries are from -MAX_MAGNITUDE to 0, and gains are within ±MAX_MAGNITUDE, so a sum of two fits in 16 bits.
MAX_MAGNITUDE = 16_000
# A new company needs turns to hire and to research, and gets this many more to catch up with a large one.
# Too few would only make the bound looser.
CATCH_UP_TURNS = 4

# Work is counted in entries compared. Slices are short, so that the solver can be stopped promptly.
SLICE_WORK = 2**25
SLICE_LINKS = 2**13  # links followed between two checks of the work done
TURN_WORK_PER_ENTRY = 4  # copying, spoiling and subtracting the best all pass over a turn's entries
REVENUE_WORK = 64  # finding one sale's revenue is not a vector loop, so it counts as this many entries
LOCK_WAIT_SECONDS = 0.005  # about one slice; after that, a waiting thread yields so that it can be stopped

# What the filling remembers between slices.
#   filled: the first turn that is filled
#   link: the next link to follow for the turn before that
#   first_tier, end_tier: the price tiers that the sales' gains were last computed for
CURSOR = record_type("filled link first_tier end_tier")


class FillBuffers(NamedTuple):
    cursor: np.ndarray  # CURSOR[1]
    links: np.ndarray  # LINK[link]: the same for every turn
    gains: np.ndarray  # int16[move, entry]: an illegal move has -MAX_MAGNITUDE, which never beats waiting
    revenue: np.ndarray  # int64[trade, chip band]: the most that a sale brings in any market on this turn
    stocks: np.ndarray  # int64[2, product]: a stock, and what is left of it after spoiling
    spoiled: np.ndarray  # int64[cell]: the cell that spoiling leads to


class GainTable:
    """A table that is filled on demand. Threads may share it: each one continues where the last stopped."""

    def __init__(self, arrays: InstanceArrays, layout: Layout) -> None:
        self.arrays, self.layout = arrays, layout
        levels, turns = layout.levels, len(arrays.days)
        # Each row has padding, because a link reads and writes a little past the last cell.
        entries = np.empty((turns + 1, layout.entries + levels.size + STRIDE), np.int16)
        entries[turns, : layout.entries], entries[turns, layout.entries :] = 0, -MAX_MAGNITUDE
        base, unit = np.zeros(turns + 1, np.int64), _unit(arrays, layout)
        self.gain_bound = GainBound(
            levels.power, levels.chips, layout.caps, base, unit, layout.ranks, entries
        )
        self.first_filled = turns
        self._unlinked: np.ndarray | None = np.zeros_like(layout.caps)  # the first stock without links
        self._blocks: list[np.ndarray] = []
        self._buffers: FillBuffers | None = None
        self._lock = threading.Lock()

    @staticmethod
    def size(arrays: InstanceArrays, layout: Layout) -> int:
        """About how many bytes such a table takes."""
        small = sum(array.nbytes for array in (layout.ranks, *arrays))
        return 2 * (len(arrays.days) + 1) * layout.entries + layout.links * LINK.itemsize + small

    def work_towards(self, turn: int) -> int:
        return max(0, self.first_filled - turn) * self.layout.turn_work

    def fill_towards(self, turn: int) -> None:
        """Do one slice of the work that fills the table back to this turn."""
        with clock.paused():  # the other thread may be compiling
            if not self._lock.acquire(timeout=LOCK_WAIT_SECONDS):
                return
        try:
            if self._buffers is None:
                self._link()
            else:
                self.first_filled = _fill(self.arrays, self.layout, self._buffers, self.gain_bound, turn)
        finally:
            self._lock.release()

    def _link(self) -> None:
        if self._unlinked is not None:
            block, self._unlinked = link_block(self.layout, self._unlinked)
            self._blocks.append(block.view(np.uint32))  # NumPy joins numbers much faster than records
        if self._unlinked is None:
            self._buffers = _buffers_for(
                self.layout, self.first_filled, np.concatenate(self._blocks).view(LINK)
            )
            self._blocks.clear()


def _buffers_for(layout: Layout, turns: int, links: np.ndarray) -> FillBuffers:
    return FillBuffers(
        np.array([(turns, 0, -1, -1)], CURSOR),
        links,
        np.full((layout.moves, layout.gains), -MAX_MAGNITUDE, np.int16),
        np.empty((layout.first_rise, len(layout.levels.chips)), np.int64),
        np.zeros((2, len(layout.caps)), np.int64),
        np.empty(layout.entries // layout.levels.size, np.int64),
    )


def _unit(arrays: InstanceArrays, layout: Layout) -> int:
    """A unit of money so large that 16 bits hold any sale, and a large company's lead over a new one."""
    tiers, roles = arrays.tiers, arrays.roles.tolist()
    sale = int((tiers["price"] * tiers["most"]).max(initial=0))
    stock = int(tiers["price"].max(initial=0)) * (layout.ranks.shape[1] - 1)
    staff = sum((cost + settlement) * most for cost, settlement, _power, most, _per_turn in roles)
    hires = max(-(-most // per_turn) if per_turn else 0 for *_prices, most, per_turn in roles)
    turns = min(len(arrays.days), CATCH_UP_TURNS + hires + len(layout.levels.chips))
    return (turns * sale + stock + min(staff, len(arrays.days) * sale)) // MAX_MAGNITUDE + 1


@lean_kernel
def _fill(
    arrays: InstanceArrays, layout: Layout, buffers: FillBuffers, gain_bound: GainBound, first: int
) -> int:
    """Do one slice of the filling, back to turn `first`. Returns the first turn that is filled."""
    cursor, rules, work = buffers.cursor[0], arrays.rules[0], 0
    if cursor.filled == rules.turns:
        _set_spending_gains(rules, layout, gain_bound.unit, buffers.gains)
    while cursor.filled > first and work < SLICE_WORK:
        turn = cursor.filled - 1
        day, entries, later = arrays.days[turn], gain_bound.table[turn], gain_bound.table[turn + 1]
        if cursor.link == 0:
            _copy(entries, 0, later, 0, len(entries))  # start from the gain of waiting
            work += TURN_WORK_PER_ENTRY * len(entries)
        if not day.closed:
            if (cursor.first_tier, cursor.end_tier) != (day.first_tier, day.end_tier):
                cursor.first_tier, cursor.end_tier = day.first_tier, day.end_tier
                _find_revenue(rules, arrays.tiers[day.first_tier : day.end_tier], layout, buffers.revenue)
                _set_sale_gains(layout, gain_bound.unit, buffers.revenue, buffers.gains)
                work += buffers.gains.size + REVENUE_WORK * buffers.revenue.size
            links = buffers.links[cursor.link : cursor.link + SLICE_LINKS]
            work += _follow_links(links, buffers.gains.reshape(-1), later, entries)
            cursor.link += len(links)
        if day.closed or cursor.link == len(buffers.links):
            _spoil(layout, day, buffers, entries)
            best = _subtract_best(entries[: layout.entries])
            gain_bound.base[turn] = gain_bound.base[turn + 1] - day.fee + gain_bound.unit * best
            cursor.filled, cursor.link = turn, 0
    return cursor.filled


@inlined
def _follow_links(links: np.ndarray, gains: np.ndarray, later: np.ndarray, entries: np.ndarray) -> int:
    """The inner loop of the dynamic programming. Returns how many entries it compared."""
    work = 0
    for link in links:
        work += link.length
        gain, entry, next_entry = np.uint64(link.gain), np.uint64(link.entry), np.uint64(link.next_entry)
        for place in range(np.uint64(link.length)):
            reached = np.int16(later[next_entry + place] + gains[gain + place])
            entries[entry + place] = max(entries[entry + place], reached)
    return work


@inlined
def _set_spending_gains(rules: Record, layout: Layout, unit: int, gains: np.ndarray) -> None:
    """Set the gains of purchases, hires and research. They are the same on every turn."""
    power, chips, hire_cost, _outlay = layout.levels
    for product in range(rules.products):
        for units in range(1, layout.most_bought[product] + 1):
            move, gain = layout.no_trade[product] + units, _in_units(-units * rules.cost[product], unit)
            for band in range(len(power)):
                for chip_band in range(len(chips)):
                    gains[move, band * len(chips) + chip_band] = (
                        gain if units <= power[band] else -MAX_MAGNITUDE
                    )
            _repeat(gains[move], len(power) * len(chips))
    for rise in range(len(power)):
        for band in range(len(power)):
            for chip_band in range(len(chips)):
                if rise == len(power) - 1:
                    cost = rules.chip_cost if chip_band + 1 < len(chips) else UNLIMITED
                else:
                    cost = hire_cost[band, band + rise + 1] if band + rise + 1 < len(power) else UNLIMITED
                gains[layout.first_rise + rise, band * len(chips) + chip_band] = _in_units(-cost, unit)
        _repeat(gains[layout.first_rise + rise], len(power) * len(chips))


@inlined
def _find_revenue(rules: Record, tiers: np.ndarray, layout: Layout, revenue: np.ndarray) -> None:
    chips = layout.levels.chips
    for move in range(len(revenue)):
        for chip_band in range(len(chips)):
            revenue[move, chip_band] = -UNLIMITED
    for tier in tiers:
        for units in range(tier.fewest, min(tier.most, layout.most_sold[tier.product]) + 1):
            move = layout.no_trade[tier.product] - units
            for chip_band in range(len(chips)):
                money = best_sale(rules, tier, chips[chip_band], units)[0]
                revenue[move, chip_band] = max(revenue[move, chip_band], money)


@inlined
def _set_sale_gains(layout: Layout, unit: int, revenue: np.ndarray, gains: np.ndarray) -> None:
    power, chip_bands = layout.levels.power, len(layout.levels.chips)
    for product in range(len(layout.caps)):
        for units in range(1, layout.most_sold[product] + 1):
            move = layout.no_trade[product] - units
            for chip_band in range(chip_bands):
                gain = _in_units(revenue[move, chip_band], unit)
                for band in range(len(power)):
                    gains[move, band * chip_bands + chip_band] = (
                        gain if units <= power[band] else -MAX_MAGNITUDE
                    )
            _repeat(gains[move], len(power) * chip_bands)


@inlined
def _spoil(layout: Layout, day: Record, buffers: FillBuffers, entries: np.ndarray) -> None:
    """Give each stock the entries of the smaller stock that is left after the turn's spoil cards."""
    stock, left, sources, lost = buffers.stocks[0], buffers.stocks[1], buffers.spoiled, 0
    for product in range(len(stock)):
        lost += day.spoil[product]
    if lost == 0:
        return
    size = layout.entries // len(sources)
    for cell in range(len(sources)):
        for product in range(len(stock)):
            left[product] = max(0, stock[product] - day.spoil[product])
        sources[cell] = cell_of(layout.ranks, left, 0, 0)
        next_stock(stock, layout.caps, layout.ranks.shape[1] - 1)  # empty again after the last cell
    # Less stock comes earlier, so going backwards reads each cell before it is overwritten.
    for cell in range(len(sources) - 1, 0, -1):
        _copy(entries, cell * size, entries, sources[cell] * size, size)


@inlined
def _subtract_best(entries: np.ndarray) -> np.int16:
    """Subtract the best entry from every entry, and return it."""
    best = np.int16(-MAX_MAGNITUDE)
    for place in range(len(entries)):
        best = max(best, entries[place])
    for place in range(len(entries)):
        entries[place] = max(np.int16(entries[place] - best), np.int16(-MAX_MAGNITUDE))
    return best


@inlined
def _in_units(money: int, unit: int) -> int:
    return max(-MAX_MAGNITUDE, money if unit == 1 else -(-money // unit))


@inlined
def _repeat(row: np.ndarray, done: int) -> None:
    """Copy the first cell's gains, the first `done` in the row, to the other cells of a run."""
    while done < len(row) - STRIDE:
        _copy(row, done, row, 0, min(done, len(row) - STRIDE - done))
        done *= 2


@inlined
def _copy(target: np.ndarray, start: int, source: np.ndarray, source_start: int, length: int) -> None:
    # With a signed index numba checks for negative values, and that check prevents vector instructions.
    for place in range(np.uint64(length)):
        target[np.uint64(start) + place] = source[np.uint64(source_start) + place]
