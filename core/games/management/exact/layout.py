"""The shape of the gain table, and which of its entries each move connects.

The table is arranged so that the processor can fill many entries with one vector (SIMD) instruction. These
words describe it:

- A cell belongs to one stock. Each turn has a cell for every stock that fits in the storage, in
  lexicographic order.
- An entry is one number. A cell has an entry for each level (see gain_bound.py).
- A move is a trade, which changes the cell, or a rise, which changes the level by hiring or research.
- A run is a few neighbouring cells that differ only in the stock of the last product.
- A link applies one move to one run. The cells that the move leads to are neighbours too, so a link is one
  simple loop over adjacent entries.

Moves are numbered in this order. First come the trades of each product, from its largest sale to its
largest purchase. Then come the hires, by the number of power bands that they add. Research is last.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined, lean_kernel
from core.games.management.exact.arrays import InstanceArrays, Record
from core.games.management.exact.gain_bound import Levels, cell_of, levels_of, power_steps

MAX_ENTRIES = 150 * 10**6  # 300 MB, so that one table fits in the cache
MAX_TURN_WORK = 3 * 10**8  # entries compared for one turn; a slower table would use up a solve's time
MAX_LINKS = 1_500_000  # 24 MB
BLOCK_LINKS = 2**17  # links made in one slice, so that the solver can be stopped promptly
# More bands give a tighter bound and a larger table. If not even MIN_POWER_BANDS fit, no table is made.
MAX_POWER_BANDS = 64
MIN_POWER_BANDS = 6
MAX_CHIP_BANDS = 8
RUN_ENTRIES = 4096  # 8 KiB, so that a run stays in the processor's fastest cache
GAIN_ENTRIES = 2**21  # 4 MiB, for the gains of all trades over one run

# A vector loop is fastest when its length is a multiple of STRIDE, so each link's length is rounded up.
# The extra entries must change nothing. For that, each move's row of gains ends in STRIDE entries of padding
# that mean "illegal", and a link starts so far into the row that its extra entries fall in the padding.
STRIDE = 128

# `gain`, `entry` and `next_entry` are where the link starts in the gains, in this turn's entries and in the
# next turn's entries.
LINK = np.dtype([(name, np.uint32) for name in ("gain", "entry", "next_entry", "length")])


class Layout(NamedTuple):
    levels: Levels
    caps: np.ndarray  # int64[product]: the largest stock that has a cell
    ranks: np.ndarray  # int64[product, room + 1]: see `cell_of`
    most_sold: np.ndarray  # int64[product]: the most units in one sale
    most_bought: np.ndarray  # int64[product]: the most units in one purchase
    no_trade: np.ndarray  # int64[product]: a trade's move number is this plus its change in stock
    first_rise: int  # the move number of the smallest hire
    moves: int  # how many there are
    entries: int  # in one turn
    run: int  # the most cells in one run
    gains: int  # the length of one move's row of gains: the entries of a run, and the padding
    turn_work: int  # about how many entries are compared to fill one turn
    links: int  # about how many there are


def lay_out(arrays: InstanceArrays, caps: Sequence[int]) -> Layout | None:
    """The layout with the most bands that fits the limits, or None if none fits."""
    rules = arrays.rules[0]
    room = min(int(rules["storage"]), sum(caps))
    if room > MAX_LINKS // len(caps):
        return None
    ranks, cells = _count_stocks(caps, room)
    sold, bought = (np.minimum(rules[field][: len(caps)], caps) for field in ("most_sold", "most_bought"))
    ends = np.cumsum(sold + bought + 1)
    trades = int(ends[-1])
    open_trades = min(trades, 2 * room + 1)  # an average cell lacks the stock or room for the rest
    chip_bands = min(MAX_CHIP_BANDS, int(rules["useful_chips"]) + 1)
    wanted_bands = min(MAX_POWER_BANDS, power_steps(arrays)[1] + 1)
    most_entries = min(MAX_ENTRIES // (len(arrays.days) + 1), MAX_TURN_WORK // (open_trades + wanted_bands))
    power_bands = min(wanted_bands, most_entries // (cells * chip_bands))
    if power_bands < min(wanted_bands, MIN_POWER_BANDS):
        return None
    levels = levels_of(arrays, power_bands, chip_bands)
    run = max(1, min(caps[-1] + 1, min(RUN_ENTRIES, GAIN_ENTRIES // trades) // levels.size))
    runs = _count_stocks(caps[:-1], room)[1] + (cells // run if run <= caps[-1] else 0)
    moves, entries = open_trades + power_bands, cells * levels.size
    if runs * moves > MAX_LINKS:
        return None
    numbering = (sold, bought, ends - bought - 1, trades, trades + len(levels.power))
    return Layout(
        levels,
        np.array(caps),
        ranks,
        *numbering,
        entries,
        run,
        run * levels.size + STRIDE,
        entries * moves,
        runs * moves,
    )


def _count_stocks(caps: Sequence[int], room: int) -> tuple[np.ndarray, int]:
    """The ranks for `cell_of`, and how many stocks fit. Counts stop just past MAX_ENTRIES."""
    ranks = np.empty((len(caps), room + 1), np.int64)
    ways = np.ones(room + 1, np.int64)
    for product in reversed(range(len(caps))):
        ranks[product] = ways = ways.cumsum()
        ways[caps[product] + 1 :] -= ranks[product, : max(0, room - caps[product])]
        np.minimum(ways, MAX_ENTRIES + 1, out=ways)
    return ranks, int(ways[room])


@inlined
def next_stock(stock: np.ndarray, caps: np.ndarray, room: int) -> bool:
    """Change `stock` to the next in lexicographic order. After the last, empty it and return False."""
    held = 0
    for product in range(len(caps)):
        held += stock[product]
    for product in range(len(caps) - 1, -1, -1):
        if held < room and stock[product] < caps[product]:
            stock[product] += 1
            return True
        held -= stock[product]
        stock[product] = 0
    return False


def link_block(layout: Layout, first: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
    """The links of some runs, from the stock `first` on, and the stock to continue from, if any."""
    stock, links = first.copy(), np.empty(min(layout.links, BLOCK_LINKS) + layout.moves, LINK)
    count, more = _link_runs(layout, stock, links)
    return links[:count], stock if more else None


@lean_kernel
def _link_runs(layout: Layout, stock: np.ndarray, links: np.ndarray) -> tuple[int, bool]:
    """Link runs from this stock on. Returns the number of links, and whether any run is left."""
    last, room, count = len(layout.caps) - 1, layout.ranks.shape[1] - 1, 0
    while count + layout.moves <= len(links):
        free = room
        for product in range(last):
            free -= stock[product]
        count = _link_run(layout, stock, free, links, count)
        stock[last] += layout.run
        if stock[last] > min(free, layout.caps[last]):
            stock[last] = 0
            if not next_stock(stock, layout.caps[:last], room):
                return count, False
    return count, True


@inlined
def _link_run(layout: Layout, stock: np.ndarray, free: int, links: np.ndarray, count: int) -> int:
    """Add the links of the run that starts at this stock, and return the new number of links.

    `free` is the room in the storage that the other products leave for the last one.
    """
    caps, ranks, last = layout.caps, layout.ranks, len(stock) - 1
    bands, chip_bands = len(layout.levels.power), len(layout.levels.chips)
    size, first, cell = bands * chip_bands, stock[last], cell_of(ranks, stock, 0, 0)
    end = min(first + layout.run, min(free, caps[last]) + 1)
    for product in range(last + 1):
        held = stock[product]
        most_held = end - 1 if product == last else held
        most_bought = min(layout.most_bought[product], caps[product] - held, free - first)
        for change in range(-min(layout.most_sold[product], most_held), most_bought + 1):
            skipped = max(0, -change - held)  # cells with too little to sell
            fit = min(free, caps[last]) if product == last else free
            cells = min(end, fit - change + 1) - first - skipped
            if change:
                reached = cell_of(ranks, stock, product, change + skipped)
                move = layout.no_trade[product] + change
                _link(links[count], layout, move, cells * size, (cell + skipped) * size, reached * size)
                count += 1
    for rise in range(bands - (chip_bands == 1)):
        move, level_change = layout.first_rise + rise, (rise + 1) * chip_bands if rise < bands - 1 else 1
        _link(links[count], layout, move, (end - first) * size, cell * size, cell * size + level_change)
        count += 1
    return count


@inlined
def _link(link: Record, layout: Layout, move: int, length: int, entry: int, next_entry: int) -> None:
    link.gain = (move + 1) * layout.gains - STRIDE - length
    link.entry, link.next_entry, link.length = entry, next_entry, -(-length // STRIDE) * STRIDE
