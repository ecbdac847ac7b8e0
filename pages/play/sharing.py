"""Share: a few lines for a chat with a short link, the long link, the puzzle's files, and files to open."""

from markupsafe import Markup
from pydantic import Field

from core.classroom.fair_play import check_solo_solving
from core.contract.errors import InvalidInput
from core.i18n import _
from core.play import progress, short_links, solver_jobs
from core.play.daily import daily
from core.play.face_down import title_of
from core.play.moves import result_of
from core.puzzles.files import to_text
from core.puzzles.source import MAX_SENDER
from core.solving.review import Grade, Review
from core.store.records import Attempt
from pages.boards import BOARDS
from pages.play.opening import NAMING
from pages.web.templates import render
from pages.web.visit import Download, TabState, Visit

SQUARES = {
    Grade.BEST: "🟩",
    Grade.UNSURE: "⬜",
    Grade.INACCURACY: "🟨",
    Grade.MISTAKE: "🟧",
    Grade.BLUNDER: "🟥",
}
MAX_SQUARES = 10  # one line in a chat
PART_FOR = {field: part for part, field in NAMING.items()}


class ShareState(TabState):
    with_plan: bool = True
    sender: str = Field("", max_length=MAX_SENDER)


def share(visit: Visit, attempt: Attempt, shows_cards: bool) -> Markup | Download:
    files = {"plan": attempt.legal_plan} | ({"puzzle": attempt.instance.to_json()} if shows_cards else {})
    if (kind := visit.query.get("file", "")) in files:
        return Download(f"{attempt.game}-{kind}.json", to_text(files[kind]).encode())
    state, links, fault = visit.state(ShareState), {}, None
    try:
        links = _links(visit, attempt, state) if shows_cards else {}
    except InvalidInput as too_large:
        fault = str(too_large)
    values = {"files": files, "state": state, "links": links, "fault": fault, "max_sender": MAX_SENDER}
    return render("play/share.html", visit=visit, attempt=attempt, **values)


def strip(graded: Review) -> str:
    """A square for each part of the game, in the colour of its worst step. It names no step."""
    steps, count = graded.steps, min(MAX_SQUARES, len(graded.steps))
    parts = (steps[len(steps) * index // count : len(steps) * (index + 1) // count] for index in range(count))
    return "".join(SQUARES[max((step.grade for step in part), key=list(SQUARES).index)] for part in parts)


def _links(visit: Visit, attempt: Attempt, state: ShareState) -> dict[str, str]:
    fields = short_links.shared(attempt, state.with_plan, state.sender.strip())
    code = short_links.code_for(visit.device, fields)
    lines = [
        f"Parlour · {_(BOARDS[attempt.game].title)} · {title_of(attempt)}",
        *_result_lines(visit, attempt),
    ]
    return {
        "long": visit.public_link(
            attempt.game, **{PART_FOR[field]: value for field, value in fields.items()}
        ),
        "code": code,
        "post": "\n".join([*lines, visit.public_link(attempt.game, s=code)]),
    }


def _result_lines(visit: Visit, attempt: Attempt) -> list[str]:
    score = attempt.score if attempt.saw_best and attempt.legal_plan else result_of(attempt)
    if (standing := progress.standing_of(attempt, score)) is None:
        return []
    today = daily(attempt, visit.caller.zone, visit.today)
    remarks = [
        f"{'⭐' * standing.stars}{'☆' * (3 - standing.stars)} "
        + _("{percent}% of par", percent=standing.percent),
        _("Assisted") if attempt.assisted else None,
        _("Not my first try") if today and not attempt.assisted and today.own != score else None,
        _("{days}-day streak", days=today.streak) if today and today.streak > 1 else None,
    ]
    lines = [" · ".join(filter(None, remarks))]
    if not attempt.saw_best and standing.stars < 3:  # the strip would show where the mistakes are
        return lines
    try:
        check_solo_solving(visit.device, attempt.instance)
    except InvalidInput:
        return lines
    best = visit.result_of(solver_jobs.best_plan(visit.caller, attempt.instance, near=attempt.plan))
    graded = best and visit.result_of(
        solver_jobs.graded(visit.caller, attempt.instance, attempt.legal_plan, best)
    )
    return [*lines, strip(graded)] if graded else lines
