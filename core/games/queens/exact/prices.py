"""Lower bounds from prices on the lines (a Lagrangian relaxation).

Give every line a price, and let each queen take its cheapest cell as if it were alone. The queens
that join a line really pay its toll, then one UNIT more, then two, and so on. So the price overcharges
them by at most a refund that depends on that line alone, and the queens' cheapest cells less all the
refunds is a lower bound, whatever the prices. A cell that is dearer than its queen's cheapest by more
than the room left under the allowance can be closed. Prices rise where queens crowd and fall where none
come, which drives the bound towards that of the linear programme.

The search for the nearest board also charges a price, `move`, for every cell off its queen's wished row,
and its allowance covers the conflicts and the moves together.
"""

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.games.queens.exact.candidates import ROW, UNIT, Tree

MOMENTUM = 0.9  # the share of a price's last change that carries into the next
OVERSHOOT = UNIT // 16  # how far past the allowance each change of prices aims
MAX_WORK = 4_000_000  # for one node, so that a slice stays short
INDEX_BITS = 12  # enough for the cells of one queen, within MAX_CELLS
MAX_SURCHARGE = UNIT * 2**11  # keeps every sum far from overflow


@inlined
def price_of(tree: Tree, prices: np.ndarray, move: int, queen: int, index: int) -> int:
    cells = tree.cells
    lines = prices[cells[queen, index, 0]] + prices[cells[queen, index, 1]] + prices[cells[queen, index, 2]]
    return lines + move * (cells[queen, index, ROW] != tree.wishes[queen])


@inlined
def swap_cells(tree: Tree, queen: int, first: int, second: int) -> None:
    cells = tree.cells
    for place in range(4):
        cells[queen, first, place], cells[queen, second, place] = (
            cells[queen, second, place],
            cells[queen, first, place],
        )


@kernel
def shop(tree: Tree, prices: np.ndarray, move: int) -> int:
    """Let every queen take its cheapest cell, and return what they pay together."""
    depth, total, looks = tree.count.depth, 0, 0
    for queen in range(len(tree.wishes)):
        cells = tree.open[depth, queen]
        if cells == 0:
            continue
        least = 2**62
        for index in range(cells):
            # The index rides in the low bits, so that the loop needs no branch.
            least = min(least, price_of(tree, prices, move, queen, index) << INDEX_BITS | index)
        for place in range(3):
            tree.demand[tree.cells[queen, least % 2**INDEX_BITS, place]] += 1
        tree.cheapest[queen] = least >> INDEX_BITS
        total += least >> INDEX_BITS
        looks += cells + 4
    tree.count.work -= looks
    return total


@kernel
def close_dear_cells(tree: Tree, prices: np.ndarray, move: int, room: int) -> None:
    """After `shop` at the same prices. Every queen keeps at least its cheapest cell."""
    depth = tree.count.depth
    for queen in range(len(tree.wishes)):
        kept = 0
        for index in range(tree.open[depth, queen]):
            affordable = price_of(tree, prices, move, queen, index) <= tree.cheapest[queen] + room
            swap_cells(tree, queen, index, kept)
            kept += affordable
        tree.count.work -= 2 * tree.open[depth, queen]
        tree.open[depth, queen] = kept


@kernel
def haggle(tree: Tree, prices: np.ndarray, move: int, allowance: int, crowding: bool, rounds: int) -> bool:
    """Improve the prices and close cells by them. Returns False if the allowance cannot be met.

    Without `crowding`, no line may take two more queens.
    """
    toll, demand, heading, shared = tree.toll, tree.demand, tree.heading, tree.shared[: tree.count.shared]
    for line in range(tree.count.lines + 1):
        prices[line] = max(prices[line], toll[line]) if tree.users[line] > 1 else toll[line]
        demand[line], heading[line] = 0, 0
    last_work = tree.count.work - MAX_WORK
    while True:
        bound, length = shop(tree, prices, move), 0.0
        for line in shared:
            surcharge = prices[line] - toll[line]
            overcharged, refund = _refund(surcharge, crowding)
            bound -= refund
            excess = demand[line] - max(overcharged, 1) + MOMENTUM * heading[line]
            heading[line] = excess if surcharge > 0 else max(excess, 0)
            length += heading[line] ** 2
            demand[line] = 0
        tree.count.work -= 3 * len(shared)
        rounds -= 1
        if bound > allowance:
            return False
        if rounds == 0 or length < 0.01 or tree.count.work < last_work:
            close_dear_cells(tree, prices, move, allowance - bound)
            return True
        stride = (allowance + OVERSHOOT - bound) / length
        for line in shared:
            surcharge = prices[line] - toll[line] + int(stride * heading[line])
            prices[line] = toll[line] + min(max(surcharge, 0), MAX_SURCHARGE)


@inlined
def _refund(surcharge: int, crowding: bool) -> tuple[int, int]:
    """How many queens a price this far above the toll can overcharge, and by how much in all."""
    queens = (surcharge + UNIT - 1) // UNIT if crowding else min(surcharge, 1)
    return queens, queens * surcharge - UNIT * (queens * (queens - 1) // 2)
