"""What the host's, the projector's and the players' views share."""

import time
from typing import NamedTuple, TypeVar

from core.classroom.overview import Overview
from core.i18n import _
from core.store.records import Round
from pages.boards import BOARDS
from pages.web.templates import qr_code
from pages.web.visit import Visit

T = TypeVar("T")

POLL_SECONDS = 1.5
POLLS_A_SECOND = 60  # at most, from all of a room's players
LONGEST_COUNTDOWN = 2 * 3600
ROTATION_SECONDS = 8


class Banner(NamedTuple):
    round: Round
    title: str
    seconds_left: float | None
    due: str | None


class Invite(NamedTuple):
    code: str
    link: str
    qr: str


def banner(visit: Visit, round_: Round) -> Banner:
    title = (
        _("Table")
        if round_.at_tables
        else f"{_(BOARDS[round_.game].title)} · {round_.puzzle.title(with_seed=False)}"
    )
    if round_.ends is None:
        return Banner(round_, title, None, None)
    left = round_.ends - time.time()
    return Banner(round_, title, left, visit.local_time(round_.ends) if left > LONGEST_COUNTDOWN else None)


def invite(visit: Visit, code: str) -> Invite:
    link = visit.public_link("class", room=code)
    return Invite(code, link, qr_code(link))


def player_poll_seconds(overview: Overview) -> float:
    return max(POLL_SECONDS, len(overview.seats) / POLLS_A_SECOND)


def revealed_facts(overview: Overview) -> object:
    """All that can still change on a page once the latest round is revealed."""
    rounds = [(round_.id, round_.revealed, round_.optimum is None) for round_ in overview.rounds]
    return rounds, overview.nicknames


def in_rotation(items: list[T], most: int) -> list[T]:
    """A few at a time, changing every few seconds."""
    groups = [items[first : first + most] for first in range(0, len(items), most)]
    return groups[int(time.time() / ROTATION_SECONDS) % len(groups)] if groups else []
