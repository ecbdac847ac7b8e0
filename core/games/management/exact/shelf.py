"""The tables of recent puzzles, so that a hint or a review does not fill one again."""

import threading
from typing import NamedTuple

from core.games.management.exact.layout import lay_out
from core.games.management.exact.table import Table
from core.games.management.exact.terms import terms_of
from core.games.management.instance import Management

MAX_BYTES = 330 * 10**6
MAX_TABLES = 256
CARD_OR_DEMAND_BYTES = 600  # roughly what keeping an instance alive costs


class _Entry(NamedTuple):
    table: Table
    instance: Management
    digest: int
    caps: list[int]
    size: int


_entries: list[_Entry] = []  # the last used first
_lock = threading.Lock()


def table_for(instance: Management, caps: list[int]) -> Table | None:
    """The table, filled as far as anyone has needed it, or None if it would be too large."""
    with _lock:
        # Hashing all the cards takes as long as a search, and a review asks about the same object.
        known = [entry.digest for entry in _entries if entry.instance is instance]
        digest = known[0] if known else hash(instance)
        if table := _find(instance, digest, caps):
            return table
    terms = terms_of(instance)
    if (layout := lay_out(terms, caps)) is None:
        return None
    parts = len(instance.cards) + instance.turns * len(instance.markets)
    size = Table.size(terms, layout) + parts * CARD_OR_DEMAND_BYTES
    with _lock:
        if table := _find(instance, digest, caps):  # another thread was quicker
            return table
        while len(_entries) == MAX_TABLES or (_entries and size + held_bytes() > MAX_BYTES):
            _entries.pop()
        _entries.insert(0, _Entry(Table(terms, layout), instance, digest, caps, size))
        return _entries[0].table


def held_bytes() -> int:
    return sum(entry.size for entry in _entries)


def clear() -> None:
    with _lock:
        _entries.clear()


def _find(instance: Management, digest: int, caps: list[int]) -> Table | None:
    for place, entry in enumerate(_entries):
        same = entry.digest == digest and (entry.instance is instance or entry.instance == instance)
        if same and entry.caps == caps:
            del _entries[place]
            _entries.insert(0, entry._replace(instance=instance))
            return entry.table
    return None
