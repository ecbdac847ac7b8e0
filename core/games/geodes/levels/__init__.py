"""The textbook method: breadth-first search with pruning, one minute at a time.

A level holds the plans that have survived up to one minute. Each of them is extended by every legal step
to make the next level. Plans that reach the same state are not merged. Five rules prune the plans (see
Settings).

Rules 1 to 3 are safe. At least one best plan builds each robot as soon as it can, builds no robot whose
mineral cannot be spent, and never waits when it could pay for a geode robot. Rule 5 is safe because it
drops only plans that cannot catch up. Rule 4 looks at the stock and not at the robots, so it can lose the
optimum. A run that uses it gives no bound.

An iteration is one minute, and the seed is not used. A plan's sure geodes are its score if it waits from
now on. There is one Frame for each minute. Its `plan` is a surviving plan with the most sure geodes. Its
`figures` are SURVIVING_PLANS and SURE_GEODES. Its `detail` is a list that counts the surviving plans by
the geodes that they hold, from 0 up.
"""

from collections.abc import Generator, Iterator
from math import ceil, sqrt

import numpy as np
from pydantic import Field, StrictBool

from core.contract.schema import Model
from core.contract.search import Frame, Progress, Request, log
from core.games.geodes.instance import KINDS, STEPS, Geodes, Step
from core.games.geodes.levels.growth import PLAN, LevelSummary, Pruning, first_level, grow, prune_by_bound
from core.games.geodes.rules import state_after
from core.i18n import N_, _

MAX_PLANS = 360_000_000 // PLAN.itemsize  # over all minutes together, so that a run takes at most 360 MB
SLICE_PLANS = 1 << 16  # plans handled before the search yields, so that it can be stopped promptly
SURVIVING_PLANS = N_("Surviving plans")
SURE_GEODES = N_("Sure geodes")


class Settings(Model):
    no_delay: StrictBool = Field(
        True,
        title=N_("1. No delay"),
        description=N_("After a wait, don't build a robot that could have been paid for in that minute."),
    )
    no_hoarding: StrictBool = Field(
        True,
        title=N_("2. No hoarding"),
        description=N_("Don't wait when the stock would pay for any robot."),
    )
    enough_robots: StrictBool = Field(
        True,
        title=N_("3. Enough robots"),
        description=N_("Build no more robots for a mineral than the largest cost in that mineral."),
    )
    deadlines: StrictBool = Field(
        False,
        title=N_("4. Deadlines (unsound)"),
        description=N_(
            "Drop a plan that holds no clay, obsidian or geode when time runs short. "
            "This shortcut can lose the optimum, so a run that uses it proves nothing."
        ),
    )
    bound: StrictBool = Field(
        True,
        title=N_("5. Bound"),
        description=N_("Drop a plan that could not catch up even with a new geode robot every minute."),
    )


def search(request: Request[Geodes]) -> Iterator[Progress]:
    instance, kept = request.instance, len(request.keep)
    pruning = _pruning(instance, request.settings)
    levels = [first_level(state_after(instance, request.keep))]
    best = -1
    log.info("Growing plans from minute %d to %d", kept, instance.minutes)
    for minute in range(kept + 1, instance.minutes + 1)[: request.iterations]:
        left = instance.minutes - minute
        summary = yield from _add_level(levels, pruning, left)
        if summary is None:
            note = _("In minute {minute} the plans outgrew the memory limit.", minute=minute)
            yield Progress(note=note)
            return
        survivors = len(levels[-1])
        log.debug("Minute %d: %d plans survive", minute, survivors)
        plan = [*request.keep, *_steps_to(levels, summary.best_index)] if survivors else list(request.keep)
        figures = {SURVIVING_PLANS: survivors, SURE_GEODES: summary.most_sure}
        by_geodes = np.trim_zeros(summary.by_geodes, "b").tolist()
        yield Progress(
            plan=plan + ["wait"] * left if survivors and summary.most_sure > best else None,
            bound=None if request.settings.deadlines else summary.most_sure + left * (left - 1) // 2,
            frame=Frame(minute, plan, figures, by_geodes) if request.tracing else None,
            note=None if survivors else _("No plan survived minute {minute}.", minute=minute),
        )
        if not survivors:
            return
        best = max(best, summary.most_sure)
    if kept == instance.minutes and not request.settings.deadlines:
        yield Progress(bound=int(levels[0]["stock"][0, -1]))


def _add_level(
    levels: list[np.ndarray], pruning: Pruning, left: int
) -> Generator[Progress, None, LevelSummary | None]:
    """Append the next minute's surviving plans, or return None if there is no room for them."""
    parents = levels[-1]
    plans = np.empty(min(len(STEPS) * len(parents), MAX_PLANS - sum(map(len, levels))), PLAN)
    grown = most_sure = 0
    for first in range(0, len(parents), SLICE_PLANS):
        last = min(first + SLICE_PLANS, len(parents))
        if grown + len(STEPS) * (last - first) > len(plans):
            return None
        grown, most_sure = grow(parents, first, last, plans, grown, most_sure, pruning, left)
        yield Progress()
    summary = LevelSummary(most_sure, 0, 0, np.zeros(most_sure + 1, np.int64))
    for first in range(0, grown, SLICE_PLANS):
        summary = prune_by_bound(plans, first, min(first + SLICE_PLANS, grown), summary, pruning, left)
        yield Progress()
    plans.resize(summary.survivors, refcheck=False)  # gives the spare memory back without a copy
    levels.append(plans)
    return summary


def _steps_to(levels: list[np.ndarray], index: int) -> list[Step]:
    steps = []
    for level in reversed(levels[1:]):
        steps.append(STEPS[level["step"][index]])
        index = level["parent"][index]
    return steps[::-1]


def _pruning(instance: Geodes, settings: Settings) -> Pruning:
    prices = np.array([instance.prices[kind] for kind in KINDS], np.int64)
    geode_deadline = 1
    obsidian_deadline = geode_deadline + _minutes_to_gather(instance.costs.geode.obsidian)
    clay_deadline = obsidian_deadline + _minutes_to_gather(instance.costs.obsidian.clay)
    deadline_minutes = np.array([-1, clay_deadline, obsidian_deadline, geode_deadline], np.int64)
    return Pruning(prices, prices.max(axis=0), deadline_minutes, **settings.model_dump())


def _minutes_to_gather(amount: int) -> int:
    """With a new robot every minute, t minutes gather t(t − 1)/2. This solves that for t."""
    return ceil(sqrt(2 * amount + 0.25) + 0.5)
