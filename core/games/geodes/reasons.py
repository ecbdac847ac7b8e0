"""Steps in words, and why one step is better than another."""

from collections.abc import Sequence

from core.games.geodes.instance import KINDS, Geodes, Kind, Step
from core.games.geodes.rules import MINERAL_NAMES, MINUTES_TO_PAY_OFF, ROBOT_NAMES, how_soon, state_after
from core.i18n import N_, _

STEP_NAMES = {
    "ore": N_("Build an ore robot"),
    "clay": N_("Build a clay robot"),
    "obsidian": N_("Build an obsidian robot"),
    "geode": N_("Build a geode robot"),
    "wait": N_("Wait"),
}


def explain(instance: Geodes, before: Sequence[Step], step: Step, better: Step) -> str:
    if step == "wait":
        what = _("You waited when you could pay for the {robot}.", robot=_(ROBOT_NAMES[better]))
    elif better == "wait":
        what = _("You built the {robot} when it was better to save.", robot=_(ROBOT_NAMES[step]))
    else:
        what = _(
            "You built the {robot} when the {better} was better.",
            robot=_(ROBOT_NAMES[step]),
            better=_(ROBOT_NAMES[better]),
        )
    why = None if step == "wait" else _why_useless(instance, before, step)
    if better != "wait":
        why = why or _what_it_gathers(instance, before, better)
    why = why or _what_saving_brings(instance, before, step)
    return _("Minute {minute}: {what} {why}", minute=len(before) + 1, what=what, why=why)


def _why_useless(instance: Geodes, before: Sequence[Step], kind: Kind) -> str | None:
    index = KINDS.index(kind)
    if instance.minutes - len(before) <= MINUTES_TO_PAY_OFF[index]:
        return _("Yours came too late to lead to a geode.")
    most_spent = max(price[index] for price in instance.prices.values())
    if kind != "geode" and state_after(instance, before).robots[index] >= most_spent:
        return _("You already gathered as much {mineral} as you could spend.", mineral=_(MINERAL_NAMES[kind]))
    return None


def _what_it_gathers(instance: Geodes, before: Sequence[Step], kind: Kind) -> str:
    amount = instance.minutes - len(before) - 1
    if kind == "geode":
        return _("That robot would have gathered one geode a minute, {amount} in all.", amount=amount)
    return _(
        "That robot would have gathered {amount} {mineral} by the end.",
        amount=amount,
        mineral=_(MINERAL_NAMES[kind]),
    )


def _what_saving_brings(instance: Geodes, before: Sequence[Step], step: Step) -> str:
    """Names the most advanced of the other robots that this step delayed."""
    saving = how_soon(instance, state_after(instance, [*before, "wait"]))
    spending = how_soon(instance, state_after(instance, [*before, step]))
    for kind in reversed(KINDS):
        waits, waits_after_spending = saving[kind], spending[kind]
        if kind == step or waits is None:
            continue
        if waits_after_spending is None or waits < waits_after_spending:
            return _(
                "You could then have built the {robot} in minute {minute}.",
                robot=_(ROBOT_NAMES[kind]),
                minute=len(before) + waits + 2,
            )
    return _("Later robots needed what it cost.")
