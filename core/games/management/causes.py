"""Splits the gap to the best plan into products, research and flyers, staff, idle turns, pricing and timing.

The player's choices are fixed one after another (variations.py), and the puzzle is solved again each time.
A choice's amount is how far fixing it lowers the best score. Products come first, because the right staff
and research depend on them. What remains is how the trades were made: their prices, and then their timing.

Research and timing are two cures for one loss: a player can outbid the rivals, or avoid their turns. What
either would have won back counts as research, which is the easier habit to learn.

A plan that stops early is first completed in the best way. That gain counts as idle turns, and the steps
that were played are judged as the start of a whole game.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import zip_longest

from core.contract.causes import Cause, Hindsight, Solved
from core.contract.errors import IllegalStep
from core.games.management import lessons, rules, variations
from core.games.management.instance import WAIT, Management, Step
from core.games.management.lessons import Lesson
from core.games.management.played import Played
from core.games.management.variations import Variation
from core.i18n import N_

TITLES = {
    "products": N_("Products"),
    "staff": N_("Staff"),
    "research": N_("Research and flyers"),
    "pricing": N_("Pricing"),
    "idle": N_("Idle turns"),
    "timing": N_("Timing"),
}
FIXES = (variations.fix_products, variations.fix_research, variations.fix_staff, variations.fix_waits)


def causes(hindsight: Hindsight[Management], bids_were_sealed: bool) -> list[Cause]:
    instance, best = hindsight.instance, hindsight.best
    played = Played(instance, _without_last_waits(hindsight.plan), hindsight.known, bids_were_sealed)
    completed = _completed(hindsight, played)
    same_products, same_research, same_staff, same_waits = _best_with_fixed_choices(hindsight, completed)
    trading = same_waits.score - completed.score
    pricing = min(trading, sum(sale.gain for sale in played.repriced_sales))
    research = same_products.score - same_research.score
    either = max(0, min(trading - pricing, played.extra_chips.gain - research))
    timing = trading - pricing - either
    waiting, stopping = same_staff.score - same_waits.score, completed.score - played.score
    better_staffed = _with_own_research(instance, same_research.plan, completed.plan) or same_products.plan
    found: dict[str, tuple[int, Callable[[], Lesson]]] = {
        "products": (best.score - same_products.score, partial(lessons.products, played, best.plan)),
        "staff": (
            same_research.score - same_staff.score,
            partial(lessons.staff, played, better_staffed, hindsight.solve),
        ),
        "research": (
            research + either,
            partial(lessons.outbidding, played)
            if either
            else partial(lessons.research, played, same_products.plan),
        ),
        "pricing": (pricing, partial(lessons.pricing, played)),
        "idle": (waiting + stopping, partial(lessons.idle, played)),
        "timing": (timing, partial(lessons.timing, played, same_waits.plan, timing)),
    }
    return [
        Cause(name, TITLES[name], max(0, amount), *(lesson() if amount > 0 else lessons.NO_LOSS))
        for name, (amount, lesson) in found.items()
    ]


def _without_last_waits(plan: Sequence[Step]) -> Sequence[Step]:
    """Waiting to the end is the same as stopping."""
    return plan[: max((turn for turn, step in enumerate(plan, 1) if step["do"] != "wait"), default=0)]


def _with_own_research(instance: Management, plan: Sequence[Step], own: Sequence[Step]) -> list[Step] | None:
    """A plan found with research fixed, as a plan for the puzzle itself; None if it cannot pay for a chip."""
    steps = [
        mine if mine["do"] == "research" else step for step, mine in zip_longest(plan, own, fillvalue=WAIT)
    ]
    try:
        rules.ledger(instance, steps)
    except IllegalStep:
        return None
    return steps


def _completed(hindsight: Hindsight[Management], played: Played) -> Solved:
    """The best whole plan that starts with the played steps. A search that was cut short may pass Best."""
    instance, best = hindsight.instance, hindsight.best
    plan, score = hindsight.solve(instance, keep=played.plan) if played.plan else best
    return Solved([*plan, *[WAIT] * (instance.turns - len(plan))], min(score, best.score))


def _best_with_fixed_choices(hindsight: Hindsight[Management], completed: Solved) -> Iterator[Solved]:
    """The best plan after each fix. The scores never rise, and never fall below the completed plan's."""
    variation, best = Variation(hindsight.instance, completed.plan), hindsight.best
    for fix in FIXES:
        free, variation = variation, fix(variation)
        if best.score > completed.score and variation != free:
            plan, score = hindsight.solve(variation.instance, near=variation.plan)
            best = Solved(plan, min(best.score, score - variation.sunk))
        yield best
