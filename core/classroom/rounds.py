"""Finding a room's latest round, and a seat's attempt in it."""

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from core.play import attempts
from core.store.database import reading
from core.store.records import Attempt, Round, Seat

MAX_ROUNDS = 100

# Every move and poll runs this, and building a statement costs more than running it.
_ATTEMPT = select(Attempt).filter_by(round_id=bindparam("round"), seat_id=bindparam("seat"))


def latest(session: Session, code: str) -> Round | None:
    return session.scalar(select(Round).filter_by(room_code=code).order_by(Round.number.desc()).limit(1))


def attempt_in(session: Session, round_id: str, seat_id: str) -> Attempt:
    """As saved, or a blank one that is saved with the player's first move."""
    saved = session.scalar(_ATTEMPT, {"round": round_id, "seat": seat_id})
    return saved or attempts.blank(
        session.get_one(Round, round_id).puzzle, round_id=round_id, seat_id=seat_id
    )


def attempt_of(round_: Round, seat: Seat) -> Attempt:
    with reading() as session:
        return attempt_in(session, round_.id, seat.id)
