"""The puzzle of the day: each player's first unassisted result counts, among everyone's on this server."""

from datetime import date, datetime, timedelta, tzinfo
from typing import NamedTuple

from sqlalchemy import select

from core.store.database import reading
from core.store.records import Attempt

_DAY = Attempt.origin["day"].as_string()
_COUNTED = Attempt.first_result.is_not(None) & _DAY.is_not(None)


class Daily(NamedTuple):
    own: int | None
    everyone: list[int]  # a score for each player, with no names
    streak: int


def daily(attempt: Attempt, zone: tzinfo, today: date) -> Daily | None:
    if "day" not in attempt.origin or attempt.device is None:
        return None
    firsts = (
        select(Attempt.device, Attempt.first_result)
        .where(_COUNTED, Attempt.deal_digest == attempt.deal_digest)
        .order_by(Attempt.first_result_at.desc())
    )
    with reading() as session:
        scores = {device: score for device, score in session.execute(firsts) if score is not None}
    return Daily(
        scores.get(attempt.device), sorted(scores.values()), streak(attempt.device, attempt.game, zone, today)
    )


def streak(device: str, game: str, zone: tzinfo, today: date) -> int:
    """Days in a row, up to today or yesterday. A puzzle begun before midnight may end after it."""
    query = select(_DAY, Attempt.first_result_at).where(_COUNTED).filter_by(device=device, game=game)
    with reading() as session:
        results = [(date.fromisoformat(day), moment or 0) for day, moment in session.execute(query)]
    days = {
        day for day, moment in results if 0 <= (datetime.fromtimestamp(moment, zone).date() - day).days <= 1
    }
    last, count = today if today in days else today - timedelta(days=1), 0
    while last - timedelta(days=count) in days:
        count += 1
    return count
