"""The two exact searches, and the incumbent that they share. __init__.py explains their methods."""

from bisect import bisect_right
from math import inf, log

from core.games.ramen.exact.tree import Subproblem, Tree
from core.games.ramen.instance import Step

# Each sweep repeats the work of the last, so it should take several times as long, as in iterative deepening.
GROWTH = 2.5  # one more cell of waste often costs about this factor
LAST_STEPS = 4  # when this few steps of waste are left to prove, each half takes its part in one sweep


class Incumbent:
    """The best layout found so far, and the best upper bound. Both count only the shops that are not kept."""

    def __init__(self, subproblem: Subproblem, best: int) -> None:
        self.free_cells = subproblem.free_cells
        self.most_worth = subproblem.most_worth()  # [area]
        self.best = best
        self.bound = self.most_worth[max(self.free_cells - 1, 0)]  # some cell is a door
        self.unreported: list[Step] | None = None  # the best layout, until it has been reported

    @property
    def least_area(self) -> int:
        """The least area of any set of shops that is worth more than the best layout."""
        return bisect_right(self.most_worth, self.best)

    def limit_to(self, bound: int) -> None:
        """Record that no layout is worth more than this bound, unless the best layout itself is."""
        self.bound = min(self.bound, max(bound, self.best))

    def advance(self, tree: Tree, work: int) -> tuple[bool, int]:
        ended, done = tree.advance(self.best, self.least_area, work)
        if tree.best > self.best:
            self.best, self.unreported = tree.best, list(tree.steps())
        return ended, done


class LargestFirst:
    def __init__(self, subproblem: Subproblem, incumbent: Incumbent) -> None:
        self.incumbent = incumbent
        self.spent = 0
        self.tree = Tree(subproblem)
        if subproblem.is_symmetric():
            self.tree.ignore_half_turns()
        self.tree.start()

    def work_left(self) -> float:
        """A rough forecast, from the share of the tree that has been searched."""
        done = self.tree.share_done()
        return self.spent * (1 - done) / done if done else inf

    def advance(self, work: int) -> None:
        ended, done = self.incumbent.advance(self.tree, work)
        self.spent += done
        if ended:
            self.incumbent.limit_to(0)


class _Half:
    def __init__(self, subproblem: Subproblem, upside_down: bool) -> None:
        self.tree = Tree(subproblem, upside_down)
        self.tree.sweep_first_half()
        self.waste = 0  # the least that a better layout wastes here
        self.cost = 1  # the work of the longest sweep
        self.waste_step = 1  # how much to raise the limit for the next sweep
        self.sweeps: list[tuple[int, int]] = []  # the waste and the cost after each

    def record_sweep(self, waste: int) -> None:
        self.waste = waste
        before = bisect_right(self.sweeps, self.cost / GROWTH, key=lambda sweep: sweep[1])
        # Two thirds of the rise that last made the cost grow by GROWTH, since too large a step is expensive.
        self.waste_step = max(1, 2 * (waste - self.sweeps[before - 1][0]) // 3) if before else 1
        self.sweeps.append((waste, self.cost))


class TwoHalves:
    def __init__(self, subproblem: Subproblem, incumbent: Incumbent) -> None:
        self.incumbent = incumbent
        self.spent = 0
        self.swept = _Half(subproblem, upside_down=False)
        self.other = self.swept if subproblem.is_symmetric() else _Half(subproblem, upside_down=True)
        self._start_sweep()

    @property
    def gap(self) -> int:
        """How much more waste has to be proven."""
        return self.incumbent.free_cells - self.incumbent.least_area + 1 - self.swept.waste - self.other.waste

    def can_end_within(self, work: float) -> bool:
        """A rough forecast, which assumes that each sweep takes GROWTH times as long as the last."""
        steps = self.gap / (self.swept.waste_step + self.other.waste_step)
        return log(self.swept.cost * self.other.cost) / 2 + steps * log(GROWTH) < log(work)

    def advance(self, work: int) -> None:
        incumbent, until = self.incumbent, self.spent + work
        while self.spent < until and self.gap > 0:
            ended, done = incumbent.advance(self.swept.tree, until - self.spent)
            self.spent += done
            self.swept.cost = max(self.swept.cost, self.spent - self.started)
            if ended:
                self.swept.record_sweep(self.target_waste)
                self._start_sweep()
        most_area = max(incumbent.free_cells - self.swept.waste - self.other.waste, 0)
        incumbent.limit_to(incumbent.most_worth[most_area])

    def _start_sweep(self) -> None:
        """Start the next sweep, on the half that has been cheaper to sweep."""
        if self.other.cost < self.swept.cost:
            self.swept, self.other = self.other, self.swept
        swept, other, gap = self.swept, self.other, self.gap
        waste_step = swept.waste_step
        if gap <= LAST_STEPS * min(waste_step, other.waste_step):
            # Divide the gap so that the last sweeps of the two halves cost about the same.
            waste_step = int((gap + 1 + waste_step * log(other.cost / swept.cost, GROWTH)) / 2)
        self.target_waste, self.started = swept.waste + min(waste_step, gap), self.spent
        swept.tree.start(swept.waste, self.target_waste - 1, other.waste)
