"""A device's own attempts. A device is known by the digest of a random token in its browser."""

import time
from typing import Any

from sqlalchemy import ColumnElement, and_, delete, func, select
from sqlalchemy.orm import Session

from core.contract.errors import Gone
from core.games import game_of
from core.i18n import _
from core.puzzles.puzzle import Puzzle, digest
from core.puzzles.source import Source
from core.store.database import reading, writing
from core.store.records import Attempt, SavedTable

KEEP_DELETED_SECONDS = 86_400


def blank(puzzle: Puzzle, **columns: Any) -> Attempt:
    game = game_of(puzzle.instance)
    return Attempt(
        **Attempt.columns_for(puzzle),
        puzzle_digest=digest(puzzle.text),
        deal_digest=puzzle.deal_digest,
        score=game.idle_score(game.visible(puzzle.instance, [])),
        plan=[],
        undo=[],
        redo=[],
        position=0,
        last_sender_since=0,
        finished=False,
        assisted=False,
        saw_best=False,
        **columns,
    )


def unsaved(device: str, attempt_id: str, source: Source) -> Attempt:
    challenge: dict[str, Any] = {}
    if source.plan_to_beat:
        challenge = {
            "plan_to_beat": list(source.plan_to_beat),
            "plan_to_beat_assisted": source.link_assisted,
            "plan_to_beat_sender": source.link_sender,
        }
    return blank(source.puzzle, id=attempt_id, device=device, **challenge)


def resume(device: str, source: Source) -> tuple[Attempt, bool]:
    """The device's latest attempt at this puzzle, against the link's plan if it has one, or else a blank one.

    The flag says whether it is saved. A blank one has the same id each time, so that all tabs agree on it.
    """
    wanted, target = digest(source.puzzle.text), source.plan_to_beat and list(source.plan_to_beat)
    query = (
        select(Attempt.id, Attempt.plan_to_beat, Attempt.deleted)
        .filter_by(device=device, puzzle_digest=wanted)
        .order_by(Attempt.updated.desc())
    )
    with reading() as session:
        earlier = session.execute(query).all()
        for row in earlier:
            if not row.deleted and target in (None, row.plan_to_beat):
                return session.get_one(Attempt, row.id), True
    new_id = digest(f"{device} {wanted} {target} {sorted(row.id for row in earlier)}")[:16]
    return unsaved(device, new_id, source), False


def exists(attempt_id: str) -> bool:
    with reading() as session:
        return session.scalar(select(Attempt.id).filter_by(id=attempt_id)) is not None


def get(device: str, attempt_id: str) -> Attempt:
    with reading() as session:
        return _own(device, session.get(Attempt, attempt_id))


def locked(session: Session, device: str, attempt_id: str) -> Attempt:
    return _own(device, session.get(Attempt, attempt_id, with_for_update=True))


def recent(device: str, limit: int, *conditions: ColumnElement[bool]) -> list[Attempt]:
    query = select(Attempt).filter_by(device=device, deleted=None).where(*conditions)
    with reading() as session:
        return list(session.scalars(query.order_by(Attempt.updated.desc()).limit(limit)))


def played(device: str, limit: int) -> list[Attempt]:
    """A preset that was opened and never touched is not a game yet. A custom puzzle is work, and is."""
    is_custom = and_(*(Attempt.origin[part].as_string().is_(None) for part in ("preset", "day", "level")))
    return recent(device, limit, (Attempt.position > 0) | Attempt.saw_best | is_custom)


def personal_bests(device: str) -> dict[str, int]:
    """The best unassisted score for each puzzle, by its digest."""
    query = (
        select(Attempt.puzzle_digest, func.max(Attempt.unassisted_best))
        .filter_by(device=device, deleted=None)
        .group_by(Attempt.puzzle_digest)
    )
    with reading() as session:
        return {puzzle: score for puzzle, score in session.execute(query) if score is not None}


def purge_deleted() -> None:
    with writing() as session:
        for kind in (Attempt, SavedTable):
            session.execute(delete(kind).where(kind.deleted < time.time() - KEEP_DELETED_SECONDS))


def deleted() -> Gone:
    return Gone(_("This game has been deleted."))


def elsewhere() -> Gone:
    return Gone(
        _("This game is not saved in this browser. To pass a puzzle on, use Share where it was played.")
    )


def _own(device: str, attempt: Attempt | None) -> Attempt:
    if attempt is None or attempt.device != device:
        raise elsewhere()
    if attempt.deleted:
        raise deleted()
    return attempt
