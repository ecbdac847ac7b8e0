"""The default solver: a best-first branch and bound, which proves the best plan.

A move is "save for this robot, and build it as soon as possible" (positions.py in the folder above). Two
relaxations of the game give each position an upper bound (bounds.py). The search always expands the
position with the highest bound, and ends when its best plan reaches that bound (best_first.py). It runs
with a small limit on its width first, and again with larger limits until it has a proof (batch.py).

Several plans may have the best score. The solver returns one that follows the player's plan, `near`, for
as long as possible. Keeping more of the player's steps never raises the best score, so a binary search
finds that length.
"""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from core.contract.errors import IllegalStep
from core.contract.game import Plan
from core.contract.search import Progress, Request, log
from core.games.geodes.exact.batch import WIDTHS, Batch
from core.games.geodes.instance import Geodes
from core.games.geodes.rules import referee, state_after
from core.i18n import _


def search(request: Request[Geodes]) -> Iterator[Progress]:
    log.info("Best-first search from minute %d", len(request.keep))
    best = yield from _best_after(request.instance, request.keep, request.to_beat or 0)
    if best is None:
        yield Progress(note=_("The search reached its memory limit before it had a proof."))
    else:
        log.info("The best score is %d", best)
        yield from _follow_near(request, best)


def solve_batch(instances: Sequence[Geodes]) -> list[Progress]:
    """Run only the narrowest pass. Neighbouring instances with equal minutes are solved together."""
    found: list[Progress] = []
    for minutes, run in groupby(instances, lambda instance: instance.minutes):
        batch = Batch([instance.blueprint for instance in run], minutes)
        for _slice in batch.run(WIDTHS[:1]):
            pass
        found += map(Progress, batch.plans(), batch.bounds.tolist())
    return found


def _best_after(instance: Geodes, keep: Plan, at_least: int) -> Generator[Progress, None, int | None]:
    """Yield better and better plans that score `at_least` or more. Returns the best score, if proven."""
    batch = Batch([instance.blueprint], instance.minutes, state_after(instance, keep), at_least)
    reported = at_least - 1
    for _slice in batch.run():
        score = int(batch.scores[0])
        yield Progress([*keep, *batch.plans()[0]] if score > reported else None, int(batch.bounds[0]))
        reported = score
    return reported if batch.proven else None


def _follow_near(request: Request[Geodes], best: int) -> Iterator[Progress]:
    near = list(request.near)
    followed = len(request.keep)
    if len(near) <= followed or near[:followed] != list(request.keep):
        return
    too_long = _legal_length(request.instance, near) + 1
    while too_long - followed > 1:
        length = (followed + too_long) // 2
        for progress in _best_after(request.instance, near[:length], best):
            yield replace(progress, bound=None)  # that bound holds only if these steps are kept
            if progress.plan is not None:
                followed = length
                break
        else:
            too_long = length


def _legal_length(instance: Geodes, plan: Plan) -> int:
    try:
        referee(instance, plan)
    except IllegalStep as fault:
        return fault.number - 1
    return len(plan)
