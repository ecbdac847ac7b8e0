"""Who a browser is.

Games, seats and rooms belong to a device. At first each browser is a device of its own, named by the digest
of its token. A browser that opens a private link becomes the same device as the browser that showed it.
"""

import re
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, select, update
from sqlalchemy.orm import Session

from core.classroom.rooms import refuse_guess
from core.hosting.limits import Caller
from core.i18n import _
from core.puzzles.puzzle import digest
from core.store.database import reading
from core.store.records import Attempt, Browser, Host, Record, SavedTable, Seat

SECRET_LENGTH = 32
_SECRET_IN_LINK = re.compile(f"#private=([0-9a-f]{{{SECRET_LENGTH}}})")
_DEVICE = select(Browser.device).filter_by(token_digest=bindparam("token_digest"))


class Belongings(NamedTuple):
    games: int
    nicknames: dict[str, str]  # by room code
    hosted: list[str]


def identified(session: Session, browser: Caller) -> Caller:
    """`browser` still has the digest of its token as its device."""
    return replace(
        browser, device=session.scalar(_DEVICE, {"token_digest": browser.device}) or browser.device
    )


def link_secret(token: str) -> str:
    """It follows from the token, so the link can be shown again, though only its digest is stored."""
    with reading() as session:
        browser = session.get(Browser, digest(token))
    return digest(f"link {browser.link_number if browser else 0} of {token}")[:SECRET_LENGTH]


def owner_of_link(session: Session, caller: Caller, link: str) -> str:
    """Only the link's end counts, so a link still works after the server's address has changed."""
    found = _SECRET_IN_LINK.search(link)
    owner = found and session.scalar(select(Browser.device).filter_by(link_digest=digest(found[1])))
    if not owner:
        refuse_guess(caller, _("This private link is wrong, has been replaced, or is from another server."))
    return owner


def belongings(session: Session, device: str) -> Belongings:
    games = (select(func.count()).select_from(kind) for kind in (Attempt, SavedTable))
    seats = session.scalars(select(Seat).filter_by(device=device).order_by(Seat.joined.desc()))
    return Belongings(
        nicknames={seat.room_code: seat.nickname for seat in seats},
        games=sum(session.scalar(count.filter_by(device=device, deleted=None)) or 0 for count in games),
        hosted=list(session.scalars(select(Host.room_code).filter_by(device=device))),
    )


def hand_over(session: Session, giver: str, taker: str) -> None:
    """Give one device all that another has. In a room where both sit, the giver's seat is left empty."""
    seated = select(Seat.room_code).filter_by(device=taker)
    session.execute(update(Seat).where(Seat.device == giver, Seat.room_code.in_(seated)).values(device=None))
    for saved in session.scalars(select(SavedTable).filter_by(device=giver).with_for_update()):
        saved.chairs = [taker if player == giver else player for player in saved.chairs]
        saved.have_played = [taker if player == giver else player for player in saved.have_played]
    session.flush()
    for table in Record.metadata.sorted_tables:
        if "device" not in table.c:
            continue
        if table.c.device.primary_key:  # a right, such as hosting a room, which both may hold
            held = table.alias()
            same = (held.c[key.name] == key for key in table.primary_key if key.name != "device")
            is_held = select(held).where(held.c.device == taker, *same).exists()
            session.execute(delete(table).where(table.c.device == giver, is_held))
        session.execute(update(table).where(table.c.device == giver).values(device=taker))
