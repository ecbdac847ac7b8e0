"""The rules of Geodes. Each minute: pay for a robot, let the old robots gather, then add the new one."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from core.contract.errors import IllegalStep
from core.contract.game import Outcome
from core.games.geodes.instance import KINDS, Geodes, Kind, Minerals, Step
from core.i18n import N_, _

MINERAL_NAMES = {"ore": N_("ore"), "clay": N_("clay"), "obsidian": N_("obsidian"), "geode": N_("geodes")}
ROBOT_NAMES = {
    "ore": N_("ore robot"),
    "clay": N_("clay robot"),
    "obsidian": N_("obsidian robot"),
    "geode": N_("geode robot"),
}


class State(NamedTuple):
    minute: int  # how many have passed
    robots: Minerals
    stock: Minerals


START = State(0, Minerals(ore=1), Minerals())

# A robot can add to the score only if at least this many minutes follow the one in which it is built.
MINUTES_TO_PAY_OFF = Minerals(ore=3, clay=5, obsidian=3, geode=1)


def referee(instance: Geodes, plan: Sequence[Step]) -> Outcome:
    prices = instance.prices
    state = START
    states = [state]
    for step in plan:
        check_time(instance, state)
        state = _gather(state) if step == "wait" else _build(state, step, prices[step])
        states.append(state)
    return Outcome(sure_geodes(instance, state), states)


def state_after(instance: Geodes, plan: Sequence[Step]) -> State:
    return referee(instance, plan).states[-1]


def sure_geodes(instance: Geodes, state: State) -> int:
    """The score for waiting from here to the end."""
    return state.stock.geode + state.robots.geode * (instance.minutes - state.minute)


def how_soon(instance: Geodes, state: State) -> dict[Kind, int | None]:
    """The waits before each robot can be built: 0 for now, and None if the game ends first."""
    minutes_left = instance.minutes - state.minute
    return {kind: _waits_for(price, state, minutes_left) for kind, price in instance.prices.items()}


def save_for(instance: Geodes, state: State, kind: Kind) -> list[Step]:
    """The waits until that robot can be paid for, and then the robot."""
    check_time(instance, state)
    waits = how_soon(instance, state)[kind]
    if waits is None:
        raise IllegalStep(state.minute + 1, _why_never(instance, state, kind))
    steps: list[Step] = ["wait"] * waits
    return [*steps, kind]


def check_time(instance: Geodes, state: State) -> None:
    if state.minute >= instance.minutes:
        raise IllegalStep(state.minute + 1, _("The game ends after minute {last}.", last=instance.minutes))


def _gather(state: State) -> State:
    minute, robots, (ore, clay, obsidian, geode) = state
    stock = Minerals(ore + robots.ore, clay + robots.clay, obsidian + robots.obsidian, geode + robots.geode)
    return State(minute + 1, robots, stock)


def _build(state: State, kind: Kind, price: Minerals) -> State:
    minute, robots, (ore, clay, obsidian, geode) = state
    ore, clay, obsidian = ore - price.ore, clay - price.clay, obsidian - price.obsidian
    if ore < 0 or clay < 0 or obsidian < 0:
        raise IllegalStep(minute + 1, _why_not_now(state, kind, price))
    stock = Minerals(ore + robots.ore, clay + robots.clay, obsidian + robots.obsidian, geode + robots.geode)
    return State(minute + 1, _with_one_more(robots, kind), stock)


@lru_cache(maxsize=4096)
def _with_one_more(robots: Minerals, kind: Kind) -> Minerals:
    return robots._replace(**{kind: getattr(robots, kind) + 1})


def _why_not_now(state: State, kind: Kind, price: Minerals) -> str:
    amounts = zip(KINDS, state.stock, price, strict=True)
    mineral, held, cost = next((mineral, held, cost) for mineral, held, cost in amounts if held < cost)
    return _(
        "The {robot} costs {cost} {mineral}, and you have {held}.",
        robot=_(ROBOT_NAMES[kind]),
        cost=cost,
        mineral=_(MINERAL_NAMES[mineral]),
        held=held,
    )


def _waits_for(price: Minerals, state: State, minutes_left: int) -> int | None:
    waits = 0
    for cost, held, gathered in zip(price, state.stock, state.robots, strict=True):
        if held < cost:
            if not gathered:
                return None
            waits = max(waits, -((held - cost) // gathered))
    return waits if waits < minutes_left else None


def _why_never(instance: Geodes, state: State, kind: Kind) -> str:
    robot = _(ROBOT_NAMES[kind])
    for mineral, cost, gathered in zip(KINDS, instance.prices[kind], state.robots, strict=True):
        if cost and not gathered:
            return _(
                "The {robot} needs {mineral}, and no robot gathers that yet.",
                robot=robot,
                mineral=_(MINERAL_NAMES[mineral]),
            )
    return _("The game ends before you can pay for the {robot}.", robot=robot)
