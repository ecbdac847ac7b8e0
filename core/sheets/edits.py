"""An author's edits as a list of plain JSON. Replaying the list gives the draft, and Undo shortens it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import floor
from typing import Any, Literal

from pydantic import FiniteFloat, NonNegativeInt

from core.contract.errors import InvalidInput
from core.contract.schema import Instance, Model, validate
from core.i18n import _
from core.sheets.form import Draft, Form, Place
from core.sheets.tables import Cells

# A browser keeps about 5 MB for a tab, and sends the whole list with each new edit.
MAX_EDITS = 1000
MAX_EDITS_LENGTH = 3_000_000  # in characters of JSON
ROW_LENGTH = 10  # an edit that goes through every row is short to send, but slow to replay


class Edit(Model):
    do: Literal["write", "mark", "tap-row", "paste", "replace", "remove", "trim", "discard", "undo"]
    key: str = ""  # of a field or a table
    row: NonNegativeInt | None = None
    column: str | None = None
    text: str = ""
    point: tuple[FiniteFloat, FiniteFloat] = (0, 0)  # in cells
    rows: tuple[list[str], ...] = ()
    notes: tuple[str, ...] = ()  # about where the rows came from
    layout: str | None = None  # the `Replay.layout` that its author was looking at

    @property
    def moves_rows(self) -> bool:
        return self.do not in ("write", "mark", "tap-row")


@dataclass
class Replay:
    form: Form
    instance: Instance  # before any edit
    draft: Draft
    layout: str = ""  # the id of the last edit that moved rows
    kept: dict[str, Edit] = field(default_factory=dict)  # by id, the oldest first
    notes: list[str] = field(default_factory=list)  # about the last edit
    refusal: str | None = None
    length: int = 0

    @property
    def last_place(self) -> Place | None:
        return next((Place(edit.key, edit.row, edit.column) for edit in reversed(self.kept.values())), None)

    def add_file(self, edit_id: str, key: str, content: bytes) -> dict[str, Any]:
        """Returns the file's rows as an edit to keep under that id, so that the file is read only once."""
        rows: Cells = []
        try:
            notes = self.form.tables[key].upload(rows, content)
        except InvalidInput as refusal:
            self.refusal = str(refusal)
            return {}
        edit = {"do": "replace", "key": key, "rows": rows, "notes": notes}
        self.add(edit_id, edit)
        return {edit_id: edit} if edit_id in self.kept else {}

    def add(self, edit_id: str, given: Any) -> None:
        """An edit that is refused changes nothing, and is not kept."""
        try:
            edit, length = validate(Edit, given), self.length + len(json.dumps(given, ensure_ascii=False))
            if edit.do in ("trim", "discard"):
                length += ROW_LENGTH * sum(map(len, self.draft.tables.values()))
            if len(self.kept) >= MAX_EDITS or length > MAX_EDITS_LENGTH:
                raise InvalidInput(_("That is too much to keep. Play this puzzle to save it, then edit on."))
            if edit.row is not None and edit.layout not in (None, self.layout):
                raise InvalidInput(_("The rows moved before your last change arrived. Please make it again."))
            self.notes = self._apply(edit)
        except InvalidInput as refusal:
            self.refusal = str(refusal)
        except (LookupError, ValueError):
            self.refusal = _("That change does not fit this puzzle.")
        else:
            self.kept[edit_id], self.length = edit, length
            self.layout = edit_id if edit.moves_rows else self.layout

    def _apply(self, edit: Edit) -> list[str]:
        form, draft, row = self.form, self.draft, edit.row or 0
        match edit.do:
            case "write":
                form.write(draft, Place(edit.key, edit.row, edit.column), edit.text)
            case "mark":
                form.mark(draft, (floor(edit.point[0]), floor(edit.point[1])))
            case "tap-row":
                form.tap_row(draft, row, edit.point)
            case "paste":
                left = form.tables[edit.key].keys.index(edit.column or "")
                return form.paste(draft, edit.key, edit.text, row, left)
            case "replace":
                table = form.tables[edit.key]
                draft.tables[edit.key] = [list(table.by_key(cells).values()) for cells in edit.rows]
            case "remove":
                del draft.tables[edit.key][row]
            case "trim":
                form.trim(draft)
            case "discard":
                self.draft = form.draft(self.instance)
        return list(edit.notes)


def replay(form: Form, instance: Instance, edits: Mapping[str, Any]) -> Replay:
    """An "undo" takes itself and the edit before it out of the list."""
    ids: list[str] = []
    for edit_id, given in edits.items():
        if isinstance(given, dict) and given.get("do") == "undo":
            del ids[-1:]
        else:
            ids.append(edit_id)
    result = Replay(form, instance, form.draft(instance))
    for edit_id in ids:
        result.add(edit_id, edits[edit_id])
    return result
