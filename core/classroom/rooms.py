"""Finding a room by its code."""

import secrets
import unicodedata
from typing import NoReturn

from sqlalchemy import select

from core.classroom.overview import Overview, overview_of
from core.contract.errors import InvalidInput
from core.hosting.limits import WRONG_CODES, Caller
from core.hosting.network import local_addresses
from core.i18n import _
from core.store.database import reading
from core.store.records import Host, Room, Seat

# No vowels, so no words, and nothing that looks like something else on a projector.
LETTERS = "BCDFGHJKMNPQRSTVWXZ23456789"
CODE_LENGTH = 6
MAX_SEATS = 300


def look_up(caller: Caller, typed: str) -> Overview:
    """Only wrong guesses count against the limit, and it never shuts out those who are already in."""
    overview = overview_of(tidy_code(typed))
    if overview is None:
        refuse_guess(caller, _("There is no room with that code."))
    if not overview.knows(caller.device):
        WRONG_CODES.spend(caller, 0)
    return overview


def rooms_of(device: str) -> tuple[list[str], list[str]]:
    """The codes of the rooms that it hosts, and of those that it has a seat in."""
    hosted = select(Room.code).join(Host).filter_by(device=device).order_by(Room.created.desc())
    attended = select(Seat.room_code).filter_by(device=device).order_by(Seat.joined.desc())
    with reading() as session:
        return list(session.scalars(hosted)), list(session.scalars(attended))


def address_for(device: str) -> str | None:
    """The server's address on the local network: the one that this device chose, or else the likeliest."""
    addresses = list(local_addresses())
    chosen = select(Host.address).filter_by(device=device).where(Host.address.in_(addresses))
    with reading() as session:
        return session.scalar(chosen) or next(iter(addresses), None)


def refuse_guess(caller: Caller, message: str) -> NoReturn:
    WRONG_CODES.spend(caller)
    raise InvalidInput(message)


def not_the_host() -> InvalidInput:
    return InvalidInput(_("Only the host can do that. Open the host link on this device first."))


def new_code() -> str:
    return "".join(secrets.choice(LETTERS) for _letter in range(CODE_LENGTH))


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def tidy_code(typed: str) -> str:
    """As a phone types it: in lower case, in full-width letters, or with a space in the middle."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed[:100]))).upper()
