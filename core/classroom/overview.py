"""A room at a glance. Every phone keeps asking for it, so one reading serves them all for a moment."""

import threading
import time
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy import select

from core.classroom.results import Place, Ranking, leaderboard, standings
from core.store.database import reading
from core.store.records import Host, Room, Round, Seat

FRESH_SECONDS = 1.0


@dataclass(frozen=True)
class Overview:
    room: Room
    hosts: set[str]
    seats: list[Seat]
    rounds: list[Round]
    places: Ranking  # in the latest round
    taken: float

    @property
    def round(self) -> Round | None:
        return self.rounds[-1] if self.rounds else None

    @property
    def revealed(self) -> list[Round]:
        return [round_ for round_ in self.rounds if round_.revealed]

    @cached_property
    def standings(self) -> Ranking:
        ended = (places for round_, places in self.leaderboards if not round_.is_open)
        return standings(ended, self.seats)

    @cached_property
    def leaderboards(self) -> list[tuple[Round, Ranking]]:
        return [
            (round_, self.places if round_ is self.round else leaderboard(round_, self.seats))
            for round_ in self.rounds
        ]

    def knows(self, device: str) -> bool:
        return device in self.hosts or device in self._seats_by_device

    def seat_of(self, device: str) -> Seat | None:
        return self._seats_by_device.get(device)

    @cached_property
    def place_of(self) -> dict[str, Place]:
        """By seat id."""
        return {place.seat.id: place for place in self.places}

    @cached_property
    def nicknames(self) -> dict[str, str]:
        return {seat.id: seat.nickname for seat in self.seats}

    @cached_property
    def _seats_by_device(self) -> dict[str | None, Seat]:
        return {seat.device: seat for seat in self.seats}


_recent: dict[str, Overview] = {}
_one_reader = threading.Lock()


def overview_of(code: str) -> Overview | None:
    if known := _fresh(code):
        return known
    with _one_reader:
        known = _fresh(code) or _read(code)
        for stale in [other for other in _recent if not _fresh(other)]:
            del _recent[stale]
        if known:
            _recent[code] = known
        return known


def forget(code: str) -> None:
    """So that whoever changed the room sees the change at once."""
    with _one_reader:
        _recent.pop(code, None)


def _fresh(code: str) -> Overview | None:
    known = _recent.get(code)
    return known if known and time.monotonic() - known.taken < FRESH_SECONDS else None


def _read(code: str) -> Overview | None:
    with reading() as session:
        room = session.get(Room, code)
        if room is None:
            return None
        hosts = set(session.scalars(select(Host.device).filter_by(room_code=code)))
        seats = list(session.scalars(select(Seat).filter_by(room_code=code).order_by(Seat.joined)))
        rounds = list(session.scalars(select(Round).filter_by(room_code=code).order_by(Round.number)))
    places = leaderboard(rounds[-1], seats) if rounds else Ranking()
    return Overview(room, hosts, seats, rounds, places, time.monotonic())
