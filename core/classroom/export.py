"""A room's results as CSV."""

import csv
import io
import re
from collections.abc import Iterator, Sequence

from core.classroom.results import leaderboard, points, standings
from core.i18n import N_, _
from core.store.records import Round, Seat

HEADINGS = (
    N_("Round"),
    N_("Game"),
    N_("Player"),
    N_("Score"),
    N_("Rank"),
    N_("Points"),
    N_("Best"),
    N_("Gap"),
    N_("Proven"),
    N_("Puzzle"),
    N_("Total points"),
)
# What a spreadsheet would run as a formula, or turn into a number or a date.
NOT_PLAIN_TEXT = re.compile(r"[=+\-@＝＋－＠].*|[\d\s.,:/%eE+-]*\d[\d\s.,:/%eE+-]*", re.DOTALL)


def export(rounds: Sequence[Round], seats: Sequence[Seat]) -> bytes:
    """With a byte-order mark, which is how Excel knows that it is UTF-8. Par is there once revealed."""
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(map(_, HEADINGS))
    totals = {place.seat.id: place.score for place in standings(rounds, seats)}
    for round_ in rounds:
        writer.writerows(_rows(round_, seats, totals))
    return sheet.getvalue().encode("utf-8-sig")


def _rows(round_: Round, seats: Sequence[Seat], totals: dict[str, int | None]) -> Iterator[Sequence[object]]:
    places = leaderboard(round_, seats)
    earned, best, proven = points(places), None, None
    if round_.revealed and round_.optimum:
        best = max([round_.optimum["score"], *(place.score for place in places if place.score is not None)])
        proven = int(best == round_.optimum["bound"])
    puzzle = _as_text(_("Table") if round_.at_tables else round_.puzzle.title(with_seed=False))
    for rank, seat, score, *_progress in places:
        gap = None if best is None or score is None else best - score
        standing = _as_text(seat.nickname), score, rank, earned.get(seat.id, 0)
        yield round_.number, round_.game, *standing, best, gap, proven, puzzle, totals[seat.id]


def _as_text(text: str) -> str:
    return f"'{text}" if NOT_PLAIN_TEXT.fullmatch(text.strip()) else text
