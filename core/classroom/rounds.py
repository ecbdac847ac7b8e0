"""Rounds. The server keeps the clock: a move counts if it arrives while its round is open."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from core.classroom import tables
from core.classroom.rooms import Hosting, as_host
from core.contract.errors import InvalidInput
from core.i18n import _
from core.play import attempts
from core.play.moves import Move, is_face_down, make_moves
from core.puzzles.puzzle import Puzzle
from core.store.database import reading, writing
from core.store.records import Attempt, Round, Seat

MAX_ROUNDS = 100

# Every move runs these two, and building a statement costs more than running it.
_LOCK_SEAT = (
    select(Round.ends)
    .join(Seat, Seat.room_code == Round.room_code)
    .where(Round.id == bindparam("round"), Seat.id == bindparam("seat"), Seat.device == bindparam("device"))
    .with_for_update(of=Seat)
)
_ATTEMPT = select(Attempt).filter_by(round_id=bindparam("round"), seat_id=bindparam("seat"))


def start(hosting: Hosting, puzzle: Puzzle, ends: float | None = None) -> Round:
    with as_host(hosting) as (session, room):
        # A spare nickname could run ahead and read the cards.
        room.locked |= is_face_down(puzzle.instance)
        return _add_round(session, room.code, puzzle, ends)


def start_at_tables(hosting: Hosting, terms: tables.Terms, ends: float | None = None) -> Round:
    deal = tables.secret_deal(terms)
    with as_host(hosting) as (session, room):
        players = list(session.scalars(select(Seat.id).filter_by(room_code=room.code)))
        if not players:
            raise InvalidInput(_("Tables are seated from those in the room, and nobody has joined yet."))
        round_ = _add_round(session, room.code, Puzzle(deal.companies[0]), ends, at_tables=True)
        session.add_all(tables.seat_class(round_, deal, terms, players))
    return round_


def add_time(hosting: Hosting, seconds: int) -> None:
    """This also reopens a round that has ended, until it is revealed."""
    with _latest_round(hosting) as round_:
        if round_.revealed:
            raise InvalidInput(_("The round has been revealed, so it cannot go on."))
        round_.ends = None if round_.ends is None else max(round_.ends, time.time()) + seconds


def end(hosting: Hosting) -> None:
    with _latest_round(hosting) as round_:
        round_.ends = time.time() if round_.is_open else round_.ends


def reveal(hosting: Hosting, round_id: str) -> None:
    with as_host(hosting) as (session, room):
        round_ = session.scalar(select(Round).filter_by(room_code=room.code, id=round_id))
        if round_ is None or round_.is_open:
            raise InvalidInput(_("End the round before you reveal it."))
        round_.revealed = True


def attempt_of(round_: Round, seat: Seat) -> Attempt:
    """As saved, or a blank one that is saved with the player's first move."""
    with reading() as session:
        return _saved(session, round_, seat) or _blank(round_, seat)


def play(round_: Round, seat: Seat, moves: Sequence[Move]) -> tuple[Attempt, str | None]:
    """The attempt after these moves, and why the last was refused, if it was."""
    with writing() as session:
        # `round_` and `seat` may be a moment old. The seat's lock also keeps its tabs in order.
        clock = session.execute(
            _LOCK_SEAT, {"round": round_.id, "seat": seat.id, "device": seat.device}
        ).first()
        attempt = _saved(session, round_, seat) or _blank(round_, seat)
        if clock is None:
            return attempt, _("This seat is no longer yours.")
        if clock.ends is not None and time.time() >= clock.ends:
            return attempt, _("Your last move came after the end, and does not count.")
        refusal = make_moves(attempt, moves)
        if attempt.undo or attempt.redo:  # refused taps alone do not put a player on the leaderboard
            session.add(attempt)
        return attempt, refusal


def _saved(session: Session, round_: Round, seat: Seat) -> Attempt | None:
    return session.scalar(_ATTEMPT, {"round": round_.id, "seat": seat.id})


def _blank(round_: Round, seat: Seat) -> Attempt:
    return attempts.blank(round_.puzzle, round_id=round_.id, seat_id=seat.id)


def _add_round(
    session: Session, code: str, puzzle: Puzzle, ends: float | None, at_tables: bool = False
) -> Round:
    latest = _latest(session, code)
    if latest and latest.is_open:
        raise InvalidInput(_("End this round before you start another."))
    if latest and latest.number >= MAX_ROUNDS:
        raise InvalidInput(_("A room holds {limit} rounds. Make a new room.", limit=MAX_ROUNDS))
    if ends is not None and ends <= time.time():
        raise InvalidInput(_("The deadline has already passed."))
    number = latest.number + 1 if latest else 1
    round_ = Round(**Round.columns_for(puzzle), room_code=code, number=number, ends=ends, at_tables=at_tables)
    session.add(round_)
    session.flush()
    return round_


def _latest(session: Session, code: str) -> Round | None:
    return session.scalar(
        select(Round).filter_by(room_code=code).order_by(Round.number.desc()).limit(1).with_for_update()
    )


@contextmanager
def _latest_round(hosting: Hosting) -> Iterator[Round]:
    with as_host(hosting) as (session, room):
        round_ = _latest(session, room.code)
        if round_ is None:
            raise InvalidInput(_("No round has started yet."))
        yield round_
