"""The shape of the table: how fine it can be, and which of its entries each move joins.

A turn of the table has one cell for each stock that fits, and a cell has one entry for each level.
A move is a trade of some units of one product, or a rise by some levels. Moves are numbered: for
each product its sales and purchases, from the largest sale to the largest purchase; then hires, by
how many bands they climb; then research. A run is a few cells that differ only in the last product.
They lie side by side, and so do the cells that any one move leads to, so a link from one to the
other is a single vector loop.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined, lean_kernel
from core.games.management.exact.outlook import Levels, cell_of, levels_of, power_steps
from core.games.management.exact.terms import Record, Terms

MAX_ENTRIES = 150 * 10**6
MAX_TURN_WORK = 3 * 10**8  # entries compared for one turn
MAX_LINKS = 1_500_000
BLOCK_LINKS = 2**17  # made in one slice
MAX_POWER_BANDS = 64
MIN_POWER_BANDS = 6
MAX_CHIP_BANDS = 8
RUN_ENTRIES = 4096  # so that a run stays in the processor's first cache
GAIN_ENTRIES = 2**21  # for one run's gains from every move

# Vector loops are quickest in whole strides, so a link starts as far into its move's gains as makes
# it end with them, and runs on into a margin where nothing can be gained.
STRIDE = 128

# Where a link starts in the gains, in a turn's entries and in the next turn's.
LINK = np.dtype([(name, np.uint32) for name in ("gain", "entry", "next_entry", "length")])


class Layout(NamedTuple):
    levels: Levels
    caps: np.ndarray  # as in Outlook
    ranks: np.ndarray
    most_sold: np.ndarray  # int64[product]
    most_bought: np.ndarray
    no_trade: np.ndarray  # int64[product]: add the change in stock to get a trade's number
    first_rise: int
    moves: int
    entries: int  # in one turn
    run: int  # the most cells in one
    gains: int  # for one move: an entry for each of a run's, and the margin
    turn_work: int  # about how many entries one turn compares
    links: int  # about how many


def lay_out(terms: Terms, caps: Sequence[int]) -> Layout | None:
    """The finest table that fits the limits, if one does."""
    rules = terms.rules[0]
    room = min(int(rules["storage"]), sum(caps))
    if room > MAX_LINKS // len(caps):
        return None
    ranks, cells = _count_stocks(caps, room)
    sold, bought = (np.minimum(rules[lot][: len(caps)], caps) for lot in ("most_sold", "most_bought"))
    ends = np.cumsum(sold + bought + 1)
    trades = int(ends[-1])
    open_trades = min(trades, 2 * room + 1)  # an average cell lacks the stock or room for the rest
    chip_bands = min(MAX_CHIP_BANDS, int(rules["useful_chips"]) + 1)
    wanted = min(MAX_POWER_BANDS, power_steps(terms)[1] + 1)
    most_entries = min(MAX_ENTRIES // (len(terms.days) + 1), MAX_TURN_WORK // (open_trades + wanted))
    power_bands = min(wanted, most_entries // (cells * chip_bands))
    if power_bands < min(wanted, MIN_POWER_BANDS):
        return None
    levels = levels_of(terms, power_bands, chip_bands)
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
    """The ranks for cell_of, and the number of stocks that fit. Counts stop growing past MAX_ENTRIES."""
    ranks = np.empty((len(caps), room + 1), np.int64)
    ways = np.ones(room + 1, np.int64)
    for product in reversed(range(len(caps))):
        ranks[product] = ways = ways.cumsum()
        ways[caps[product] + 1 :] -= ranks[product, : max(0, room - caps[product])]
        np.minimum(ways, MAX_ENTRIES + 1, out=ways)
    return ranks, int(ways[room])


@inlined
def next_stock(stock: np.ndarray, caps: np.ndarray, room: int) -> bool:
    """Step to the next stock in dictionary order, if there is one."""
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
    """Links for some runs from this stock on, and the stock to go on from, if any."""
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
    """Link the run that starts at this stock. `free` is the room that the other products leave."""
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
        move, climb = layout.first_rise + rise, (rise + 1) * chip_bands if rise < bands - 1 else 1
        _link(links[count], layout, move, (end - first) * size, cell * size, cell * size + climb)
        count += 1
    return count


@inlined
def _link(link: Record, layout: Layout, move: int, length: int, entry: int, next_entry: int) -> None:
    link.gain = (move + 1) * layout.gains - STRIDE - length
    link.entry, link.next_entry, link.length = entry, next_entry, -(-length // STRIDE) * STRIDE
