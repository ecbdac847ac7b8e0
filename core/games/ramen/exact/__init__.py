"""The default solver: branch and bound, helped by a heuristic.

Two exact searches and the heuristic (rebuild/) take turns. They share the *incumbent*, which is the best
layout found so far. When either exact search ends, the incumbent is proven optimal.

Both searches reason about *waste*, the floor cells that a layout leaves free. A knapsack problem gives the
least area of any set of shops that is worth more than the incumbent. So a better layout wastes at most some
number of cells, W.

**The largest-first search** takes the largest remaining shop, and tries it in every position and then left
out. It is the faster one when a few large shops leave much waste.

**The two-halves search** divides the floor into two halves. A *sweep* visits the cells of one half in reading
order. Each cell that is still open becomes either a shop's top-left corner or waste, up to a limit on the
waste in that half. The largest-first method then completes the layout. When a sweep ends, it has proven that
every better layout wastes more than the limit in that half. The search raises the limit of the half that is
cheaper to sweep, until the two proven wastes add up to more than W. Until then, their sum gives an upper
bound. The work grows exponentially with the limit, so two sweeps with limits of about W / 2 cost far less
than one search with the limit W.

cuts.py lists the rules that prune both searches, and says why each is safe.
"""

from collections.abc import Iterator
from functools import cache
from itertools import count, islice
from typing import NamedTuple

from core.contract.search import Progress, Request
from core.games.ramen.exact.closest import closest_layout, relabelled
from core.games.ramen.exact.proofs import Incumbent, LargestFirst, TwoHalves
from core.games.ramen.exact.tree import Subproblem
from core.games.ramen.instance import Ramen, Step
from core.games.ramen.rebuild import improve

# Amounts of work, in the kernels' units (see `work` in records.py).
SLICE = 600_000  # a few milliseconds, like the heuristic's longest slice
FIRST_ROUND = 50_000  # the heuristic's slices start short and grow, so ours grow by this much a round
SEVERAL_SECONDS = 10**9
ABOUT_A_MINUTE = 10**10

VERY_FEW_SHOPS = 7  # with no more than this left to place, largest-first is the faster search
FEW_SHOPS = 16  # with more, the forecasts are too low, and the heuristic has more to find


class Shares(NamedTuple):
    """The time that each exact search gets, as a multiple of the heuristic's time."""

    largest_first: float
    two_halves: float


# A search that is expected to end gets most of the time. The forecasts are rough, so none gets 0.
BOTH_END_SOON = Shares(10, 10)  # either may be first
TWO_HALVES_ENDS_SOON = Shares(0.5, 10)
LARGEST_FIRST_ENDS_SOON = Shares(5, 2)  # two-halves keeps more, since it lowers the bound as it goes
NO_END_WITH_FEW_SHOPS = Shares(1, 1)  # nothing says which of the three will help
TWO_HALVES_ENDS_LATE = Shares(0.02, 0.5)  # a long budget may still bring a proof
NO_END_WITH_MANY_SHOPS = Shares(0.02, 0.05)  # only the heuristic is likely to improve the answer
# Largest-first may still end first if its work left is under this many times the work of two-halves so far.
CATCH_UP = 2


def search(request: Request[Ramen]) -> Iterator[Progress]:
    instance, keep, near = request.instance, request.keep, request.near
    subproblem = Subproblem(instance, keep)
    kept = subproblem.kept_worth
    incumbent = Incumbent(subproblem, max((request.to_beat or 0) - kept, 0))
    steps: list[Step] = []
    if incumbent.best < incumbent.bound:
        for _ in islice(_slices(request, subproblem, incumbent), request.iterations):
            plan = None
            if incumbent.unreported is not None:
                steps, incumbent.unreported = relabelled(instance, keep, incumbent.unreported, near), None
                plan = [*keep, *steps]
            yield Progress(plan, kept + incumbent.bound)
            if incumbent.best >= incumbent.bound:
                break
    plan = [*keep, *closest_layout(instance, keep, steps, near)] if steps and near else None
    yield Progress(plan, kept + max(incumbent.best, incumbent.bound))


def _slices(request: Request[Ramen], subproblem: Subproblem, incumbent: Incumbent) -> Iterator[None]:
    """Let the searches and the heuristic take turns for ever. It yields every few milliseconds."""
    # Most easy lots end in the first slice, so nothing else is set up before it.
    largest_first = cache(lambda: LargestFirst(subproblem, incumbent))
    two_halves = cache(lambda: TwoHalves(subproblem, incumbent))
    if len(subproblem.shops) <= VERY_FEW_SHOPS:
        largest_first().advance(SLICE)
    else:
        two_halves().advance(SLICE)
    yield
    heuristic = improve(request)
    for number in count(1):
        _accept(request, subproblem, incumbent, next(heuristic, Progress()))
        yield
        shares = _shares(largest_first(), two_halves(), len(subproblem.shops))
        for advance, share in zip((largest_first().advance, two_halves().advance), shares, strict=True):
            for work in range(round(share * min(number * FIRST_ROUND, SLICE)), 0, -SLICE):
                advance(min(work, SLICE))
                yield


def _shares(largest_first: LargestFirst, two_halves: TwoHalves, shops: int) -> Shares:
    """Choose by the forecasts of how much work each search still needs."""
    few = shops <= FEW_SHOPS
    soon = ABOUT_A_MINUTE if few else SEVERAL_SECONDS
    if two_halves.can_end_within(soon):
        both = largest_first.work_left() < CATCH_UP * two_halves.spent
        return BOTH_END_SOON if both else TWO_HALVES_ENDS_SOON
    if largest_first.work_left() < soon:
        return LARGEST_FIRST_ENDS_SOON
    if few:
        return NO_END_WITH_FEW_SHOPS
    return TWO_HALVES_ENDS_LATE if two_halves.can_end_within(ABOUT_A_MINUTE) else NO_END_WITH_MANY_SHOPS


def _accept(
    request: Request[Ramen], subproblem: Subproblem, incumbent: Incumbent, progress: Progress
) -> None:
    """Pass the heuristic's layout and bound on to the incumbent."""
    if progress.plan is not None:
        steps = list(progress.plan[len(request.keep) :])
        worth = sum(request.instance.shops[step["shop"]].worth for step in steps)
        if worth > incumbent.best:
            incumbent.best, incumbent.unreported = worth, steps
    if progress.bound is not None:
        incumbent.limit_to(progress.bound - subproblem.kept_worth)
