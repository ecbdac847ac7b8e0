"""Two ways to prove that no layout beats the best. Either is enough, and exact.py explains both."""

from bisect import bisect_right
from math import inf, log

from core.games.ramen.exact.tree import Remainder, Tree
from core.games.ramen.instance import Step

GROWTH = 2.5  # each sweep should take about this much longer than the last; one more cell of waste often does
LAST_STRIDES = 4  # the last few are shared out in one sweep a half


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
        self.spent = 0
        self.tree = Tree(remainder)
        if remainder.is_symmetric():
            self.tree.ignore_half_turns()
        self.tree.start()

    def work_left(self) -> float:
        """A rough forecast."""
        done = self.tree.share_done()
        return self.spent * (1 - done) / done if done else inf

    def advance(self, work: int) -> None:
        ended, done = self.standing.advance(self.tree, work)
        self.spent += done
        if ended:
            self.standing.limit_to(0)


class _Half:
    def __init__(self, remainder: Remainder, upside_down: bool) -> None:
        self.tree = Tree(remainder, upside_down)
        self.tree.sweep_first_half()
        self.waste = 0  # the least that a better layout wastes here
        self.cost = 1  # the work of the longest sweep
        self.stride = 1  # the further waste that makes a sweep GROWTH times as long, or a little less
        self.sweeps: list[tuple[int, int]] = []  # the waste and the cost after each

    def note_sweep(self, waste: int) -> None:
        self.waste = waste
        before = bisect_right(self.sweeps, self.cost / GROWTH, key=lambda sweep: sweep[1])
        self.stride = max(1, 2 * (waste - self.sweeps[before - 1][0]) // 3) if before else 1
        self.sweeps.append((waste, self.cost))


class Pincer:
    def __init__(self, remainder: Remainder, standing: Standing) -> None:
        self.standing = standing
        self.spent = 0
        self.swept = _Half(remainder, upside_down=False)
        self.other = self.swept if remainder.is_symmetric() else _Half(remainder, upside_down=True)
        self._start_sweep()

    @property
    def gap(self) -> int:
        """How much more waste has to be proven."""
        return self.standing.room - self.standing.least_area + 1 - self.swept.waste - self.other.waste

    def can_end_within(self, work: float) -> bool:
        """A rough forecast."""
        strides = self.gap / (self.swept.stride + self.other.stride)
        return log(self.swept.cost * self.other.cost) / 2 + strides * log(GROWTH) < log(work)

    def advance(self, work: int) -> None:
        standing, until = self.standing, self.spent + work
        while self.spent < until and self.gap > 0:
            ended, done = standing.advance(self.swept.tree, until - self.spent)
            self.spent += done
            self.swept.cost = max(self.swept.cost, self.spent - self.started)
            if ended:
                self.swept.note_sweep(self.aim)
                self._start_sweep()
        standing.limit_to(standing.most_worth[max(standing.room - self.swept.waste - self.other.waste, 0)])

    def _start_sweep(self) -> None:
        """On the cheaper half."""
        if self.other.cost < self.swept.cost:
            self.swept, self.other = self.other, self.swept
        swept, other, gap = self.swept, self.other, self.gap
        stride = swept.stride
        if gap <= LAST_STRIDES * min(stride, other.stride):
            stride = int((gap + 1 + stride * log(other.cost / swept.cost, GROWTH)) / 2)
        self.aim, self.started = swept.waste + min(stride, gap), self.spent
        swept.tree.start(swept.waste, self.aim - 1, other.waste)
