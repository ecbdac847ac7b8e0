"""The default solver: two exact searches and the heuristic take turns, and share their best layout.

*Waste* is the floor that a layout leaves free. A knapsack gives the least area of shops that beats the best,
so a better layout wastes at most some W cells.

**The pincer** (proofs.py) cuts the floor into two halves. It sweeps one half in reading order, giving each
cell to a shop's top-left corner or to waste, with a limit on that half's waste; then it completes the layout
as largest-first does. A sweep that ends has proven that every better layout wastes more than the limit in
that half. The cheaper half's limit is raised until the two proven wastes add up to more than W, and
meanwhile their sum gives the bound. Work grows exponentially with the limit, so two sweeps of about W / 2
cost far less than one search of W. **Largest-first** puts the largest remaining shop everywhere, or leaves
it out. It wins where a few large shops leave much waste.

A free cell is *dead* once no shop can be built on it. *Slack* is the waste allowed, less the dead cells.
The cuts (cuts.py), and why each is safe:

1. Door cells are dead. So is a cell in no usable 2 × 2 square, unless some shop is one cell wide, and a cell
   that no remaining shop can cover. A shop with no position left is out.
2. The waste allowed comes from a knapsack over the shops that remain, where they are few enough.
3. The largest k remaining shops, less what the knapsack can spare, must fit the cells that they alone cover.
4. A door's path to the ring crosses every barrier of usable cells round it. The barriers are disjoint, so
   each takes one cell of slack. While a half is swept, only paths inside it are charged.
5. The usable cells on a new door's path that are in no barrier are wasted too, so the slack limits them.
6. A swept half that wastes less than is already proven holds no better layout.
7. Shops of the same shapes can swap places, so the most valuable goes first, and largest-first gives them
   rising positions.
8. If all four turns are allowed and the lot looks the same upside down, so does the set of layouts. One sweep
   then speaks for both halves, and largest-first needs only half of its first shop's turns.

Nothing is pushed into a corner or mirrored: either can shut a door in.
"""

from collections.abc import Iterator
from functools import cache
from itertools import count, islice

from core.contract.search import Progress, Request
from core.games.ramen.exact.likeness import likest, relabelled
from core.games.ramen.exact.proofs import LargestFirst, Pincer, Standing
from core.games.ramen.exact.tree import Remainder
from core.games.ramen.instance import Ramen, Step
from core.games.ramen.rebuild import improve

# In the kernels' units of work.
SLICE = 600_000  # a few milliseconds, like the heuristic's longest slice
FIRST_ROUND = 50_000  # its slices start short and grow by about this much
SOON = 10**9  # several seconds
WITHIN_REACH = 10**10

HANDFUL = 7  # of shops left to place; largest-first is then the quickest
FEW_SHOPS = 16  # with more, the forecasts are too hopeful and the heuristic has more to find


def search(request: Request[Ramen]) -> Iterator[Progress]:
    instance, keep, near = request.instance, request.keep, request.near
    remainder = Remainder(instance, keep)
    kept = remainder.kept_worth
    standing = Standing(remainder, max((request.to_beat or 0) - kept, 0))
    steps: list[Step] = []
    if standing.best < standing.bound:
        for _ in islice(_slices(request, remainder, standing), request.iterations):
            plan = None
            if standing.news is not None:
                steps, standing.news = relabelled(instance, keep, standing.news, near), None
                plan = [*keep, *steps]
            yield Progress(plan, kept + standing.bound)
            if standing.best >= standing.bound:
                break
    plan = [*keep, *likest(instance, keep, steps, near)] if steps and near else None
    yield Progress(plan, kept + max(standing.best, standing.bound))


def _slices(request: Request[Ramen], remainder: Remainder, standing: Standing) -> Iterator[None]:
    """Work on without end, pausing every few milliseconds."""
    # Most easy lots end in the first slice, so nothing else is set up before it.
    largest_first = cache(lambda: LargestFirst(remainder, standing))
    pincer = cache(lambda: Pincer(remainder, standing))
    if len(remainder.shops) <= HANDFUL:
        largest_first().advance(SLICE)
    else:
        pincer().advance(SLICE)
    yield
    heuristic = improve(request)
    for number in count(1):
        _take(request, remainder, standing, next(heuristic, Progress()))
        yield
        shares = _shares(largest_first(), pincer(), len(remainder.shops))
        for advance, share in zip((largest_first().advance, pincer().advance), shares, strict=True):
            for work in range(round(share * min(number * FIRST_ROUND, SLICE)), 0, -SLICE):
                advance(min(work, SLICE))
                yield


def _shares(largest_first: LargestFirst, pincer: Pincer, shops: int) -> tuple[float, float]:
    """The time for each proof, as a multiple of the heuristic's."""
    few = shops <= FEW_SHOPS
    reach = WITHIN_REACH if few else SOON
    if pincer.can_end_within(reach):
        return 10 if largest_first.work_left() < 2 * pincer.spent else 0.5, 10
    if largest_first.work_left() < reach:
        return 5, 2
    if few:
        return 1, 1
    return 0.02, 0.5 if pincer.can_end_within(WITHIN_REACH) else 0.05


def _take(request: Request[Ramen], remainder: Remainder, standing: Standing, progress: Progress) -> None:
    if progress.plan is not None:
        steps = list(progress.plan[len(request.keep) :])
        worth = sum(request.instance.shops[step["shop"]].worth for step in steps)
        if worth > standing.best:
            standing.best, standing.news = worth, steps
    if progress.bound is not None:
        standing.limit_to(progress.bound - remainder.kept_worth)
