"""Widgets that the games' editors share. They return plain JSON values, and leave the judging to the schema."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from core.i18n import _
from pages.parts.web.surface import received, surface
from pages.parts.web.templates import render

Row = dict[str, Any]

MAX_GRID = 64


def whole(label: str, value: int | None, key: str | None = None) -> int | None:
    """Left empty, it is None."""
    key = f"edit-{key or label}"
    st.session_state.setdefault(key, value)  # a number_input that starts with a value cannot be emptied
    return st.number_input(label, value=None, step=1, key=key, placeholder=_("None"), width=150)


def table(key: str, rows: Sequence[Row], columns: Mapping[str, Any], fixed: bool = False) -> list[Row]:
    """An editable table that takes a paste from a spreadsheet. Empty cells and empty rows are left out."""
    import pandas as pd

    types = {
        name: "Int64" if column["type_config"]["type"] == "number" else "string"
        for name, column in columns.items()
    }
    frame = pd.DataFrame(list(rows), columns=list(columns)).astype(types)
    edited = st.data_editor(
        frame,
        key=f"edit-{key}",
        column_config=columns,
        num_rows="fixed" if fixed else "dynamic",
        hide_index=True,
        placeholder="",
    )
    filled = (
        {name: _tidy(cell) for name, cell in row.items() if not pd.isna(cell)}
        for row in edited.to_dict("records")
    )
    return [cells for row in filled if (cells := {name: cell for name, cell in row.items() if cell != ""})]


def number_column(label: str) -> Any:
    return st.column_config.NumberColumn(label, step=1)


def text_column(label: str) -> Any:
    return st.column_config.TextColumn(label)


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


def _tidy(cell: Any) -> Any:
    return cell.strip() if isinstance(cell, str) else cell
