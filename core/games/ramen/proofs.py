"""Two ways to prove that no layout beats the best. Either is enough, and exact.py explains both."""

from bisect import bisect_right
from math import log

from core.games.ramen.instance import Step
from core.games.ramen.tree import Remainder, Tree

GROWTH = 2.5  # about how much longer a sweep takes for each further cell of waste
LAST_GAP = 4  # the last cells are shared out in one sweep a side


class Standing:
    """The best layout known and the best bound, of the shops that are not kept."""

    def __init__(self, remainder: Remainder, best: int) -> None:
        self.room = remainder.room
        self.most_worth = remainder.most_worth()
        self.best = best
        self.bound = self.most_worth[max(self.room - 1, 0)]  # some cell is a door
        self.news: list[Step] | None = None  # a layout yet to be reported

    @property
    def least_area(self) -> int:
        """Of any set of shops that beats the best."""
        return bisect_right(self.most_worth, self.best)

    def limit_to(self, bound: int) -> None:
        """No layout better than the best is worth more than that."""
        self.bound = min(self.bound, max(bound, self.best))

    def advance(self, tree: Tree, work: int) -> tuple[bool, int]:
        ended, done = tree.advance(self.best, self.least_area, work)
        if tree.best > self.best:
            self.best, self.news = tree.best, list(tree.steps())
        return ended, done


class LargestFirst:
    def __init__(self, remainder: Remainder, standing: Standing) -> None:
        self.standing = standing
        self.tree = Tree(remainder)
        if remainder.is_symmetric():
            self.tree.ignore_half_turns()
        self.tree.start()

    def advance(self, work: int) -> None:
        if self.standing.advance(self.tree, work)[0]:
            self.standing.limit_to(0)


class Pincer:
    def __init__(self, remainder: Remainder, standing: Standing) -> None:
        self.standing = standing
        self.symmetric = remainder.is_symmetric()
        self.trees = [Tree(remainder, upside_down) for upside_down in (False, True)[: 2 - self.symmetric]]
        for tree in self.trees:
            tree.sweep_first_half()
        self.wastes = [0, 0]  # by half, the least that a better layout wastes there
        self.costs = [1, 1]  # by half, the work of its latest sweep
        self._start_sweep()

    @property
    def gap(self) -> int:
        """How much more waste has to be proven."""
        return self.standing.room - self.standing.least_area + 1 - sum(self.wastes)

    def log_work_left(self) -> float:
        """A rough forecast."""
        return (log(self.costs[0] * self.costs[1]) + self.gap * log(GROWTH)) / 2

    def advance(self, work: int) -> None:
        standing = self.standing
        while work > 0 and self.gap > 0:
            ended, done = standing.advance(self.trees[self.side], work)
            work -= done
            self.spent += done
            if ended:
                for side in (0, 1) if self.symmetric else (self.side,):
                    self.wastes[side], self.costs[side] = self.aim, self.spent
                self._start_sweep()
        standing.limit_to(standing.most_worth[max(standing.room - sum(self.wastes), 0)])

    def _start_sweep(self) -> None:
        side = self.side = int(self.costs[1] < self.costs[0])
        stride = 1
        if 1 < (gap := self.gap) <= LAST_GAP:
            lead = log(self.costs[1 - side] / self.costs[side], GROWTH)
            stride = min(gap, int((gap + lead + 1) / 2))
        self.aim, self.spent = self.wastes[side] + stride, 0
        self.trees[side].start(self.wastes[side], self.aim - 1, self.wastes[1 - side])
