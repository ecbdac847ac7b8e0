"""A table that is being edited: rows of text, into which more can be pasted."""

from collections.abc import Iterator
from dataclasses import dataclass

from core.i18n import _
from core.sheets.columns import Column
from core.sheets.reading import Sheet, read_file, read_text, too_many_rows

Cells = list[list[str]]  # [row][column]


@dataclass(frozen=True)
class Table:
    key: str
    title: str  # marked with N_, as is the advice
    advice: str
    columns: tuple[Column, ...]
    max_rows: int
    named_by: tuple[str, ...]  # the columns that a message names a row by
    row_faults_at: str  # the column that shows a fault of the whole row
    needs_a_row: bool = True

    @property
    def keys(self) -> list[str]:
        return [column.key for column in self.columns]

    def by_key(self, cells: list[str]) -> dict[str, str]:
        return dict(zip(self.keys, cells, strict=True))

    def row_at(self, rows: Cells, index: int) -> list[str]:
        """That row, or a new last row if the table ends before it."""
        if index < len(rows):
            return rows[index]
        if len(rows) >= self.max_rows:
            raise too_many_rows(self.max_rows)
        rows.append([""] * len(self.columns))
        return rows[-1]

    def upload(self, rows: Cells, content: bytes) -> list[str]:
        """Replace the rows with a file's. Returns what to tell the user."""
        return self._replace(rows, read_file(content, self.columns, self.max_rows))

    def paste(self, rows: Cells, text: str, top: int, left: int) -> list[str]:
        """Paste at a cell, as a spreadsheet does. A table with its heading, pasted on a row, replaces all."""
        sheet = read_text(text, self.columns, self.max_rows, left)
        top = min(top, len(rows))
        if sheet.has_heading and top < len(rows):
            return self._replace(rows, sheet)
        bottom = top + len(sheet.rows)
        if bottom > self.max_rows:
            raise too_many_rows(self.max_rows)
        # Whole rows keep nothing of the rows that they cover, such as another shop's door.
        are_whole = all(column in sheet.columns for column in self.columns if column.required)
        covered = rows[top:bottom] if left or not are_whole else []
        rows[top:bottom] = self._filled(sheet, covered)
        return [_("Pasted into rows {first} to {last}.", first=top + 1, last=bottom), *sheet.notes]

    def for_download(self, rows: Cells) -> Iterator[list[str | int | None]]:
        """The heading and the rows in the user's language, with numbers as numbers."""
        yield [_(column.label) for column in self.columns]
        for cells in rows:
            yield [column.shown(cell) for column, cell in zip(self.columns, cells, strict=True)]

    def _replace(self, rows: Cells, sheet: Sheet) -> list[str]:
        rows[:] = self._filled(sheet, [])
        notes = [_("The table now holds the rows that were read: {count}.", count=len(rows)), *sheet.notes]
        if absent := [_(column.label) for column in self.columns if column not in sheet.columns]:
            notes.append(_("Not found, and left empty: {labels}.", labels=", ".join(absent)))
        return notes

    def _filled(self, sheet: Sheet, covered: Cells) -> Cells:
        places = [self.columns.index(column) for column in sheet.columns]
        rows = [list(cells) for cells in covered]
        for index, row in enumerate(sheet.rows):
            cells = self.row_at(rows, index)
            for place, cell in zip(places, row.cells, strict=True):
                cells[place] = cell
        return rows
