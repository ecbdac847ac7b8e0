"""On a public server, only a device that has given the server key can make rooms."""

import os

from sqlalchemy.orm import Session

from core.classroom.rooms import new_secret
from core.hosting.public import KEY_VARIABLE, is_public
from core.puzzles.puzzle import digest
from core.store.database import writing
from core.store.records import KeyHolder, Setting

SETTING = "server key"


def current(session: Session) -> str | None:
    stored = session.get(Setting, SETTING)
    return os.environ.get(KEY_VARIABLE) or (stored.value if stored else None)


def issue(replace: bool = False) -> str:
    """The key, which is made at the first call. It is stored, so that each start can print it."""
    with writing() as session:
        if not replace and (key := current(session)):
            return key
        return session.merge(Setting(name=SETTING, value=new_secret())).value


def may_make_rooms(session: Session, device: str) -> bool:
    if not is_public():
        return True
    holder, key = session.get(KeyHolder, device), current(session)
    return bool(holder and key and holder.key_digest == digest(key))
