"""Rows as a CSV or .xlsx file in which every string stays text."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence

Rows = Iterable[Sequence[str | int | float | None]]

XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
MAX_COLUMN_WIDTH = 40  # in characters

FORMULA_OR_CONSTANT = re.compile(r"[=+\-−@].*|true|false|#[a-z/0_]+[!?]?", re.DOTALL)
DIGIT = re.compile(r"\d|[〇一二三四五六七八九十][年月日時时]")
LETTERS = re.compile(r"[^\W\d_]+")
# The letters that a spreadsheet accepts inside a number, a date, a time or an amount of money.
PART_OF_A_VALUE = re.compile(
    r"jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?"
    r"|(nov|dec)(ember)?|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?|st|nd|rd|th"
    r"|[ap]m?|[ehmrstz]|us|usd|eur|gbp|jpy|cny|rmb"
    r"|[〇一二三四五六七八九十年月日時时分秒午前後上下円元令和平成昭]+"
)
# XML cannot hold these characters. A workbook spells them as _x0007_, so that spelling is escaped too.
NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def csv_text(text: str) -> str:
    """The text, with an apostrophe in front if a spreadsheet would run it or convert it."""
    plain = unicodedata.normalize("NFKC", text).lstrip("'").strip().casefold()
    is_value = DIGIT.search(plain) and all(map(PART_OF_A_VALUE.fullmatch, LETTERS.findall(plain)))
    return f"'{text}" if is_value or FORMULA_OR_CONSTANT.fullmatch(plain) else text


def to_csv(rows: Rows) -> bytes:
    """Strings go through `csv_text`. The byte-order mark tells Excel that the file is UTF-8."""
    file = io.StringIO()
    csv.writer(file).writerows(
        [csv_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return file.getvalue().encode("utf-8-sig")


def to_xlsx(rows: Rows) -> bytes:
    """One sheet, whose first row is its heading."""
    from openpyxl import Workbook
    from openpyxl.styles import Font

    workbook = Workbook()
    sheet = workbook.worksheets[0]
    for row_number, row in enumerate(rows, 1):
        for column_number, value in enumerate(row, 1):
            if isinstance(value, str):
                cell = sheet.cell(row_number, column_number, NEEDS_ESCAPE.sub(_escape, value))
                cell.data_type = "s"  # openpyxl takes "=1+1" for a formula, and "#N/A" for an error
                cell.number_format = "@"  # so it stays text when the cell is edited
            elif value is not None:
                sheet.cell(row_number, column_number, value)
    for heading, *cells in sheet.iter_cols():
        heading.font = Font(bold=True)
        widest = max(len(str(cell.value or "").encode()) for cell in (heading, *cells))
        sheet.column_dimensions[heading.coordinate[:-1]].width = min(widest + 3, MAX_COLUMN_WIDTH)
    sheet.freeze_panes = "A2"
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


def _escape(character: re.Match[str]) -> str:
    return f"_x{ord(character[0]):04X}_"
