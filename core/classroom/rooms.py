"""Rooms, and who is in them. Devices, host links and passes are all secrets, and stored as digests."""

import secrets
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, NoReturn

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from core.classroom import overview
from core.contract.errors import InvalidInput
from core.hosting.limits import NEW_ROOMS, WRONG_CODES, Caller
from core.i18n import _
from core.puzzles.puzzle import digest
from core.store.database import reading, writing
from core.store.records import Host, Room, Seat

# No vowels, so no words, and nothing that looks like something else on a projector.
LETTERS = "BCDFGHJKMNPQRSTVWXZ23456789"
CODE_LENGTH = 6
MAX_SEATS = 300
MAX_NICKNAME = 24


class Hosting(NamedTuple):
    """A device's claim to host a room. Every action checks it afresh."""

    code: str
    device: str


def create(caller: Caller) -> tuple[str, str]:
    """The new room's code, and the secret of its host link."""
    NEW_ROOMS.spend(caller)
    secret = secrets.token_urlsafe(24)
    with writing() as session:
        code = next(code for code in iter(_random_code, None) if session.get(Room, code) is None)
        session.add(Room(code=code, host_link_digest=digest(secret)))
        session.flush()
        session.add(Host(room_code=code, device=caller.device))
    return code, secret


def look_up(caller: Caller, typed: str) -> str:
    """The code of the room that was meant. Only wrong guesses count against the limit."""
    code = _tidy_code(typed)
    with reading() as session:
        # Those who are already in are never shut out by someone else guessing from their address.
        if code in _hosted(session, caller.device) or code in _attended(session, caller.device):
            return code
        WRONG_CODES.spend(caller, 0)
        if session.get(Room, code) is None:
            _refuse(caller, _("There is no room with that code."))
    return code


def rooms_of(device: str) -> tuple[list[str], list[str]]:
    """The codes of the rooms that it hosts, and of those that it has a seat in."""
    with reading() as session:
        return _hosted(session, device), _attended(session, device)


def become_host(caller: Caller, code: str, secret: str) -> None:
    WRONG_CODES.spend(caller, 0)
    with _changing(code) as (session, room):
        if not secrets.compare_digest(room.host_link_digest, digest(secret)):
            _refuse(caller, _("This host link is wrong, or has been replaced."))
        session.merge(Host(room_code=code, device=caller.device))


def join(device: str, code: str, nickname: str) -> None:
    with _changing(code) as (session, room):
        seats = _seats(session, code)
        if any(seat.device == device for seat in seats):
            return
        if room.locked:
            raise InvalidInput(_("The host has locked this room."))
        if len(seats) >= MAX_SEATS:
            raise InvalidInput(_("This room is full: it has {limit} seats.", limit=MAX_SEATS))
        session.add(Seat(room_code=code, device=device, nickname=_free_nickname(nickname, seats)))


def take_over_seat(caller: Caller, code: str, typed_pass: str) -> None:
    WRONG_CODES.spend(caller, 0)
    with _changing(code) as (session, _room):
        seats, wanted = _seats(session, code), digest(_tidy_code(typed_pass))
        seat = next((seat for seat in seats if seat.pass_digest == wanted), None)
        if seat is None:
            _refuse(caller, _("That pass is wrong, or has been used."))
        for held in seats:
            held.device = None if held.device == caller.device else held.device
        seat.device, seat.pass_digest = caller.device, None


@contextmanager
def as_host(hosting: Hosting) -> Iterator[tuple[Session, Room]]:
    with _changing(hosting.code) as (session, room):
        if session.get(Host, tuple(hosting)) is None:
            raise not_the_host()
        yield session, room


def not_the_host() -> InvalidInput:
    return InvalidInput(_("Only the host can do that. Open the host link on this device first."))


def replace_host_link(hosting: Hosting) -> str:
    """A new secret. The old link stops working, and so do the other devices that opened it."""
    secret = secrets.token_urlsafe(24)
    with as_host(hosting) as (session, room):
        room.host_link_digest = digest(secret)
        session.execute(delete(Host).where(Host.room_code == room.code, Host.device != hosting.device))
    return secret


def lock(hosting: Hosting, locked: bool) -> None:
    with as_host(hosting) as (_session, room):
        room.locked = locked


def rename(hosting: Hosting, seat_id: str, nickname: str) -> None:
    with as_host(hosting) as (session, room):
        seat = _seat(session, room, seat_id)
        seat.nickname = _free_nickname(
            nickname, [other for other in _seats(session, room.code) if other is not seat]
        )


def remove(hosting: Hosting, seat_id: str) -> None:
    with as_host(hosting) as (session, room):
        session.delete(_seat(session, room, seat_id))


def issue_pass(hosting: Hosting, seat_id: str) -> str:
    """A code that gives this seat, once, to the device that types it."""
    typed = _random_code()
    with as_host(hosting) as (session, room):
        _seat(session, room, seat_id).pass_digest = digest(typed)
    return typed


def delete_room(hosting: Hosting) -> None:
    with as_host(hosting) as (session, room):
        session.delete(room)  # the database cascades to all that belongs to it


@contextmanager
def _changing(code: str) -> Iterator[tuple[Session, Room]]:
    with writing() as session:
        room = session.get(Room, code, with_for_update={"key_share": True})
        if room is None:
            raise InvalidInput(_("There is no room with that code."))
        yield session, room
    overview.forget(code)


def _refuse(caller: Caller, message: str) -> NoReturn:
    WRONG_CODES.spend(caller)
    raise InvalidInput(message)


def _hosted(session: Session, device: str) -> list[str]:
    return list(
        session.scalars(select(Room.code).join(Host).filter_by(device=device).order_by(Room.created.desc()))
    )


def _attended(session: Session, device: str) -> list[str]:
    return list(session.scalars(select(Seat.room_code).filter_by(device=device).order_by(Seat.joined.desc())))


def _seats(session: Session, code: str) -> list[Seat]:
    return list(session.scalars(select(Seat).filter_by(room_code=code)))


def _seat(session: Session, room: Room, seat_id: str) -> Seat:
    seat = next((seat for seat in _seats(session, room.code) if seat.id == seat_id), None)
    if seat is None:
        raise InvalidInput(_("That player is no longer in the room."))
    return seat


def _random_code() -> str:
    return "".join(secrets.choice(LETTERS) for _letter in range(CODE_LENGTH))


def _tidy_code(typed: str) -> str:
    """As a phone types it: in lower case, in full-width letters, or with a space in the middle."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed[:100]))).upper()


def _free_nickname(typed: str, others: list[Seat]) -> str:
    nickname = " ".join(typed.split())
    if not 1 <= len(nickname) <= MAX_NICKNAME or not _likeness(nickname):
        raise InvalidInput(_("A nickname has from 1 to {limit} characters.", limit=MAX_NICKNAME))
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in nickname):
        raise InvalidInput(_("A nickname cannot hold control characters."))
    if _likeness(nickname) in {_likeness(seat.nickname) for seat in others}:
        raise InvalidInput(
            _("That nickname is taken. If it is you on a new device, ask the host for a pass.")
        )
    return nickname


def _likeness(nickname: str) -> str:
    visible = (
        letter for letter in unicodedata.normalize("NFKC", nickname) if unicodedata.category(letter) != "Cf"
    )
    return "".join(visible).casefold().strip()
