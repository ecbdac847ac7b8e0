"""The exact search for any number of blueprints at once, in passes of growing width."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from core.games.geodes.exact.best_first import MAX_SCORE, Tasks, advance, empty_tree
from core.games.geodes.exact.bounds import Table, empty_table
from core.games.geodes.instance import STEPS, Blueprint, Step
from core.games.geodes.positions import WAIT
from core.games.geodes.rules import START, State

# The last is no limit at all, since memory runs out first.
WIDTHS = (1 << 7, 1 << 10, 1 << 13, 1 << 16, 1 << 24)
STEP_BY_INDEX = np.array(STEPS, object)


class Batch:
    """Blueprints of one length. Iterate over `run()`, and read the answers at any time.

    `scores[i]` is the score of `plans()[i]`. It is proven once it equals `bounds[i]`. Plans that score
    under `at_least` are not looked for, so a lower score only says that there is no plan yet.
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
        # Neighbours with the same prices share their tables.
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
        """How many are."""
        return int(np.count_nonzero(self.scores == self.bounds))

    def plans(self) -> list[list[Step]]:
        """Each has one step for each minute from the start."""
        return STEP_BY_INDEX.take(self._tasks.plans).tolist()

    def _pass(self, order: np.ndarray, width: int, tables: tuple[Table, Table]) -> Iterator[None]:
        tree = empty_tree(self.minutes, width)
        over = False
        while not over:
            over = advance(self._tasks, order, tree, *tables)
            yield
