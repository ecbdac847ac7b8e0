"""The editor's screen, below a game's heading. The tab's state holds the edits, each under its own key."""

from typing import Any

from markupsafe import Markup
from pydantic import Field, NonNegativeInt

from core.games import form_of
from core.puzzles.source import Upload
from core.sheets.edits import replay
from core.sheets.writing import to_csv, to_xlsx
from core.store.records import Attempt, new_id
from pages.web.templates import render
from pages.web.visit import Download, TabState, Visit

EDIT = "edit "  # how the key of an edit starts, here and in edits.js
PAGE_ROWS = 20
WRITERS = {"xlsx": to_xlsx, "csv": to_csv}


class EditorState(TabState):
    pages: dict[str, NonNegativeInt] = Field(default_factory=dict)  # of each table
    # These are requests, and are forgotten once they are answered.
    file: Upload | None = None
    file_table: str = ""
    fault: int | None = None  # the one to go to
    play_as: str | None = None  # a new attempt's id. Play goes through the state, so that it misses no edit.


def editor(visit: Visit, attempt: Attempt) -> Markup | Download:
    form, state = form_of(attempt.instance), visit.state(EditorState)
    edits = {key: edit for key, edit in visit.raw_state.items() if key.startswith(EDIT)}
    edited = replay(form, attempt.instance, edits)
    changes: dict[str, Any] = dict.fromkeys(["file", "fault", "play_as", *edits.keys() - edited.kept.keys()])
    if state.file and state.file_table in form.tables:
        changes |= edited.add_file(EDIT + new_id(), state.file_table, state.file.content)
    tables = edited.draft.tables
    key, _dot, kind = visit.query.get("file", "").partition(".")
    if key in tables and kind in WRITERS:
        return Download(f"{key}.{kind}", WRITERS[kind](form.tables[key].for_download(tables[key])))

    instance, faults = form.check(edited.draft)
    places, wanted = list(faults), 0 if state.play_as else state.fault
    sought = places[wanted % len(places)] if places and wanted is not None else None
    if sought:
        state.pages[sought.key] = (sought.row or 0) // PAGE_ROWS
    pages = {key: min(state.pages.get(key, 0), len(rows) // PAGE_ROWS) for key, rows in tables.items()}
    visit.remembered = changes | {"pages": pages}
    return render(
        "editor/page.html",
        visit=visit,
        form=form,
        edited=edited,
        draft=edited.draft,
        instance=instance,
        faults=faults,
        fault_numbers={place: number for number, place in enumerate(places)},
        sought=sought,
        play_as=state.play_as,
        pages=pages,
        page_rows=PAGE_ROWS,
    )
