"""The one reader of tables: pasted text, CSV and .xlsx.

It finds the table and matches its columns. Cells stay text, so that a wrong one can be shown and mended.
Whatever it leaves out or has to guess, it says in a note.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from core.contract.errors import InvalidInput
from core.contract.schema import quoted
from core.i18n import _
from core.sheets.columns import Column
from core.sheets.workbook import read_workbook
from core.sheets.writing import csv_text

MAX_BYTES = 2_000_000
MAX_LINES = 100_000  # empty ones too
MAX_COLUMNS = 100
MAX_CELL_LENGTH = 1000  # in characters
HEADING_WITHIN = 20  # rows, not counting empty ones

# What Excel saves CSV in, in our three languages.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp932", "gb18030", "cp1252")
ZIP_SIGNATURE = b"PK\x03\x04"
INVISIBLE = re.compile("[\ufeff\u200b\u2060]")  # byte order marks and spaces of no width
UNPRINTABLE = re.compile(r"[\x00-\x1f\ud800-\udfff]+")  # tabs and line breaks too


class Row(NamedTuple):
    number: int  # as the spreadsheet shows it
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    """A table as it was read. Each row has a cell for each of the columns."""

    columns: Sequence[Column]  # those that were found
    rows: Sequence[Row]
    has_heading: bool
    notes: tuple[str, ...] = ()


def read_file(content: bytes, columns: Sequence[Column], max_rows: int) -> Sheet:
    """A CSV or .xlsx file. Of several sheets, it reads the one whose heading fits best."""
    import chardet

    _check_size(len(content))
    if content.startswith(ZIP_SIGNATURE):
        return _best_sheet(read_workbook(content), columns, max_rows)
    encoding = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=MAX_BYTES)["encoding"]
    text = content.decode(encoding or "utf-8", errors="replace")
    if encoding is None or "\ufffd" in text or "\0" in text:
        raise InvalidInput(_("This file cannot be read. Save it as .xlsx or CSV, and try again."))
    sheet = read_text(text, columns, max_rows)
    if text.isascii() or encoding.lower().startswith("utf"):
        return sheet
    note = _("The file is not UTF-8, so it was read as {encoding}. Check the names.", encoding=encoding)
    return replace(sheet, notes=(note, *sheet.notes))


def read_text(text: str, columns: Sequence[Column], max_rows: int, start: int = 0) -> Sheet:
    """Pasted text or CSV. With no heading, its first column is `columns[start]`."""
    _check_size(len(text))
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise too_many_rows(max_rows)
    # Of a few columns pasted into the middle of a table, 1,200 is one cell. So is a lone name with a comma.
    may_be_csv = start == 0 and len(columns) > 1

    def fit(delimiter: str) -> tuple[int, int]:
        rows = list(islice(_filled(_split(text, delimiter, strict=False)), HEADING_WITHIN))
        split_rows = sum(len(row.cells) > 1 for row in rows)
        return _heading_fit(rows, columns), split_rows if may_be_csv else 0

    delimiter = max("\t;,", key=fit)
    rows = _limited(_filled(_split(text, delimiter, strict=True)), max_rows)
    return _sheet(rows, columns, max_rows, start, delimiter == ",")


def _split(text: str, delimiter: str, strict: bool) -> Iterator[list[str]]:
    lines = io.StringIO(INVISIBLE.sub("", text), newline="")
    count = 0
    try:
        for cells in csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict):
            count += 1
            yield [
                cell[1:] if cell.startswith("'") and csv_text(cell[1:]) == cell else cell for cell in cells
            ]
    except csv.Error:
        if delimiter == "\t":  # a spreadsheet copies "Big" Bowl as it is, with no quotes around it
            yield from (line.split("\t") for line in re.split(r"\r\n?|\n", text)[count:])
        elif strict:
            raise InvalidInput(_("Row {row} has a quotation mark out of place.", row=count + 1)) from None


def _best_sheet(workbook: dict[str, list[list[str]]], columns: Sequence[Column], max_rows: int) -> Sheet:
    sheets = {name: rows for name, cells in workbook.items() if (rows := list(_filled(cells)))}
    name = max(sheets, key=lambda name: _heading_fit(sheets[name], columns), default="")
    sheet = _sheet(_limited(sheets.get(name, []), max_rows), columns, max_rows)
    if len(sheets) == 1:
        return sheet
    note = _("Of the {count} sheets, only {name} was read.", count=len(sheets), name=quoted(name))
    return replace(sheet, notes=(note, *sheet.notes))


def _filled(rows: Iterable[list[str]]) -> Iterator[Row]:
    for number, cells in enumerate(rows, 1):
        if any(cells) and any(texts := [clean(cell) for cell in cells]):
            yield Row(number, texts)


def clean(cell: str) -> str:
    """A cell's text on one line, with nothing invisible around it."""
    return UNPRINTABLE.sub(" ", INVISIBLE.sub("", cell)).strip()


