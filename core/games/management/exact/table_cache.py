"""A cache of gain tables, so that a hint or a review does not fill the same table again.

All threads share it. When it is full, the least recently used table is removed.
"""

import threading
from typing import NamedTuple

from core.games.management.exact.arrays import arrays_of
from core.games.management.exact.gain_table import GainTable
from core.games.management.exact.layout import lay_out
from core.games.management.instance import Management

MAX_BYTES = 330 * 10**6  # room for one table of the largest size (see layout.py)
MAX_TABLES = 256  # a look-up reads the whole list, so the list must stay short
CARD_OR_DEMAND_BYTES = 600  # an entry also holds its instance, which takes about this for each


class _Entry(NamedTuple):
    table: GainTable
    instance: Management
    digest: int
    caps: list[int]
    size: int


_entries: list[_Entry] = []  # the most recently used first
_lock = threading.Lock()


def table_for(instance: Management, caps: list[int]) -> GainTable | None:
    """The table for these caps, or None if it would be too large. It may not be filled yet."""
    with _lock:
        # Hashing all the cards takes as long as a search. A review passes the same object many times, so
        # its hash is reused.
        known = [entry.digest for entry in _entries if entry.instance is instance]
        digest = known[0] if known else hash(instance)
        if table := _find(instance, digest, caps):
            return table
    arrays = arrays_of(instance)
    if (layout := lay_out(arrays, caps)) is None:
        return None
    parts = len(instance.cards) + instance.turns * len(instance.markets)
    size = GainTable.size(arrays, layout) + parts * CARD_OR_DEMAND_BYTES
    with _lock:
        if table := _find(instance, digest, caps):  # another thread was quicker
            return table
        while len(_entries) == MAX_TABLES or (_entries and size + held_bytes() > MAX_BYTES):
            _entries.pop()
        _entries.insert(0, _Entry(GainTable(arrays, layout), instance, digest, caps, size))
        return _entries[0].table


def held_bytes() -> int:
    return sum(entry.size for entry in _entries)


def clear() -> None:
    with _lock:
        _entries.clear()


def _find(instance: Management, digest: int, caps: list[int]) -> GainTable | None:
    for place, entry in enumerate(_entries):
        same = entry.digest == digest and (entry.instance is instance or entry.instance == instance)
        if same and entry.caps == caps:
            del _entries[place]
            _entries.insert(0, entry._replace(instance=instance))
            return entry.table
    return None
