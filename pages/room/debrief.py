"""After the reveal: a player's own review, and how the class did."""

from collections.abc import Sequence

from markupsafe import Markup

from core.classroom import debrief as class_review
from core.classroom.overview import Overview
from core.classroom.results import Work, work_in
from core.games import game_of
from core.i18n import _
from core.puzzles.puzzle import Puzzle
from core.solving.solve import Result
from core.store.records import Round, Seat
from pages.boards import BOARDS
from pages.review.comparison import Subject, comparison
from pages.room.table import BEST_REPLY
from pages.web import charts
from pages.web.templates import render
from pages.web.visit import Visit


def debrief(visit: Visit, overview: Overview, seat: Seat | None) -> Markup:
    """The address says which round, which tab and which player."""
    revealed = {str(round_.number): round_ for round_ in reversed(overview.revealed)}
    if not revealed:
        return Markup()
    tabs = ({"mine": _("My review")} if seat else {}) | {"class": _("The class"), "player": _("Any player")}
    number, tab = _chosen(visit, "round", list(revealed)), _chosen(visit, "tab", list(tabs))
    round_ = revealed[number]
    needs_only_own = seat and tab == "mine" and class_review.is_settled(round_)
    handed_in = work_in(round_, [seat] if seat and needs_only_own else overview.seats)
    works = {work.seat.id: work for work in sorted(handed_in, key=lambda work: work.seat.nickname.casefold())}
    whose = _chosen(visit, "seat", list(works)) if tab == "player" or seat is None else seat.id
    work, counted = works.get(whose), [work for work in handed_in if work.counts]
    if not (counted if tab == "class" else work):
        body = render("web/notice.html", text=_("There is no play to show from this round."))
    elif round_.optimum is None:
        body = _thinking()
    elif tab == "class" or work is None:
        body = _class(visit, round_, counted, work if seat else None)
    else:
        body = _compare(visit, round_, work, handed_in, is_own=tab == "mine")
    return render(
        "room/debrief.html",
        visit=visit,
        tabs=tabs,
        tab=tab,
        numbers={key: _("Round {number}", number=key) for key in revealed},
        number=number,
        players={key: work.seat.nickname for key, work in works.items()},
        whose=whose,
        body=body,
    )


def _chosen(visit: Visit, part: str, options: list[str]) -> str:
    return visit.query[part] if visit.query.get(part) in options else next(iter(options), "")


def _thinking() -> Markup:
    return render("web/notice.html", text=_("Thinking…"))


def _compare(visit: Visit, round_: Round, work: Work, works: Sequence[Work], is_own: bool) -> Markup:
    best = class_review.optimum(round_, work, works)
    if best is None:
        return _thinking()
    remarks = [_(BEST_REPLY)] if round_.at_tables else []
    if round_.at_tables and not game_of(round_.instance).finished(round_.instance, work.plan):
        text = _(
            "The round ended after turn {turn}, before the game's end. It is judged as a game of that length, in which staff and stock have less time to pay."
        )
        remarks.append(text.format(turn=len(work.plan)))
    if work.bot_turns:
        remarks.append(
            _(
                "Turns played by a bot, which are not graded: {turns}",
                turns=", ".join(map(str, work.bot_turns)),
            )
        )
    if not work.counts:
        remarks.append(_("A bot played over half of the turns, so this score does not count."))
    if not is_own:
        remarks.append(_("Below, “You” is {player}.", player=work.seat.nickname))
    player = None if is_own else work.seat.nickname
    return comparison(
        visit,
        Subject(Puzzle(work.instance, round_.origin), work.plan, remarks, player, work.bot_turns, work.known),
        best,
    )


def _class(visit: Visit, round_: Round, works: Sequence[Work], own: Work | None) -> Markup:
    best = class_review.optimum(round_, None, works)
    causes, decisions = visit.result_of(class_review.class_causes(round_, works), is_urgent=False), None
    if causes is not None:
        decisions = visit.result_of(class_review.costliest_decisions(round_, works, best), is_urgent=False)
    return render(
        "room/decisions.html",
        charts=_histogram(works, own, best) + _curves(round_, works, own, best),
        causes=causes,
        decisions=decisions,
    )


def _histogram(works: Sequence[Work], own: Work | None, best: Result | None) -> Markup:
    scores = [score for work in works if (score := work.score) is not None]
    best_name = _("Best") if best and best.proven else _("Best found")
    marks = {"best": (best_name, best.score if best else None), "you": (_("You"), own.score if own else None)}
    return charts.histogram(scores, marks, _("Scores"), 320)


def _curves(round_: Round, works: Sequence[Work], own: Work | None, best: Result | None) -> Markup:
    board, steps, values = BOARDS[round_.game], [], []
    for work in works:  # one trace with gaps costs far less than a trace for each
        curve = board.curve(work.instance, work.plan)
        steps += [*range(len(curve)), None]
        values += [*curve, None]
    faint = {"color": charts.COLOURS["other"], "width": 1.2}
    traces = [
        charts.line("other", values, x=steps, name=_("Players"), line=faint, opacity=0.6, hoverinfo="skip")
    ]
    if own:
        traces.append(charts.line("you", board.curve(own.instance, own.plan)))
    if best:
        traces.append(charts.line("best", board.curve(round_.instance, best.plan)))
    return charts.chart(traces, _(board.curve_title), _(board.step_title), 320)
