"""A puzzle as its author edits it: fields, tables and marked cells, all kept as they were typed.

Each game describes its own form. The game's schema stays the judge, and its errors are put where the
author can see them: at a field, or at a table's row and column.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from pydantic import ValidationError

from core.contract.errors import InvalidInput
from core.contract.game import Game
from core.contract.schema import Instance, cause_of
from core.i18n import N_, _
from core.sheets.columns import Column
from core.sheets.reading import clean
from core.sheets.tables import Cells, Table

Json = dict[str, Any]

MAX_GRID = 64  # the longest side of a grid that is drawn
NAME = Column("name", N_("Name"), is_number=False)
# A check of a whole instance starts its message with the place, as in "cards[3].turn: ".
PLACE_AND_CAUSE = re.compile(r"(\w+)(?:\[(\d+)\])?(?:\.(\w+))?(?:, \w+)*: (.*)", re.DOTALL)
# Where a cell needs other words than a JSON file.
CELL_CAUSES = {
    "missing": N_("must not be empty"),
    "union_tag_not_found": N_("must not be empty"),
    "extra_forbidden": N_("must be empty in this kind of row"),
}


@dataclass
class Draft:
    fields: dict[str, str]
    tables: dict[str, Cells]
    marks: dict[str, list[tuple[int, int]]]  # the cells of the grid that bear each kind of mark

    def number(self, key: str) -> int | None:
        value = Column(key, "").understood(self.fields[key])
        return value if isinstance(value, int) else None


class Group(NamedTuple):
    """Fields that belong together. A field's key is its path in the instance, such as "flyers.cost"."""

    title: str  # marked with N_, as is the advice
    fields: tuple[Column, ...]
    advice: str = ""


class Place(NamedTuple):
    key: str  # of a field, a table or a kind of mark
    row: int | None = None  # from 0
    column: str | None = None


class Fault(NamedTuple):
    place: Place
    cause: str
    is_overhang: bool = False  # it lies beyond the puzzle's size, and `Form.trim` removes it


