"""The exact search for any number of blueprints at once.

A pass searches each blueprint with one limit on the width. Those that are not proven go on to a wider
pass.
"""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from core.games.geodes.exact.best_first import MAX_SCORE, Tasks, advance, empty_tree
from core.games.geodes.exact.bounds import BoundTable, empty_table
from core.games.geodes.instance import STEPS, Blueprint, Step
from core.games.geodes.positions import WAIT
from core.games.geodes.rules import START, State

# The first width proves nearly every blueprint in the puzzle's ranges. The next three are each 8 times wider,
# so the earlier passes add little to the time. The last is no limit at all, because memory runs out first.
WIDTHS = (1 << 7, 1 << 10, 1 << 13, 1 << 16, 1 << 24)
STEP_BY_INDEX = np.array(STEPS, object)


class Batch:
    """Blueprints with the same number of minutes. Iterate over `run()`, and read the answers at any time.

    `scores[i]` is the score of `plans()[i]`. It is proven once it equals `bounds[i]`. The search ignores
    plans that score less than `at_least`, so a lower number in `scores` only means that no plan has been
    found yet.
    """

    def __init__(
        self, blueprints: Sequence[Blueprint], minutes: int, start: State = START, at_least: int = 0
    ) -> None:
        self.minutes = minutes
        left = minutes - start.minute
        geodes = start.stock.geode + start.robots.geode * left
        count = len(blueprints)
        self.scores = np.full(count, max(geodes, at_least - 1), np.int64)
        self.bounds = np.full(count, MAX_SCORE, np.int64)
        self._tasks = Tasks(
            np.array([(left, *start.robots[:3], *start.stock[:3], geodes)], np.int16),
            np.fromiter(chain.from_iterable(blueprints), np.int64).reshape(count, len(Blueprint._fields)),
            self.scores,
            self.bounds,
            np.full((count, left), WAIT, np.int8),
        )

    def run(self, widths: Sequence[int] = WIDTHS) -> Iterator[None]:
        """Yields after each slice, and ends when all are proven or the widest pass is over."""
        costs = Blueprint(*self._tasks.costs.T)
        # A bound table depends only on the geode robot's price. In this order, it is refilled less often.
        order = np.lexsort((costs.geode_ore, costs.geode_obsidian))
        highest_price = int(np.max(costs.geode_ore + costs.geode_obsidian, initial=1))
        tables = empty_table(self.minutes, highest_price), empty_table(self.minutes, highest_price)
        for width in widths:
            yield from self._pass(order, width, tables)
            order = order[self.scores[order] < self.bounds[order]]
            if not len(order):
                return

    @property
    def proven(self) -> int:
        """How many blueprints have a proven best score."""
        return int(np.count_nonzero(self.scores == self.bounds))

    def plans(self) -> list[list[Step]]:
        """The best plan so far for each blueprint, with one step for each minute after the start."""
        return STEP_BY_INDEX.take(self._tasks.plans).tolist()

    def _pass(self, order: np.ndarray, width: int, tables: tuple[BoundTable, BoundTable]) -> Iterator[None]:
        tree = empty_tree(self.minutes, width)
        over = False
        while not over:
            over = advance(self._tasks, order, tree, *tables)
            yield
