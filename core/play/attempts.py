"""A device's own attempts. A device is known by the digest of a random token in its browser."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import delete, func, select

from core.contract.errors import Gone
from core.contract.game import Plan
from core.games import game_of
from core.i18n import _
from core.puzzles.puzzle import Puzzle, digest
from core.store.database import reading, writing
from core.store.records import Attempt

MAX_RESUMED = 50  # attempts at one puzzle that are looked through


def blank(puzzle: Puzzle, **whose: Any) -> Attempt:
    game = game_of(puzzle.instance)
    score = game.idle_score(game.visible(puzzle.instance, []))
    untouched = {
        "plan": [],
        "undo": [],
        "redo": [],
        "cursors": {},
        "finished": False,
        "assisted": False,
        "saw_best": False,
    }
    return Attempt(
        **Attempt.columns_for(puzzle), puzzle_digest=digest(puzzle.text), score=score, **untouched, **whose
    )


def start(device: str, puzzle: Puzzle, plan_to_beat: Plan | None = None) -> Attempt:
    attempt = blank(puzzle, device=device, plan_to_beat=plan_to_beat and list(plan_to_beat))
    with writing() as session:
        session.add(attempt)
    return attempt


def resume(device: str, puzzle: Puzzle, plan_to_beat: Plan | None = None) -> Attempt:
    """The device's latest attempt at this puzzle, against that plan if there is one; or a new attempt."""
    for attempt in recent(device, MAX_RESUMED, puzzle_digest=digest(puzzle.text)):
        if plan_to_beat is None or attempt.plan_to_beat == list(plan_to_beat):
            return attempt
    return start(device, puzzle, plan_to_beat)


def find(device: str, attempt_id: str) -> Attempt | None:
    with reading() as session:
        attempt = session.get(Attempt, attempt_id)
    return attempt if attempt and attempt.device == device else None


def recent(device: str, limit: int, **matching: str) -> list[Attempt]:
    query = select(Attempt).filter_by(device=device, **matching).order_by(Attempt.updated.desc())
    with reading() as session:
        return list(session.scalars(query.limit(limit)))


def personal_bests(device: str) -> dict[str, int]:
    """The best unassisted score for each puzzle, by its digest."""
    query = (
        select(Attempt.puzzle_digest, func.max(Attempt.unassisted_best))
        .filter_by(device=device)
        .group_by(Attempt.puzzle_digest)
    )
    with reading() as session:
        return {puzzle: score for puzzle, score in session.execute(query) if score is not None}


@contextmanager
def changing(device: str, attempt_id: str) -> Iterator[Attempt]:
    """The attempt as it is saved now, held against other tabs until the block ends."""
    with writing() as session:
        attempt = session.get(Attempt, attempt_id, with_for_update=True)
        if attempt is None or attempt.device != device:
            raise Gone(_("This game has been deleted."))
        attempt.updated = time.time()
        yield attempt


def remove(device: str, attempt_id: str) -> None:
    with writing() as session:
        session.execute(delete(Attempt).filter_by(device=device, id=attempt_id))
