"""Which attempt an address stands for. Looking saves nothing: an attempt is saved with its first command."""

from typing import Any, NamedTuple

from core.commands.solo import StartAttempt
from core.contract.schema import validate
from core.play import attempts
from core.puzzles.source import Source
from core.store.records import Attempt
from pages.web.visit import Visit

# The parts of an address that name a puzzle, and the fields of a Source that they fill.
NAMING = {"p": "link", "assisted": "link_assisted", "preset": "preset", "seed": "seed", "day": "day"}


class Opened(NamedTuple):
    attempt: Attempt
    start: StartAttempt | None  # the command that saves it, if it is not saved yet


def open_game(visit: Visit, game: str) -> Opened:
    """One of this device's attempts, a shared puzzle, a preset or today's; or else the latest at that game."""
    query = visit.query
    named: dict[str, Any] = {field: query[part] for part, field in NAMING.items() if part in query}
    named |= {"day": visit.today, "face_down": "face_down" in query} if "daily" in query else {}
    if "attempt" in query:
        attempt = attempts.get(visit.device, query["attempt"])
    elif not named and (recent := attempts.recent(visit.device, 1, Attempt.game == game)):
        attempt = recent[0]
    else:
        source = validate(Source, named | {"game": game})
        attempt, is_saved = attempts.resume(visit.device, source)
        if not is_saved:
            return Opened(attempt, StartAttempt(attempt=attempt.id, **source.model_dump()))
    others = {part: value for part, value in query.items() if part not in (*NAMING, "daily", "face_down")}
    visit.query = {"attempt": attempt.id} | others
    return Opened(attempt, None)
