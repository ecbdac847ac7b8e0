"""Which attempt an address stands for. Looking saves nothing: an attempt is saved with its first command."""

from collections.abc import Mapping
from datetime import date
from typing import Any, NamedTuple

from core.commands.solo import StartAttempt
from core.contract.schema import validate
from core.play import attempts, short_links
from core.puzzles.puzzle import digest
from core.puzzles.source import NEW_SEEDS, Source
from core.store.records import Attempt
from pages.web.visit import Visit

# The parts of an address that name a puzzle, and the fields of a Source that they fill.
NAMING = {
    "p": "link",
    "assisted": "link_assisted",
    "from": "link_sender",
    **{part: part for part in ("preset", "seed", "day", "level")},
}
OTHER_NAMING = ("s", "daily", "face_down", "free", "new", "deal", "cause", "percent")


class Opened(NamedTuple):
    attempt: Attempt
    start: StartAttempt | None  # the command that saves it, if it is not saved yet


def source_in(query: Mapping[str, str], game: str, today: date) -> Source | None:
    """The puzzle that an address names, if it names one."""
    if "s" in query:
        return short_links.source_of(query["s"])
    named: dict[str, Any] = {field: query[part] for part, field in NAMING.items() if part in query}
    named |= {"day": today, "face_down": "face_down" in query} if "daily" in query else {}
    return validate(Source, named | {"game": game}) if named else None


def open_game(visit: Visit, game: str) -> Opened:
    """An attempt by its id, or the latest at the puzzle that the address names.

    With neither, it is the latest at that game, and with `free`, the latest that is no level.
    With `new`, it is an attempt of its own, which is the same for as long as that word is.
    """
    query = visit.query
    source = None if "attempt" in query else source_in(query, game, visit.today)
    wanted = [
        Attempt.game == game,
        *([Attempt.origin["level"].as_string().is_(None)] if "free" in query else []),
    ]
    if "attempt" in query:
        attempt = attempts.get(visit.device, query["attempt"])
    elif source and "new" in query:
        start = _new_attempt(visit, source)
        if not attempts.exists(start.attempt):
            return Opened(start.unsaved(visit.device), start)
        attempt = attempts.get(visit.device, start.attempt)
    elif source is None and (recent := attempts.recent(visit.device, 1, *wanted)):
        attempt = recent[0]
    else:
        source = source or Source(game=game)
        attempt, is_saved = attempts.resume(visit.device, source)
        if not is_saved:
            return Opened(attempt, StartAttempt(attempt=attempt.id, **source.model_dump()))
    others = {part: value for part, value in query.items() if part not in (*NAMING, *OTHER_NAMING)}
    visit.query = {"attempt": attempt.id} | others
    return Opened(attempt, None)


def _new_attempt(visit: Visit, source: Source) -> StartAttempt:
    """A new deal's seed follows from the attempt's id, so that a reload shows the same deal."""
    query = visit.query
    attempt_id = digest(f"{visit.device} {query['new']}")[:16]
    fields = source.model_dump() | {"attempt": attempt_id, "face_down": "face_down" in query}
    if source.seed is None and ("deal" in query or "face_down" in query):
        fields["seed"] = int(attempt_id, 16) % NEW_SEEDS
    if "cause" in query:
        percent = query.get("percent", "")[:12]
        fields["practice"] = {"cause": query["cause"], "percent": int(percent) if percent.isdecimal() else 0}
    return validate(StartAttempt, fields)
