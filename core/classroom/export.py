"""A room's results as rows for a spreadsheet."""

from collections.abc import Iterator, Sequence

from core.classroom import debrief
from core.classroom.overview import Overview
from core.classroom.results import Ranking, points, work_in
from core.i18n import N_, _
from core.store.records import Round

Row = Sequence[str | int | None]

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


def rows(overview: Overview) -> Iterator[Row]:
    """Points are there once a round has ended, and par once it is revealed."""
    yield [_(heading) for heading in HEADINGS]
    for round_, places in overview.leaderboards:
        yield from _round_rows(overview, round_, places)


def _round_rows(overview: Overview, round_: Round, places: Ranking) -> Iterator[Row]:
    earned, totals = points(places), {place.seat.id: place.score for place in overview.standings}
    works = work_in(round_, overview.seats) if round_.revealed else []
    by_seat, shared_best = {work.seat.id: work for work in works}, debrief.optimum(round_, None, works)
    game = "table" if round_.at_tables else round_.game
    puzzle = _("Table") if round_.at_tables else round_.puzzle.title(with_seed=False)
    for rank, seat, score, *_progress in places:
        best = (
            (shared_best or debrief.optimum(round_, by_seat.get(seat.id), works)) if round_.revealed else None
        )
        par = best.score if best else None
        gap = None if par is None or score is None else par - score
        standing = score, None if score is None else rank, None if round_.is_open else earned.get(seat.id, 0)
        yield (
            round_.number,
            game,
            seat.nickname,
            *standing,
            par,
            gap,
            int(best.proven) if best else None,
            puzzle,
            totals[seat.id],
        )
