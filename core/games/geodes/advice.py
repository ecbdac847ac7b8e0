"""Steps in words, and why one step is better than another."""

from collections.abc import Sequence

from core.games.geodes.instance import KINDS, Geodes, Kind, Step
from core.games.geodes.rules import MINERAL_NAMES, ROBOT_NAMES, State, how_soon, state_after
from core.i18n import N_, _

STEP_NAMES = {
    "ore": N_("Build an ore robot"),
    "clay": N_("Build a clay robot"),
    "obsidian": N_("Build an obsidian robot"),
    "geode": N_("Build a geode robot"),
    "wait": N_("Wait"),
}

# A robot adds to the score only if at least this many minutes follow the one in which it is built.
MINUTES_TO_PAY_OFF = {"ore": 3, "clay": 5, "obsidian": 3, "geode": 1}


def explain(instance: Geodes, before: Sequence[Step], step: Step, better: Step) -> str:
    state = state_after(instance, before)
    if better == "wait":
        why = _why_wait(instance, before, step)
    elif step == "wait":
        why = _("you waited when you could pay for the {robot}.", robot=_(ROBOT_NAMES[better]))
    else:
        why = _(
            "you built the {built}; the {robot} was better.",
            built=_(ROBOT_NAMES[step]),
            robot=_(ROBOT_NAMES[better]),
        )
    lesson = _why_useless(instance, state, step) or _why_useful(instance, state, better)
    return _("Minute {minute}: {why} {lesson}", minute=state.minute + 1, why=why, lesson=lesson).strip()


def _why_wait(instance: Geodes, before: Sequence[Step], step: Step) -> str:
    """Name the most advanced robot that the build put off."""
    built = _(ROBOT_NAMES.get(step, STEP_NAMES[step]))
    saving = how_soon(instance, state_after(instance, [*before, "wait"]))
    spending = how_soon(instance, state_after(instance, [*before, step]))
    for kind in reversed(KINDS):
        waits = saving[kind]
        if (
            kind != step
            and waits is not None
            and waits != spending[kind]
            and not _sooner(spending[kind], waits)
        ):
            return _(
                "you built the {built}; by saving you could have had the {robot} in minute {minute}.",
                built=built,
                robot=_(ROBOT_NAMES[kind]),
                minute=len(before) + waits + 2,
            )
    return _("you built the {built}, and spent what later robots needed.", built=built)


def _sooner(waits: int | None, other: int) -> bool:
    return waits is not None and waits < other


def _why_useless(instance: Geodes, state: State, step: Step) -> str:
    if step in ("wait", "geode"):
        return ""
    if instance.minutes - state.minute <= MINUTES_TO_PAY_OFF[step]:
        return _("Yours came too late to lead to a geode.")
    index = KINDS.index(step)  # type: ignore[arg-type]
    if state.robots[index] >= max(price[index] for price in instance.prices.values()):
        return _("You already gathered more {mineral} than you could spend.", mineral=_(MINERAL_NAMES[step]))
    return ""


def _why_useful(instance: Geodes, state: State, better: Step) -> str:
    if better == "wait":
        return ""
    return _yield_of(better, instance.minutes - state.minute - 1)


def _yield_of(kind: Kind, amount: int) -> str:
    return _(
        "It would have gathered {amount} {mineral} by the end.", amount=amount, mineral=_(MINERAL_NAMES[kind])
    )
