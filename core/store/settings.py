"""Switches for whoever runs the server. They live in the database, so they need no restart."""

import os

from core.store.database import reading, writing
from core.store.records import Setting


def solo_solving() -> bool:
    with reading() as session:
        setting = session.get(Setting, "solo")
    return "off" not in (setting and setting.value, os.environ.get("PARLOUR_SOLO"))


def set_solo_solving(allowed: bool) -> None:
    with writing() as session:
        session.merge(Setting(name="solo", value="on" if allowed else "off"))
