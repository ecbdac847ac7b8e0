"""Paste or upload blueprint text, get every optimum and the two totals, and play any of them."""

import json
from functools import partial
from typing import Annotated, Any, NamedTuple

from markupsafe import Markup
from pydantic import Field

from core.classroom.fair_play import check_solo_solving
from core.compiled import clock
from core.contract.errors import InvalidInput, TooMany
from core.contract.schema import Instance
from core.games.geodes.game import GAME
from core.games.geodes.instance import MAX_MINUTES, USUAL_MINUTES
from core.i18n import _, language
from core.play.solver_jobs import job_for
from core.puzzles.files import read_instances
from core.puzzles.source import Upload
from core.solving.queue import Report
from core.solving.solve import Budget, solve, solve_all
from pages.web.templates import render
from pages.web.visit import TabState, Visit

MAX_SECONDS = 60
FIRST_BUDGET = Budget(seconds=0.02)  # for each blueprint, so that a hard one does not hold up the others
ROWS_A_PAGE = 30
MAX_KEPT_CHARACTERS = 20_000  # the tab sends what it remembers with every move
BYTES_A_SIZE = 12_000  # of text, whose instances take about 0.25 MB


class Pasted(TabState):
    minutes: int
    text: str = ""
    file: Upload | None = None  # just chosen, so it goes before the text


class BlueprintsState(TabState):
    panel: Pasted | None = None  # a move closes it
    kept_text: str = ""
    kept_minutes: int = USUAL_MINUTES
    first_row: Annotated[int, Field(ge=0)] = 0
    wanted_id: int | None = None


class Row(NamedTuple):
    instance: Instance
    score: int | None = None  # None, like the bound, if the solver did not get to it
    bound: int | None = None


def blueprints(visit: Visit) -> Markup:
    state = visit.state(BlueprintsState)
    values: dict[str, Any] = {"job": None, "found": None, "refusal": None}
    if pasted := state.panel:
        content = pasted.file.content if pasted.file else pasted.text.encode(errors="replace")
        if len(content) <= MAX_KEPT_CHARACTERS:
            visit.remembered["kept_text"] = state.kept_text = content.decode(
                json.detect_encoding(content), "replace"
            )
        visit.remembered["kept_minutes"] = state.kept_minutes = pasted.minutes
        try:
            values |= _answer(visit, state, content, pasted.minutes)
        except (InvalidInput, TooMany) as fault:
            values["refusal"] = f"{pasted.file.name[:80]}: {fault}" if pasted.file else str(fault)
    return render("boards/geodes/blueprints.html", state=state, max_minutes=MAX_MINUTES, **values)


def solve_text(content: bytes, minutes: int, report: Report) -> list[Row]:
    """Its progress is the share done."""
    if not content.strip():
        raise InvalidInput(_("Paste text or upload a file: one of the two."))
    if content.lstrip().startswith(b"{"):
        raise InvalidInput(_("This is JSON. Open puzzle files with Share, above the board."))
    instances = read_instances(content, minutes)
    rows, deadline, proven = list(map(Row, instances)), clock.now() + MAX_SECONDS, 0

    def goes_on(*_so_far: object) -> bool:
        return report(proven / len(rows)) and clock.now() < deadline

    unproven = {}
    for index, result in enumerate(solve_all(instances, budget=FIRST_BUDGET)):
        rows[index], proven = Row(instances[index], result.score, result.bound), proven + result.proven
        if not result.proven:
            unproven[index] = result
        with clock.paused():
            if not goes_on():
                return rows
    for index, first in unproven.items():
        result = solve(instances[index], budget=Budget(MAX_SECONDS), beat=first, watch=goes_on)
        rows[index] = Row(instances[index], result.score, min(first.bound, result.bound))
        proven += result.proven
        if not goes_on():
            break
    return rows


def _answer(visit: Visit, state: BlueprintsState, content: bytes, minutes: int) -> dict[str, Any]:
    check_solo_solving(visit.device)
    request = ("blueprints", content.hex(), minutes, language.get())  # a refusal is in that language
    job = job_for(
        visit.caller, request, partial(solve_text, content, minutes), 1 + len(content) // BYTES_A_SIZE
    )
    if (rows := visit.result_of(job)) is None:
        return {"job": job}
    instances: list[Any] = [row.instance for row in rows]
    check_solo_solving(visit.device, *instances)
    wanted = f"Blueprint {state.wanted_id}"
    found = rows if state.wanted_id is None else [row for row in rows if row.instance.name == wanted]
    return {
        "job": job,
        "totals": GAME.totals(instances, [row.score or 0 for row in rows]),
        "proven": [row.score is not None and row.score == row.bound for row in rows],
        "found": found,
        "first": state.first_row if state.first_row < len(found) else 0,
        "page_size": ROWS_A_PAGE,
    }
