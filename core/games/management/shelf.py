"""The tables of recent puzzles, so that a hint or a review does not fill one again."""

import threading
from collections import OrderedDict
from collections.abc import Sequence

from core.games.management.instance import Management
from core.games.management.layout import lay_out
from core.games.management.table import Table
from core.games.management.terms import terms_of

MAX_BYTES = 330 * 10**6
# What keeping an instance alive costs, roughly.
INSTANCE_BYTES = 20_000
CARD_OR_DEMAND_BYTES = 800

Key = tuple[Management, tuple[int, ...]]

_tables: OrderedDict[Key, tuple[Table, int]] = OrderedDict()  # with its bytes; the last used last
_lock = threading.Lock()


def table_for(instance: Management, caps: Sequence[int]) -> Table | None:
    """The table, filled as far as anyone has needed it, or None if it would be too large."""
    key = instance, tuple(caps)
    with _lock:
        if kept := _tables.pop(key, None):
            _tables[key] = kept
            return kept[0]
    terms = terms_of(instance)
    if (layout := lay_out(terms, caps)) is None:
        return None
    parts = len(instance.cards) + instance.turns * len(instance.markets)
    size = Table.size(terms, layout) + INSTANCE_BYTES + parts * CARD_OR_DEMAND_BYTES
    with _lock:
        if key not in _tables:
            while _tables and size + sum(held for _table, held in _tables.values()) > MAX_BYTES:
                _tables.popitem(last=False)
            _tables[key] = Table(terms, layout), size
        return _tables[key][0]


def clear() -> None:
    with _lock:
        _tables.clear()
