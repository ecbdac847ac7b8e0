"""A round's optimum, and the causes and decisions that cost the class most."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import select, update

from core.classroom.results import Work, work_in
from core.contract.causes import Cause
from core.contract.schema import Instance
from core.games import game_of
from core.puzzles.puzzle import digest
from core.solving.causes import diagnose
from core.solving.queue import QUEUE, Job, Report
from core.solving.review import StepReview, review
from core.solving.solve import Result, solve
from core.store.database import reading, writing
from core.store.records import Round, Seat

T = TypeVar("T")
_AMOUNT = attrgetter("amount")

CLAIM_SECONDS = 60  # after this, the server that took on a round's optimum is presumed gone
REVIEW_SECONDS = 60  # for a whole class
MAX_SECONDS_EACH = 2
DECISIONS_SHOWN = 3


class Decision(NamedTuple):
    """One turn, one piece, or stopping early, across the class."""

    loss: int
    exact: bool
    players: int
    worst: tuple[Work, StepReview] | None  # none for stopping


class SharedCause(NamedTuple):
    """One cause, across the class."""

    amount: int
    proven: bool
    led: int  # the number of players whose leading cause it is
    largest: Cause  # of any one player


def solve_waiting_rounds() -> None:
    """Have one server, once, solve each round. At tables each seat has its own optimum, known at the end."""
    lapsed = Round.optimum.is_(None) & (Round.optimum_claimed < time.time() - CLAIM_SECONDS)
    with reading() as session:
        waiting = session.scalars(select(Round).where(lapsed, Round.revealed | ~Round.at_tables)).all()
    for round_ in waiting:
        with writing() as session:
            claimed = session.scalar(select(Round).where(lapsed, Round.id == round_.id).with_for_update())
            if claimed is None:
                continue
            claimed.optimum_claimed = time.time()
        QUEUE.submit(round_.id, f"optimum {round_.id}", partial(_solve_and_save, round_), patient=True)


def optimum(round_: Round, work: Work | None, works: Sequence[Work]) -> Result | None:
    """The best plan for that work's puzzle, once solved. Unless it is proven, a player's may be better."""
    found = round_.optimum
    if found and round_.at_tables:
        found, works = work and found.get(work.seat.id), [work] if work else []
    if not found:
        return None
    best = Result(**found)
    for other in () if best.proven else works:
        best.offer(other.plan, other.score)
    return best


def is_settled(round_: Round) -> bool:
    """If not, the best known plan may be some other player's."""
    return round_.at_tables or bool(round_.optimum and round_.optimum["score"] == round_.optimum["bound"])


def _solve_and_save(round_: Round, report: Report) -> None:
    def solved(instance: Instance) -> dict[str, Any]:
        best = solve(instance, watch=report)
        return {"solver": best.solver, "plan": list(best.plan), "score": best.score, "bound": best.bound}

    if round_.at_tables:
        with reading() as session:
            seats = session.scalars(select(Seat).filter_by(room_code=round_.room_code)).all()
        found = {work.seat.id: solved(work.instance) for work in work_in(round_, seats)}
    else:
        found = solved(round_.instance)
    if report(None):  # or the server is stopping; the claim will lapse, and the solve start again
        with writing() as session:
            session.execute(update(Round).filter_by(id=round_.id).values(optimum=found))


def class_causes(round_: Round, works: Sequence[Work]) -> Job[list[SharedCause]]:
    """The costliest first."""

    def add_up(report: Report) -> list[SharedCause]:
        shared, diagnoses = optimum(round_, None, works), []
        for work in works:
            if work.plan and (best := shared or optimum(round_, work, works)):
                seconds = _seconds_each(works)
                diagnoses.append(
                    diagnose(work.instance, work.plan, best, seconds, work.known, lambda so_far: report(None))
                )
        by_name = defaultdict(list)
        for cause in (cause for diagnosis in diagnoses for cause in diagnosis.causes if cause.amount):
            by_name[cause.name].append(cause)
        led = Counter(diagnosis.leading.name for diagnosis in diagnoses if diagnosis.leading)
        proven = all(diagnosis.proven for diagnosis in diagnoses)
        totals = [
            SharedCause(sum(map(_AMOUNT, causes)), proven, led[name], max(causes, key=_AMOUNT))
            for name, causes in by_name.items()
        ]
        return sorted(totals, key=_AMOUNT, reverse=True)

    return _class_job("causes", round_, works, add_up)


def costliest_decisions(round_: Round, works: Sequence[Work], best: Result | None) -> Job[list[Decision]]:
    """Its progress is the share done."""
    return _class_job("decisions", round_, works, lambda report: _review_all(works, best, report))


def _class_job(name: str, round_: Round, works: Sequence[Work], work: Callable[[Report], T]) -> Job[T]:
    key = digest(f"{name} {round_.id} {sorted(work.seat.id for work in works)}")
    return QUEUE.find(round_.id, key) or QUEUE.submit(round_.id, key, work, patient=True)


def _seconds_each(works: Sequence[Work]) -> float:
    return min(MAX_SECONDS_EACH, REVIEW_SECONDS / len(works))


def _review_all(works: Sequence[Work], best: Result | None, report: Report) -> list[Decision]:
    losses: dict[Hashable, list[tuple[Work, StepReview]]] = defaultdict(list)
    stops, all_proven = [], True
    for done, work in enumerate(works):
        seconds = _seconds_each(works)
        graded = review(work.instance, work.plan, seconds, best, lambda _share: report(done / len(works)))  # noqa: B023
        all_proven &= graded.proven
        if graded.stopping_loss and graded.stopping_loss.low:
            stops.append(graded.stopping_loss.low)
        for step in graded.without(work.bot_turns).costliest:
            piece = game_of(work.instance).piece(step.step)
            losses[step.index if piece is None else piece].append((work, step))
    decisions = [
        Decision(
            sum(step.loss.low for _work, step in made),
            all_proven,
            len(made),
            max(made, key=lambda one: one[1].loss),
        )
        for made in losses.values()
    ]
    if stops:
        decisions.append(Decision(sum(stops), all_proven, len(stops), None))
    return sorted(decisions, key=lambda decision: -decision.loss)[:DECISIONS_SHOWN]
