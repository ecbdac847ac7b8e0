"""Rate limits, counted in each server process."""

import threading
import time
from collections import OrderedDict
from dataclasses import dataclass
from datetime import UTC, tzinfo

from core.contract.errors import TooMany
from core.i18n import _

MAX_CALLERS = 50_000


class Allowance:
    """A bucket of `burst` tokens for each caller, which refills at `per_minute`."""

    def __init__(self, burst: int, per_minute: float) -> None:
        self.burst = burst
        self.per_second = per_minute / 60
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()  # tokens, and when counted
        self._lock = threading.Lock()

    def spend(self, caller: str, tokens: int = 1) -> None:
        """Raises TooMany on an empty bucket, so spending 0 only checks."""
        with self._lock:
            now = time.monotonic()
            held, counted = self._buckets.get(caller, (self.burst, now))
            held = min(self.burst, held + (now - counted) * self.per_second)
            if held < 1:
                raise TooMany(_("Too many tries in a short time. Wait a minute, then try again."))
            self._buckets[caller] = (held - tokens, now)
            self._buckets.move_to_end(caller)
            if len(self._buckets) > MAX_CALLERS:
                self._buckets.popitem(last=False)


@dataclass(frozen=True)
class Caller:
    device: str
    address: str
    zone: tzinfo = UTC


@dataclass(frozen=True)
class Limit:
    """Tight for one device, and loose for one address, which a whole class may share."""

    device: Allowance
    address: Allowance

    def spend(self, caller: Caller, tokens: int = 1) -> None:
        self.device.spend(caller.device, tokens)
        self.address.spend(caller.address, tokens)


SOLVES = Limit(device=Allowance(60, 120), address=Allowance(3000, 6000))
WRONG_CODES = Limit(device=Allowance(10, 4), address=Allowance(600, 120))
NEW_ROOMS = Limit(device=Allowance(6, 1), address=Allowance(60, 5))

# On a public server, for each address, since a stranger can claim to be any number of devices.
STORED_BYTES = Allowance(200_000_000, 20_000_000 / (24 * 60))
NEW_SENDERS = Allowance(10_000, 10)