def _limited(rows: Iterable[Row], max_rows: int) -> list[Row]:
    """Stops early, so that a huge table is refused at once."""
    kept = list(islice(rows, HEADING_WITHIN + max_rows + 1))
    for number, cells in kept:
        if any(cells[MAX_COLUMNS:]) or max(map(len, cells)) > MAX_CELL_LENGTH:
            raise InvalidInput(_("Row {row} is too long for a table.", row=number))
    return [Row(number, cells[:MAX_COLUMNS]) for number, cells in kept]


def _sheet(
    rows: list[Row], columns: Sequence[Column], max_rows: int, start: int = 0, has_commas: bool = False
) -> Sheet:
    heading = max(rows[:HEADING_WITHIN], key=lambda row: _named(row, columns), default=None)
    if heading and _named(heading, columns):
        above, body = rows[: rows.index(heading)], rows[rows.index(heading) + 1 :]
        places = _by_heading(heading, columns)
        if has_commas:
            _refuse_split_cells(heading, body)
        notes = (*map(_title_note, above), *_unread_columns(heading, body, places))
    else:
        heading, body, notes = None, rows, ()
        places = _by_position(rows, columns, start)
    if not body:
        raise InvalidInput(_("No rows were found."))
    if len(body) > max_rows:
        raise too_many_rows(max_rows)
    tidy = [
        Row(row.number, [str(column.understood(_cell(row, place))) for place, column in places.items()])
        for row in body
    ]
    return Sheet(list(places.values()), tidy, heading is not None, notes)


def _heading_fit(rows: Sequence[Row], columns: Sequence[Column]) -> int:
    return max((_named(row, columns) for row in rows[:HEADING_WITHIN]), default=0)


def _named(row: Row, columns: Sequence[Column]) -> int:
    """How many columns a row names, if that is enough to make it a heading: two, or all that are needed."""
    cells = [cell[:MAX_CELL_LENGTH] for cell in row.cells[:MAX_COLUMNS] if cell]
    named = [column for column in columns if any(map(column.is_named, cells))]
    return len(named) if len(named) > 1 or all(c in named for c in columns if c.required) else 0


def _by_heading(heading: Row, columns: Sequence[Column]) -> dict[int, Column]:
    places = {}
    for column in columns:
        found = [place for place, cell in enumerate(heading.cells) if column.is_named(cell)]
        if len(found) > 1:
            raise InvalidInput(
                _(
                    "Row {row}: columns {first} and {second} both mean {label}. Remove one.",
                    row=heading.number,
                    first=_letter(found[0]),
                    second=_letter(found[1]),
                    label=_(column.label),
                )
            )
        if found:
            places[found[0]] = column
        elif column.required:
            raise InvalidInput(
                _(
                    "The heading in row {row} has no column {label}. This table's columns are: {labels}.",
                    row=heading.number,
                    label=_(column.label),
                    labels=_labels(columns),
                )
            )
    return places


def _by_position(rows: list[Row], columns: Sequence[Column], start: int) -> dict[int, Column]:
    used = {place for row in rows for place, cell in enumerate(row.cells) if cell}
    # Empty columns on the left are a margin, unless the table's first column may be empty.
    margin = min(used, default=0) if start == 0 and columns[0].required else 0
    width = max((len(row.cells) for row in rows), default=0)
    places = dict(zip(range(margin, width), columns[start:], strict=False))
    for row in rows:
        for place, cell in enumerate(row.cells):
            if cell and place not in places:
                raise InvalidInput(
                    _(
                        "Row {row}, column {column}: there is no column for {input}. With no heading, the columns are: {labels}.",  # noqa: E501
                        row=row.number,
                        column=_letter(place),
                        input=quoted(cell),
                        labels=_labels(columns[start:]),
                    )
                )
    return places


def _refuse_split_cells(heading: Row, body: list[Row]) -> None:
    """An unquoted 1,200 makes two cells, and moves the rest of its row to the right."""
    for row in body:
        if any(row.cells[len(heading.cells) :]):
            raise InvalidInput(
                _(
                    "Row {row} has more cells than the heading. Put quotation marks around a cell with a comma.",  # noqa: E501
                    row=row.number,
                )
            )


def _title_note(row: Row) -> str:
    text = quoted(next(filter(None, row.cells)))
    return _("Row {row} ({text}) is above the heading, and was left out.", row=row.number, text=text)


def _unread_columns(heading: Row, body: list[Row], places: dict[int, Column]) -> Iterator[str]:
    examples = {place: cell for row in reversed(body) for place, cell in enumerate(row.cells) if cell}
    for place in sorted(examples.keys() - places.keys()):
        yield _(
            "Column {column} ({text}) is not one of this table's, and was left out.",
            column=_letter(place),
            text=quoted(_cell(heading, place) or examples[place]),
        )


def _cell(row: Row, place: int) -> str:
    return row.cells[place] if place < len(row.cells) else ""


def _letter(place: int) -> str:
    """A spreadsheet's name for a column: A for 0, AA for 26."""
    return (_letter(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)


def _labels(columns: Sequence[Column]) -> str:
    return ", ".join(_(column.label) for column in columns)


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InvalidInput(_("The table is larger than {limit} MB.", limit=MAX_BYTES // 10**6))


def too_many_rows(limit: int) -> InvalidInput:
    return InvalidInput(_("This table can have at most {limit} rows.", limit=limit))
