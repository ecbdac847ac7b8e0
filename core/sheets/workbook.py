"""The sheets of an .xlsx file, as rows of text."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from core.contract.errors import InvalidInput
from core.i18n import _

MAX_UNPACKED_BYTES = 12_000_000  # the largest table that a puzzle can hold takes about half of this
MAX_CELLS = 2_000_000  # empty ones too

MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+[0-9]+:[A-Z]+[0-9]+)"')
ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")  # openpyxl leaves these as they are
FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")


def read_workbook(content: bytes) -> dict[str, list[list[str]]]:
    """Each visible sheet by its name. Rows and columns keep their places."""
    from openpyxl import load_workbook

    try:
        if (
            sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
            > MAX_UNPACKED_BYTES
        ):
            raise _too_large()
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            values = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            formulas = load_workbook(io.BytesIO(content), read_only=True)
            return {
                sheet.title: _rows(sheet, formulas[sheet.title])
                for sheet in values.worksheets
                if sheet.sheet_state == "visible"
            }
    except InvalidInput:
        raise
    except Exception:  # openpyxl has no error of its own for a damaged file
        raise InvalidInput(_("This file cannot be read. Save it as .xlsx or CSV, and try again.")) from None


def _rows(sheet: Any, with_formulas: Any) -> list[list[str]]:
    from openpyxl.utils import range_boundaries

    rows = [[_text(cell) for cell in row] for row in _cells(sheet)]
    with sheet._get_source() as source:  # a read-only sheet has no other way to its merged cells
        xml = source.read()
    if FORMULA.search(xml):
        # A program that does not calculate saves a formula with no result. That is not an empty cell.
        for texts, cells in zip(rows, _cells(with_formulas), strict=True):
            for column, cell in enumerate(cells):
                if texts[column] is None and cell.data_type == "f":
                    texts[column] = cell.value if isinstance(cell.value, str) else "="
    for merged in MERGED.findall(xml):
        # A cell merged downwards stands for each of its rows.
        column, top, _right, bottom = range_boundaries(merged.decode())
        if top <= len(rows) and column <= len(rows[top - 1]):
            for texts in filter(any, rows[top:bottom]):
                texts.extend([None] * (column - len(texts)))
                texts[column - 1] = rows[top - 1][column - 1]
    return [[text or "" for text in texts] for texts in rows]


def _cells(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # some programs state too small a size, which would cut the table short
    count = 0
    for row in sheet.iter_rows():
        count += 1 + len(row)
        if count > MAX_CELLS:
            raise _too_large()
        yield row


def _text(cell: Any) -> str | None:
    """None if the cell holds nothing, not even a formula's empty result."""
    value = cell.value
    if value is None:
        return "" if cell.data_type == "str" else None
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        # A spreadsheet counts to 15 digits, so its 1.1 × 100 is exactly 110.
        return f"{value * 100:.15g}%" if "%" in cell.number_format else f"{value:.15g}"
    if isinstance(value, str):
        return ESCAPED.sub(lambda code: chr(int(code[1], 16)), value)
    return str(value).removesuffix(" 00:00:00")  # a date or a time


def _too_large() -> InvalidInput:
    return InvalidInput(_("This workbook is too large. Copy the table into a new one, and try again."))
