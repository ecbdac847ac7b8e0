"""After the reveal: a player's own review, and how the class did."""

from collections.abc import Sequence

import plotly.graph_objects as go
import streamlit as st

from core.classroom import debrief, results
from core.classroom.overview import Overview, overview_of
from core.classroom.results import Work
from core.i18n import _
from core.play import solver_jobs as coach
from core.solving.review import reason
from core.solving.solve import Result
from core.store.records import Round, Seat
from pages.parts import figures, visitor
from pages.parts.boards import BOARDS
from pages.parts.play.comparison import Comparison, show_comparison
from pages.parts.play.solving import Waiting
from pages.parts.web.guard import fragment, notice
from pages.parts.web.surface import surface
from pages.parts.web.templates import render
from pages.parts.web.widgets import choice

POLL_SECONDS = 1
BINS = 16


def show(overview: Overview, seat: Seat | None) -> None:
    if overview.revealed:
        fragment(_show)(overview.room.code, seat)


def _show(code: str, seat: Seat | None) -> None:
    overview = overview_of(code)
    revealed = {round_.number: round_ for round_ in reversed(overview.revealed)}
    with st.container(horizontal=True, vertical_alignment="center"):
        views = {"mine": _("My review")} if seat else {}
        view = choice(
            _("Debrief"),
            views | {"class": _("The class"), "player": _("Any player")},
            label_visibility="collapsed",
        )
        number = next(iter(revealed))
        if len(revealed) > 1 or revealed[number] is not overview.round:
            number = st.selectbox(
                _("Round"),
                revealed,
                format_func=lambda number: _("Round {number}", number=number),
                label_visibility="collapsed",
                width=150,
            )
    round_ = revealed[number]
    works = results.work_in(
        round_, [seat] if seat and view == "mine" and _is_proven(round_) else overview.seats
    )
    best = debrief.optimum(round_, works)
    if best is None and not round_.at_tables:
        _wait()
    elif not works or (view == "mine" and not any(seat and work.seat.id == seat.id for work in works)):
        notice(_("There is no play to show from this round."), "info")
    elif view == "class":
        _show_class(round_, works, best, seat)
    else:
        by_seat = {
            work.seat.id: work for work in sorted(works, key=lambda work: work.seat.nickname.casefold())
        }
        whose = (
            seat.id
            if seat and view == "mine"
            else st.selectbox(
                _("Player"), by_seat, format_func=lambda key: by_seat[key].seat.nickname, width=300
            )
        )
        _compare(round_, by_seat[whose], best, own=view == "mine")


def _is_proven(round_: Round) -> bool:
    """If not, the best known plan may be some other player's."""
    return round_.at_tables or bool(round_.optimum and round_.optimum["score"] == round_.optimum["bound"])


def _wait() -> None:
    surface(
        "debrief-wait", render("web/notice.html", text=_("Thinking…"), tone="info"), poll_seconds=POLL_SECONDS
    )


def _compare(round_: Round, work: Work, best: Result | None, own: bool) -> None:
    subject, held = (round_.id, work.seat.id, own), st.session_state.get("debriefed")
    if held is None or held[0] != subject:
        if best is None:
            best = Waiting(coach.best_plan(visitor.device(), work.instance, near=work.plan)).answer()
        else:
            best = Waiting(coach.likest_best(visitor.device(), work.instance, best, work.plan)).answer()
        if best is None:
            _wait()
            return
        remarks = [_("Best is your best reply to what the others really did.")] if round_.at_tables else []
        if work.bot_turns:
            remarks.append(_("Turns played by a bot: {turns}", turns=", ".join(map(str, work.bot_turns))))
        if not own:
            remarks.append(_("Below, “You” is {player}.", player=work.seat.nickname))
        held = st.session_state["debriefed"] = (
            subject,
            Comparison(work.instance, work.plan, best, remarks, player=None if own else work.seat.nickname),
        )
    show_comparison(held[1], "debrief-verdict")


def _show_class(round_: Round, works: Sequence[Work], best: Result | None, seat: Seat | None) -> None:
    own = next((work for work in works if seat and work.seat.id == seat.id), None)
    grid = st.grid(2, min_column_width=300)
    with grid.cell():
        _draw_histogram(works, own, best)
    with grid.cell():
        _draw_curves(round_, works, own, best)
    fragment(_show_decisions)(round_, works, best)


def _draw_histogram(works: Sequence[Work], own: Work | None, best: Result | None) -> None:
    scores = [score for work in works if (score := work.score) is not None]
    span = [*scores, *([best.score or 0] if best else [])] or [0]
    width = (max(span) - min(span)) // BINS + 1
    bins = {"start": min(span) - 0.5, "size": width}
    traces = [
        go.Histogram(x=scores, xbins=bins, name=_("Players"), marker={"color": figures.COLOURS["other"]})
    ]
    for who, marked in (("best", best), ("you", own)):
        if marked and (score := marked.score) is not None:
            name = _("Best found") if who == "best" and best and not best.proven else _(figures.NAMES[who])
            traces.append(figures.line(who, [0, 1], x=[score, score], yaxis="y2", name=f"{name} {score}"))
    marks = {"overlaying": "y", "visible": False, "range": [0, 1]}
    figures.draw(
        traces,
        _("Scores"),
        _("Score"),
        "histogram",
        320,
        bargap=0.08,
        yaxis2=marks,
        yaxis={"dtick": len(scores) // 12 + 1},
    )


def _draw_curves(round_: Round, works: Sequence[Work], own: Work | None, best: Result | None) -> None:
    board, steps, values = BOARDS[round_.game], [], []
    for work in works:  # one trace with gaps costs far less than a trace for each
        curve = board.curve(work.instance, work.plan)
        steps += [*range(len(curve)), None]
        values += [*curve, None]
    faint = {"color": figures.COLOURS["other"], "width": 1.2}
    traces = [
        figures.line("other", values, x=steps, name=_("Players"), line=faint, opacity=0.6, hoverinfo="skip")
    ]
    if own:
        traces.append(figures.line("you", board.curve(own.instance, own.plan)))
    if best:
        traces.append(figures.line("best", board.curve(round_.instance, best.plan)))
    figures.draw(traces, _(board.curve_title), _(board.step_title), "class-curves", 320)


def _show_decisions(round_: Round, works: Sequence[Work], best: Result | None) -> None:
    decisions = Waiting(debrief.costliest_decisions(round_, works, best)).answer()
    if decisions is None:
        _wait()
        return
    told = [(decision, _worst_case(decision)) for decision in decisions]
    surface("decisions", render("classroom/decisions.html", decisions=told))


def _worst_case(decision: debrief.Decision) -> str | None:
    if decision.worst is None:
        return None
    work, step = decision.worst
    return reason(work.instance, work.plan, step)
