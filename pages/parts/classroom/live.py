"""What the host's, the projector's and the players' views share."""

import time
from functools import lru_cache
from typing import NamedTuple

import segno
import streamlit as st

from core.classroom.overview import Overview
from core.i18n import _
from core.store.records import Round
from pages.parts import visitor
from pages.parts.boards import BOARDS

POLL_SECONDS = 1.5
POLLS_A_SECOND = 60  # at most, from all of a room's players
LONGEST_COUNTDOWN = 2 * 3600


class Banner(NamedTuple):
    round: Round
    title: str
    seconds_left: float | None
    due: str | None


class Invite(NamedTuple):
    code: str
    link: str
    qr: str


def banner(round_: Round) -> Banner:
    title = (
        _("Table")
        if round_.at_tables
        else f"{_(BOARDS[round_.game].title)} · {round_.puzzle.title(with_seed=False)}"
    )
    if round_.ends is None:
        return Banner(round_, title, None, None)
    left = round_.ends - time.time()
    return Banner(round_, title, left, visitor.local_time(round_.ends) if left > LONGEST_COUNTDOWN else None)


def invite(code: str) -> Invite:
    link = visitor.link_to("class", room=code)
    return Invite(code, link, _qr(link))


def player_poll_seconds(overview: Overview) -> float:
    return max(POLL_SECONDS, len(overview.seats) / POLLS_A_SECOND)


def phase(overview: Overview) -> object:
    """What the parts of a page outside its live fragment depend on."""
    round_ = overview.round
    return round_ and (round_.id, round_.is_open, len(overview.revealed))


def follow(overview: Overview, drawn_for: object) -> None:
    if phase(overview) != drawn_for:
        st.rerun()


@lru_cache(maxsize=64)
def _qr(link: str) -> str:
    return segno.make(link, micro=False).svg_data_uri(light="#fff", border=2, omitsize=True)