class Form:
    game: ClassVar[Game[Any, Any]]
    groups: ClassVar[tuple[Group, ...]]
    tables: ClassVar[Mapping[str, Table]] = {}
    marks: ClassVar[Mapping[str, str]] = {}  # each kind of mark, and its label
    grid_fields: ClassVar[tuple[str, ...]] = ()  # the fields that give the grid's width and height
    trim_label: ClassVar[str] = N_("Remove the cells outside")
    group_faults_at: ClassVar[Mapping[str, str]] = {}  # the field that shows a fault of its whole group

    @property
    def fields(self) -> dict[str, Column]:
        return {field.key: field for group in self.groups for field in group.fields}

    def to_form(self, data: Json) -> Json:
        """An instance's JSON, reshaped where the form differs from it."""
        return data

    def from_form(self, data: Json) -> Json:
        """The reverse of `to_form`. Any value may be missing."""
        return data

    def own_faults(self, draft: Draft) -> Iterator[Fault]:
        """What the schema would allow, or would not name well."""
        for kind, cells in draft.marks.items() if self.grid(draft) else ():
            if outside := len(cells) - len(self._inside(draft, cells)):
                yield Fault(Place(kind), _("cells outside the grid: {count}", count=outside), True)

    def trim(self, draft: Draft) -> None:
        """Remove what lies beyond the puzzle's size."""
        if self.grid(draft):
            draft.marks = {kind: self._inside(draft, cells) for kind, cells in draft.marks.items()}

    def draft(self, instance: Instance) -> Draft:
        data = self.to_form(instance.model_dump(mode="json"))
        return Draft(
            fields={key: _text(_at(data, key)) for key in self.fields},
            tables={
                key: [[_text(row.get(column)) for column in table.keys] for row in data[key]]
                for key, table in self.tables.items()
            },
            marks={kind: [(x, y) for x, y in data[kind]] for kind in self.marks},
        )

    def write(self, draft: Draft, place: Place, text: str) -> None:
        """Type into a field or a cell."""
        if place.row is None or place.column is None:
            draft.fields[place.key] = str(self.fields[place.key].understood(clean(text)))
            return
        table = self.tables[place.key]
        index = table.keys.index(place.column)
        cells = table.row_at(draft.tables[place.key], place.row)
        cells[index] = str(table.columns[index].understood(clean(text)))

    def paste(self, draft: Draft, key: str, text: str, top: int, left: int) -> list[str]:
        return self.tables[key].paste(draft.tables[key], text, top, left)

    def tap_row(self, draft: Draft, row: int, point: tuple[float, float]) -> None:
        """A tap on a row's drawing, in a game that draws its rows."""

    def grid(self, draft: Draft) -> tuple[int, int] | None:
        """The width and height of the grid to mark, if there is one that can be drawn."""
        sides = [draft.number(key) or 0 for key in self.grid_fields]
        return (sides[0], sides[-1]) if sides and all(0 < side <= MAX_GRID for side in sides) else None

    def mark(self, draft: Draft, cell: tuple[int, int]) -> None:
        """Give a cell its next kind of mark, and after the last, none."""
        if not self._inside(draft, [cell]):
            raise InvalidInput(_("That cell is outside the grid."))
        kinds = list(self.marks)
        now = next((index for index, kind in enumerate(kinds) if cell in draft.marks[kind]), -1)
        draft.marks = {kind: [other for other in draft.marks[kind] if other != cell] for kind in kinds}
        if now + 1 < len(kinds):
            draft.marks[kinds[now + 1]].append(cell)

    def check(self, draft: Draft) -> tuple[Instance | None, dict[Place, Fault]]:
        """The puzzle, or else its faults: the first at each place."""
        faults: list[Fault] = []
        data: Json = {"game": self.game.name, **draft.marks}
        for key, field in self.fields.items():
            *parents, last = key.split(".")
            parent = data
            for name in parents:
                parent = parent.setdefault(name, {})
            parent[last] = _read(field, draft.fields[key], Place(key), faults)
        filled = {
            key: [i for i, cells in enumerate(rows) if any(cells)] for key, rows in draft.tables.items()
        }
        for key, table in self.tables.items():
            data[key] = [_read_row(table, draft.tables[key][row], row, faults) for row in filled[key]]
            if not data[key] and table.needs_a_row:
                faults.append(Fault(Place(key), _("needs at least one row")))
        faults += self.own_faults(draft)
        try:
            instance = self.game.instance_type.model_validate(self.from_form(data))
            self.game.check_playable(instance)
        except InvalidInput as refusal:
            faults.append(self._placed([], str(refusal), filled))
        except ValidationError as failure:
            # An error of a whole table or instance would only repeat a fault that is already known.
            errors = [e for e in failure.errors() if e["type"] != "too_short" and (e["loc"] or not faults)]
            faults += [self._placed(list(error["loc"]), _cause(error), filled) for error in errors]
        first: dict[Place, Fault] = {}
        for fault in faults:
            first.setdefault(fault.place, fault)
        return None if faults else instance, first

    def message(self, draft: Draft, fault: Fault) -> str:
        """The fault with its place as the author sees it: "Shops, row 5 (Miso), Width: …"."""
        key, row, column = fault.place
        if table := self.tables.get(key):
            parts = [_(table.title)]
            if row is not None:
                cells = table.by_key(draft.tables[key][row])
                shown = [c.shown(cells[c.key]) for c in table.columns if c.key in table.named_by]
                name = " ".join(str(part)[:40] for part in shown if part is not None)
                wording = _("row {row} ({name})") if name else _("row {row}")
                parts.append(wording.format(row=row + 1, name=name))
            parts += [_(other.label) for other in table.columns if other.key == column]
        elif key in self.marks:
            parts = [_(self.marks[key])]
        else:
            group = next(group for group in self.groups if self.fields[key] in group.fields)
            parts = [*([_(group.title)] if "." in key else []), _(self.fields[key].label)]
        return _("{place}: {cause}", place=", ".join(parts), cause=fault.cause)

    def _placed(self, path: list[Any], cause: str, filled: Mapping[str, Sequence[int]]) -> Fault:
        if not path and (whole := PLACE_AND_CAUSE.fullmatch(cause)):
            *steps, cause = whole.groups()
            path = [int(step) if step.isdigit() else step for step in steps if step]
        key = path[0]
        if key in self.tables and len(path) > 1:
            table = self.tables[key]
            column = path[-1] if path[-1] in table.keys else table.row_faults_at
            return Fault(Place(key, filled[key][path[1]], column), cause)
        if key in self.tables or key in self.marks:
            return Fault(Place(key), cause)
        dotted = ".".join(path)
        return Fault(Place(dotted if dotted in self.fields else self.group_faults_at[dotted]), cause)

    def _inside(self, draft: Draft, cells: list[tuple[int, int]]) -> list[tuple[int, int]]:
        width, height = self.grid(draft) or (0, 0)
        return [(x, y) for x, y in cells if 0 <= x < width and 0 <= y < height]


def _cause(error: Mapping[str, Any]) -> str:
    return _(CELL_CAUSES[error["type"]]) if error["type"] in CELL_CAUSES else cause_of(error)


def _read_row(table: Table, cells: list[str], row: int, faults: list[Fault]) -> Json:
    return {
        column.key: _read(column, text, Place(table.key, row, column.key), faults)
        for column, text in zip(table.columns, cells, strict=True)
        if text
    }


def _read(column: Column, text: str, place: Place, faults: list[Fault]) -> int | str | None:
    try:
        return column.read(text) if text else None
    except InvalidInput as refusal:
        faults.append(Fault(place, str(refusal)))
        return None


def _at(data: Any, path: str) -> object:
    for name in path.split("."):
        data = data and data[name]
    return data


def _text(value: object) -> str:
    return "" if value is None else str(value)
