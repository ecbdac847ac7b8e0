"""Lower bounds by Lagrangian relaxation, with a price on each line.

Give every line a price, and let each queen take its cheapest cell as if the other queens did not exist. The
true cost of a line is its base price for the first new queen, one UNIT more for the second, two more for the
third, and so on. A price above the base price may therefore charge the first few queens too much. The most
that it can *overcharge* depends only on that line. So, for any prices, the total price of the cheapest cells
less every line's overcharge is a lower bound on the true cost.

The *allowance* is the most that the remaining queens may cost. If the bound is above it, the node is pruned.
Otherwise a cell is closed if choosing it would raise the bound above the allowance (reduced-cost fixing).

The subgradient method improves the prices. It raises the price of a line that several queens choose, and
lowers that of a line that none chooses. This moves the bound towards that of the linear programme.

The search for the nearest board also charges `move_price` for every cell that is not on its queen's preferred
row. Its allowance then covers the conflicts and the moves together.
"""

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.games.queens.exact.candidates import ROW, UNIT, Tree

MOMENTUM = 0.9  # this share of the last direction is added to the next, so that prices do not zigzag
OVERSHOOT = UNIT // 16  # each step aims this far above the allowance, since pruning needs to pass it
MIN_SQUARED_NORM = 0.01  # with a shorter direction, the prices have stopped changing
MAX_WORK = 4_000_000  # for one node, so that a slice stays short
INDEX_BITS = 12  # enough for the cells of one queen, within MAX_CELLS
MAX_SURCHARGE = UNIT * 2**11  # keeps every sum far from overflow


@inlined
def price_of(tree: Tree, prices: np.ndarray, move_price: int, queen: int, index: int) -> int:
    cells = tree.cells
    lines = prices[cells[queen, index, 0]] + prices[cells[queen, index, 1]] + prices[cells[queen, index, 2]]
    return lines + move_price * (cells[queen, index, ROW] != tree.preferred[queen])


@inlined
def swap_cells(tree: Tree, queen: int, first: int, second: int) -> None:
    cells = tree.cells
    for place in range(4):
        cells[queen, first, place], cells[queen, second, place] = (
            cells[queen, second, place],
            cells[queen, first, place],
        )


@kernel
def pick_cheapest_cells(tree: Tree, prices: np.ndarray, move_price: int) -> int:
    """Let every queen take its cheapest cell, and return what they pay together."""
    depth, total, cells_read = tree.count.depth, 0, 0
    for queen in range(len(tree.preferred)):
        cells = tree.open[depth, queen]
        if cells == 0:
            continue
        least = 2**62
        for index in range(cells):
            # The index is stored in the low bits, so that the loop needs no branch.
            least = min(least, price_of(tree, prices, move_price, queen, index) << INDEX_BITS | index)
        for place in range(3):
            tree.demand[tree.cells[queen, least % 2**INDEX_BITS, place]] += 1
        tree.cheapest[queen] = least >> INDEX_BITS
        total += least >> INDEX_BITS
        cells_read += cells + 4
    tree.count.work -= cells_read
    return total


@kernel
def close_costly_cells(tree: Tree, prices: np.ndarray, move_price: int, margin: int) -> None:
    """Close the cells that cost over `margin` more than their queen's cheapest.

    Call it after `pick_cheapest_cells`, with the same prices.
    """
    depth = tree.count.depth
    for queen in range(len(tree.preferred)):
        kept = 0
        for index in range(tree.open[depth, queen]):
            affordable = price_of(tree, prices, move_price, queen, index) <= tree.cheapest[queen] + margin
            swap_cells(tree, queen, index, kept)
            kept += affordable
        tree.count.work -= 2 * tree.open[depth, queen]
        tree.open[depth, queen] = kept


@kernel
def improve_prices(
    tree: Tree, prices: np.ndarray, move_price: int, allowance: int, allow_conflicts: bool, rounds: int
) -> bool:
    """Improve the prices and close cells by them. Returns False if the allowance cannot be met.

    Without `allow_conflicts`, each line may take at most one more queen.
    """
    base, demand, direction = tree.base_prices, tree.demand, tree.direction
    shared = tree.shared[: tree.count.shared]
    for line in range(tree.count.lines + 1):
        prices[line] = max(prices[line], base[line]) if tree.cell_counts[line] > 1 else base[line]
        demand[line], direction[line] = 0, 0
    last_work = tree.count.work - MAX_WORK
    while True:
        bound, squared_norm = pick_cheapest_cells(tree, prices, move_price), 0.0
        for line in shared:
            surcharge = prices[line] - base[line]
            overcharged, overcharge = _overcharge(surcharge, allow_conflicts)
            bound -= overcharge
            excess = demand[line] - max(overcharged, 1) + MOMENTUM * direction[line]
            direction[line] = excess if surcharge > 0 else max(excess, 0)
            squared_norm += direction[line] ** 2
            demand[line] = 0
        tree.count.work -= 3 * len(shared)
        rounds -= 1
        if bound > allowance:
            return False
        if rounds == 0 or squared_norm < MIN_SQUARED_NORM or tree.count.work < last_work:
            close_costly_cells(tree, prices, move_price, allowance - bound)
            return True
        step_size = (allowance + OVERSHOOT - bound) / squared_norm
        for line in shared:
            surcharge = prices[line] - base[line] + int(step_size * direction[line])
            prices[line] = base[line] + min(max(surcharge, 0), MAX_SURCHARGE)


@inlined
def _overcharge(surcharge: int, allow_conflicts: bool) -> tuple[int, int]:
    """How many queens a price this far above the base price can overcharge, and by how much in total."""
    queens = (surcharge + UNIT - 1) // UNIT if allow_conflicts else min(surcharge, 1)
    return queens, queens * surcharge - UNIT * (queens * (queens - 1) // 2)
