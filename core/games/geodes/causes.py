"""The bottleneck of a build order: which robot came too late, or too often.

Each minute that loses something is compared with the best plan from that minute. If the player built a robot
of which that plan builds no more, the loss is put down to surplus. Otherwise it is put down to the first
robot of that plan which the player built later, or never.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from core.contract.causes import Cause, Hindsight
from core.games.geodes.instance import KINDS, Geodes, Kind, Step
from core.games.geodes.rules import MINERAL_NAMES, ROBOT_NAMES, state_after, sure_geodes
from core.i18n import N_, _

SMALL_PRICE = 2  # one robot gathers this about as quickly as it can be spent
LATE_TITLES: dict[Kind, str] = {
    "ore": N_("Late ore robots"),
    "clay": N_("Late clay robots"),
    "obsidian": N_("Late obsidian robots"),
    "geode": N_("Late geode robots"),
}
LATE_RULES = {
    "ore": N_("Every robot costs ore, so an early ore robot helps to pay for all the rest."),
    "clay": N_("An obsidian robot costs {clay} clay, so start gathering it early."),
    "obsidian": N_("A geode robot costs {obsidian} obsidian, so start gathering it early."),
    "geode": N_("A geode robot gathers in every minute that is left, so have its price ready."),
}


class Slip(NamedTuple):
    """One robot that was late or surplus. Minutes count from 1."""

    loss: int
    kind: Kind
    number: int  # among the robots of its kind that are built, from 1
    built: int | None  # the player's minute, or None for never
    due: int | None  # the better plan's minute, or None for a surplus robot


def causes(hindsight: Hindsight[Geodes]) -> list[Cause]:
    """Each cause's evidence is its costliest Slip, if it has one."""
    instance, plan = hindsight.instance, hindsight.plan
    score = sure_geodes(instance, state_after(instance, plan))
    slips = sorted(_slips(hindsight, score), key=lambda slip: -slip.loss)
    found = []
    for kind in KINDS:
        late = [slip for slip in slips if slip.due and slip.kind == kind]
        worst = next(iter(late), None)
        lesson = partial(_late_lesson, instance, kind, worst)
        matters = partial(_worth_several, kind)
        found.append(
            Cause(f"late_{kind}", LATE_TITLES[kind], _total(late), lesson, matters_in=matters, evidence=worst)
        )
    surplus = [slip for slip in slips if not slip.due]
    worst = next(iter(surplus), None)
    lesson = partial(_surplus_lesson, instance, plan, worst)
    unplayed = max(hindsight.best.score - score, 0) - _total(slips)
    return [
        *found,
        Cause("surplus", N_("Too many robots"), _total(surplus), lesson, evidence=worst),
        Cause("unplayed", N_("Unplayed minutes"), unplayed, partial(_unplayed_lesson, instance, plan)),
    ]


def timetable(plan: Sequence[Step]) -> dict[Kind, list[int]]:
    """The minutes, from 1, in which each kind of robot is built."""
    return {kind: [minute for minute, step in enumerate(plan, 1) if step == kind] for kind in KINDS}


def _total(slips: Sequence[Slip]) -> int:
    return sum(slip.loss for slip in slips)


def _slips(hindsight: Hindsight[Geodes], score: int) -> Iterator[Slip]:
    plan, best = list(hindsight.plan), hindsight.best
    reachable = best.score
    for minute in range(1, len(plan) + 1):
        if reachable > score and list(best.plan[:minute]) != plan[:minute]:
            after = hindsight.solve(hindsight.instance, keep=plan[:minute], near=plan)
            if after.score < reachable:
                yield _slip(plan, minute, best.plan, reachable - after.score)
            best, reachable = after, min(reachable, after.score)


def _slip(plan: Sequence[Step], minute: int, better: Sequence[Step], loss: int) -> Slip:
    yours, step = timetable(plan), plan[minute - 1]
    if step != "wait" and step != "geode" and step not in better[minute - 1 :]:
        return Slip(loss, step, yours[step].index(minute) + 1, minute, None)
    late = []  # never empty: the better plan scores more, so at least a geode robot is late
    for kind, minutes in timetable(better).items():
        for index, due in enumerate(minutes):
            built = yours[kind][index] if index < len(yours[kind]) else None
            if built is None or built > due:
                late.append(Slip(loss, kind, index + 1, built, due))
    return min(late, key=lambda slip: slip.due or 0)


def _worth_several(kind: Kind, instance: Geodes) -> bool:
    """Whether some other robot costs so much of this mineral that one robot gathers it too slowly."""
    prices = (price for robot, price in instance.prices.items() if robot != kind)
    return kind == "geode" or any(getattr(price, kind) > SMALL_PRICE for price in prices)


def _late_lesson(instance: Geodes, kind: Kind, slip: Slip | None) -> str:
    costs = instance.costs
    rule = _(LATE_RULES[kind], clay=costs.obsidian.clay, obsidian=costs.geode.obsidian)
    if slip is None:
        return rule
    if slip.built:
        fact = _("You built {robot} no. {number} in minute {built}, when it could have come in minute {due}.")
    else:
        fact = _("You never built {robot} no. {number}, which could have come in minute {due}.")
    return f"{fact.format(robot=_(ROBOT_NAMES[kind]), **slip._asdict())} {rule}"


def _surplus_lesson(instance: Geodes, plan: Sequence[Step], slip: Slip | None) -> str:
    rule = _("Build a robot only if you can spend what it gathers in time.")
    if slip is None:
        return rule
    waits: list[Step] = ["wait"] * (instance.minutes - len(plan))
    fact = _(
        "The {robot} in minute {minute} was one too many, and your plan ends with {count} {mineral} unspent.",
        robot=_(ROBOT_NAMES[slip.kind]),
        minute=slip.built,
        count=getattr(state_after(instance, [*plan, *waits]).stock, slip.kind),
        mineral=_(MINERAL_NAMES[slip.kind]),
    )
    return f"{fact} {rule}"


def _unplayed_lesson(instance: Geodes, plan: Sequence[Step]) -> str:
    rule = _("Play on: a geode robot pays even in the last minute but one.")
    if len(plan) == instance.minutes:
        return rule
    fact = _(
        "You left {count} of the {minutes} minutes unplayed.",
        count=instance.minutes - len(plan),
        minutes=instance.minutes,
    )
    return f"{fact} {rule}"
