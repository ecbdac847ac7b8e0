from functools import partial
from typing import Any

from markupsafe import Markup
from pydantic import Field

from core.classroom import tables
from core.classroom.fair_play import check_solo_solving
from core.contract.errors import InvalidInput, TooMany
from core.i18n import _
from core.play import attempts, progress, solver_jobs
from core.play.face_down import has_secrets, title_of
from core.play.moves import result_of
from pages import private_link
from pages.boards import BOARDS
from pages.web import charts
from pages.web.templates import render
from pages.web.visit import TabState, Visit

GAMES_A_PAGE = 30


class State(TabState):
    pages: int = Field(1, ge=1, le=1000)
    deleted: tuple[str, ...] = ()  # in this tab, the latest last


def view(visit: Visit) -> Markup:
    state = visit.state(State)
    most = state.pages * GAMES_A_PAGE
    played, at_tables = attempts.played(visit.device, most + 1), tables.recent_alone(visit.device, most + 1)
    return render(
        "my_games.html",
        visit=visit,
        state=state,
        attempts=played[:most],
        tables=[(saved, tables.game_at(saved)) for saved in at_tables[:most]],
        more=max(len(played), len(at_tables)) > most,
        bests=attempts.personal_bests(visit.device),
        boards=BOARDS,
        has_secrets=has_secrets,
        title_of=title_of,
        standing=lambda attempt: progress.standing_of(attempt, result_of(attempt)),
        trend=_trend(visit),
        private_link=private_link.panel(visit),
    )


def _trend(visit: Visit) -> Markup | None:
    results = progress.recent_results(visit.device)
    request = "trend", [(attempt.id, attempt.position, attempt.par) for attempt in results]
    if len(results) < 2:
        return None
    try:
        check_solo_solving(visit.device, *(attempt.instance for attempt in results))
        job = solver_jobs.job_for(visit.caller, request, partial(progress.trend, results))
    except (InvalidInput, TooMany):
        return None
    trend = visit.result_of(job)
    if trend is None or not trend.results:
        return None
    shares = charts.line(
        "you",
        [standing.percent for _attempt, standing in trend.results],
        x=list(range(1, len(trend.results) + 1)),
        mode="lines+markers",
        hovertext=[
            charts.plain(f"{_(BOARDS[attempt.game].title)} · {title_of(attempt)}")
            for attempt, _standing in trend.results
        ],
    )
    axes: dict[str, Any] = {"yaxis": {"range": [-4, 104], "ticksuffix": "%"}, "xaxis": {"dtick": 1}}
    chart = charts.chart([shares], _("Your share of par, without help"), _("Your latest games"), 220, **axes)
    return render("trend.html", chart=chart, costliest=trend.costliest, boards=BOARDS)
