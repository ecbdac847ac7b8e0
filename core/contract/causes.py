"""Why a plan fell short of the best one: a few causes, each with a lesson that carries to another puzzle."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from core.contract.schema import Instance

InstanceT = TypeVar("InstanceT", bound=Instance)


class Solved(NamedTuple):
    plan: Any  # legal, and whole
    score: int


class Solve(Protocol):
    """The best plan found that starts with `keep`. It is never worse than `near`, where that is legal."""

    def __call__(self, instance: Instance, keep: Any = (), near: Any = ()) -> Solved: ...


@dataclass(frozen=True)
class Hindsight(Generic[InstanceT]):
    """All that a game is given in order to find the causes."""

    instance: InstanceT
    plan: Any  # legal
    best: Solved
    known: (
        InstanceT  # what the player could see at the start; the instance itself, unless something was hidden
    )
    solve: Solve  # for the puzzle or any variation of it


@dataclass(frozen=True)
class Cause:
    name: str  # as programs see it, such as "staff"
    title: str  # marked with N_
    amount: int  # never below 0
    lesson: Callable[[], str]  # called for each reader, since one review serves every language
    needs_foresight: bool = False  # the player could not have known better
    matters_in: Callable[[Any], bool] = lambda instance: (
        True
    )  # whether that puzzle would teach it again; quick
    evidence: Any = None  # for the game's board to draw
