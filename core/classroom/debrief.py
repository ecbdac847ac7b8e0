"""A round's optimum, and the decisions that cost the class most."""

import time
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import update

from core.classroom.results import Work
from core.games import game_of
from core.solving.queue import QUEUE, Job, Report
from core.solving.review import StepReview, review
from core.solving.solve import Result, solve
from core.store.database import writing
from core.store.records import Round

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


def prepare_optimum(round_: Round) -> None:
    """Have one server, once, solve the round and save the result. At tables each seat has its own."""
    if round_.optimum or round_.at_tables or time.time() < round_.optimum_claimed + CLAIM_SECONDS:
        return
    claim = update(Round).filter_by(id=round_.id, optimum_claimed=round_.optimum_claimed)
    with writing() as session:
        won = session.scalar(claim.values(optimum_claimed=time.time()).returning(Round.id))

    def solve_and_save(report: Report) -> None:
        best = solve(round_.instance, watch=report)
        if not report(best):  # the server is stopping; the claim will lapse, and the solve start afresh
            return
        found = {"solver": best.solver, "plan": list(best.plan), "score": best.score, "bound": best.bound}
        with writing() as session:
            session.execute(update(Round).filter_by(id=round_.id).values(optimum=found))

    if won:
        QUEUE.submit(round_.id, ("optimum", round_.id), solve_and_save, patient=True)


def optimum(round_: Round, works: Sequence[Work]) -> Result | None:
    """None until it is solved. Where the solver ran out of time, a player may have done better."""
    prepare_optimum(round_)
    if not round_.optimum:
        return None
    best = Result(**round_.optimum)
    for work in () if best.proven else works:
        if work.score is not None and best.score is not None and work.score > best.score:
            best = replace(best, plan=work.plan, score=work.score)
    return best


def costliest_decisions(round_: Round, works: Sequence[Work], best: Result | None) -> Job[list[Decision]]:
    """Its progress is the share done."""
    key = ("debrief", round_.id, len(works))
    return QUEUE.submit(round_.id, key, lambda report: _review_all(works, best, report), patient=True)


def _review_all(works: Sequence[Work], best: Result | None, report: Report) -> list[Decision]:
    losses: dict[Hashable, list[tuple[Work, StepReview]]] = defaultdict(list)
    stops, all_proven = [], True
    for done, work in enumerate(works):
        seconds = min(MAX_SECONDS_EACH, REVIEW_SECONDS / len(works))
        graded = review(work.instance, work.plan, seconds, best, lambda _share: report(done / len(works)))  # noqa: B023
        all_proven &= graded.proven
        if graded.stopping_loss and graded.stopping_loss.low:
            stops.append(graded.stopping_loss.low)
        for step in graded.costliest:
            if step.index + 1 in work.bot_turns:
                continue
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
