"""Widgets that the games' editors share. They return plain JSON values, and leave the judging to the schema."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import streamlit as st

from core.i18n import _
from pages.parts.web.surface import received, surface
from pages.parts.web.templates import render

Row = dict[str, Any]

MAX_GRID = 64
WHOLE = re.compile(r"([+-]?[0-9]{1,20})(\.0{1,2})?")  # 1.000 may mean a thousand


class Column(NamedTuple):
    label: str
    read: Callable[[str], Any]


def whole(label: str, value: int | None, key: str | None = None) -> int | None:
    """Left empty, it is None."""
    key = f"edit-{key or label}"
    st.session_state.setdefault(key, value)  # a number_input that starts with a value cannot be emptied
    return st.number_input(label, value=None, step=1, key=key, placeholder=_("None"), width=140)


def table(key: str, rows: Sequence[Row], columns: Mapping[str, Column]) -> list[Row]:
    """A table that takes a paste from a spreadsheet. Empty cells and rows are left out, as is a heading.

    Every cell is text here, because Streamlit's number cells silently round or drop what they dislike.
    """
    import pandas as pd

    grid = st.container()
    emptied = st.session_state.get(f"edit-{key}-emptied", 0) + st.button(
        _("Empty the table"), key=f"edit-{key}-empty"
    )
    st.session_state[f"edit-{key}-emptied"] = emptied
    shown = [
        {name: "" if row.get(name) is None else str(row[name]) for name in columns}
        for row in ([{}] if emptied else rows)
    ]
    edited = grid.data_editor(
        pd.DataFrame(shown, columns=list(columns), dtype="string"),
        key=f"edit-{key}-{emptied}",
        column_config={name: st.column_config.TextColumn(column.label) for name, column in columns.items()},
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
    )
    filled = (
        {name: columns[name].read(text.strip()) for name, text in row.items() if text.strip()}
        for row in edited.fillna("").to_dict("records")
    )
    typed = [row for row in filled if row]
    return typed[1:] if typed and _is_heading(typed[0], columns) else typed


def number_column(label: str) -> Column:
    return Column(label, _whole_or_text)


def text_column(label: str) -> Column:
    return Column(label, str)


def cells(
    width: int | None,
    height: int | None,
    start: Mapping[str, Sequence[tuple[int, int]]],
    labels: Mapping[str, str],
) -> dict[str, list[list[int]]]:
    """A grid to mark cells on. Each tap gives a cell its next kind of mark, and after the last, none."""
    kinds = list(labels)
    marks = st.session_state.setdefault("edit-cells", {cell: kind for kind in kinds for cell in start[kind]})
    if not (width and height and 0 < width <= MAX_GRID and 0 < height <= MAX_GRID):
        return {kind: [] for kind in kinds}
    grid = [(x, y) for y in range(height) for x in range(width)]
    for move in received("cell-grid"):
        if type(move.value) is int and 0 <= move.value < len(grid):
            cell = grid[move.value]
            marks[cell] = dict(zip([None, *kinds], [*kinds, None], strict=True))[marks.get(cell)]
    surface("cell-grid", render("boards/cells.html", width=width, grid=grid, marks=marks, labels=labels))
    return {kind: [list(cell) for cell in grid if marks.get(cell) == kind] for kind in kinds}


def forget_edits() -> None:
    for key in [key for key in st.session_state if str(key).startswith("edit-")]:
        del st.session_state[key]


def _is_heading(row: Row, columns: Mapping[str, Column]) -> bool:
    """Whether it has words, and only words, where numbers belong."""
    cells = [str(cell) for name, cell in row.items() if columns[name].read is _whole_or_text]
    return len(cells) > 1 and not any(map(str.isnumeric, "".join(cells)))


def _whole_or_text(typed: str) -> int | str:
    """What is not a whole number stays as typed, for the schema to name."""
    number = WHOLE.fullmatch(unicodedata.normalize("NFKC", typed).replace("−", "-"))
    return int(number[1]) if number else typed
