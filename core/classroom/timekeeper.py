"""What happens without anyone's tap: a table's turn runs out, a round is solved, deleted games are purged.

Every server does all of it. Each change is made under a lock or a claim, so it happens once.
"""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from core.classroom import debrief, tables
from core.play import attempts
from core.store.database import StorageFault
from core.store.quota import purge_receipts

TICK_SECONDS = 0.5
SECONDS_AFTER_A_FAULT = 5
PURGE_SECONDS = 3600


def tick() -> None:
    tables.resolve_overdue_turns()
    debrief.solve_waiting_rounds()


@contextmanager
def keeping_time() -> Iterator[None]:
    stopping = threading.Event()
    threading.Thread(target=_run, args=(stopping,), name="timekeeper", daemon=True).start()
    try:
        yield
    finally:
        stopping.set()


def _run(stopping: threading.Event) -> None:
    next_purge = 0.0
    while not stopping.wait(TICK_SECONDS):
        try:
            tick()
            if time.time() > next_purge:
                attempts.purge_deleted()
                tables.purge_untouched()
                purge_receipts()
                next_purge = time.time() + PURGE_SECONDS
        except Exception as fault:
            if not isinstance(fault, StorageFault):  # which the store has logged
                logging.getLogger("parlour").exception("The timekeeper failed")
            stopping.wait(SECONDS_AFTER_A_FAULT)
