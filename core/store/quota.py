"""Bounds what one stranger can store on a public server. It refuses new data, and deletes no game."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import ScalarSelect, Text, bindparam, cast, delete, func, select
from sqlalchemy.orm import Session

from core.contract.errors import TooMany
from core.hosting.limits import NEW_SENDERS, STORED_BYTES, Caller
from core.hosting.public import is_public
from core.i18n import _
from core.store.database import writing
from core.store.records import Attempt, Receipt, SavedTable, ShortLink

DEVICE_BYTES = 20_000_000
ROW_BYTES = 1000  # allowed for a row's small columns and its indexes
DEVICE_RECEIPTS = 100
KEEP_RECEIPTS_SECONDS = 30 * 86_400


def _size(device: Any, *columns: Any) -> ScalarSelect[int]:
    row = sum((func.coalesce(func.length(cast(column, Text)), 0) for column in columns), ROW_BYTES)
    return select(func.coalesce(func.sum(row), 0)).where(device == bindparam("device")).scalar_subquery()


_PLANS = (Attempt.plan, Attempt.last_legal, Attempt.plan_to_beat, Attempt.undo, Attempt.redo)
_STORED = select(
    _size(Attempt.device, Attempt.instance_text, Attempt.practice, *_PLANS)
    + _size(SavedTable.device, SavedTable.deal_text, SavedTable.turns_text)
    + _size(ShortLink.device, ShortLink.source)
)


@contextmanager
def within_quota(session: Session, caller: Caller) -> Iterator[None]:
    """Refuses a block that stores too much. Play in a class belongs to the room, and does not count."""
    if not is_public():
        yield
        return
    before = session.execute(_STORED, {"device": caller.device}).scalar_one()
    yield
    session.flush()
    after = session.execute(_STORED, {"device": caller.device}).scalar_one()
    if after > max(before, DEVICE_BYTES):
        raise TooMany(
            _(
                "Your {size} MB on this server are full. Delete some of My games; their space is free a day later.",  # noqa: E501
                size=DEVICE_BYTES // 10**6,
            )
        )
    if after > before:
        try:
            STORED_BYTES.spend(caller.address, after - before)
        except TooMany:
            raise TooMany(_("Your network has stored too much on this server. Try again later.")) from None


def new_receipt(session: Session, caller: Caller, sender: str) -> Receipt:
    """It takes the place of the device's oldest, whose tab has long been answered."""
    if is_public():
        NEW_SENDERS.spend(caller.address)
    newest_first = select(Receipt.sender).filter_by(device=caller.device).order_by(Receipt.updated.desc())
    session.execute(delete(Receipt).where(Receipt.sender.in_(newest_first.offset(DEVICE_RECEIPTS - 1))))
    return Receipt(sender=sender, device=caller.device, number=0)


def purge_receipts() -> None:
    with writing() as session:
        session.execute(delete(Receipt).where(Receipt.updated < time.time() - KEEP_RECEIPTS_SECONDS))
