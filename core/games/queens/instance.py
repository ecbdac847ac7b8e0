"""A Queens puzzle, and the checks that make it playable."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from core.contract.schema import Instance, Whole
from core.i18n import _

MAX_SIZE = 1_000_000
MAX_BLOCKED = 2_000_000

Index = Annotated[Whole, Field(ge=0, lt=MAX_SIZE)]
Cell = tuple[Index, Index]  # column, row


@dataclass(frozen=True, eq=False)
class Givens:
    """An instance's cells as arrays, which are shared and must not be written to."""

    rows: np.ndarray  # [column] the fixed queen's row, or -1
    blocked: np.ndarray  # column * size + row of each blocked cell, ascending


class Queens(Instance):
    game: Literal["queens"] = "queens"
    size: Annotated[Whole, Field(ge=1, le=MAX_SIZE)]
    fixed: Annotated[tuple[Cell, ...], Field(max_length=MAX_SIZE, fail_fast=True)] = ()
    blocked: Annotated[tuple[Cell, ...], Field(max_length=MAX_BLOCKED, fail_fast=True)] = ()

    @cached_property
    def givens(self) -> Givens:
        fixed_columns, fixed_rows = self._on_board("fixed", self.fixed)
        blocked_columns, blocked_rows = self._on_board("blocked", self.blocked)
        rows = np.full(self.size, -1, np.int32)
        rows[fixed_columns] = fixed_rows
        blocked = np.sort(blocked_columns * self.size + blocked_rows)
        return Givens(rows, blocked[np.diff(blocked, prepend=-1) > 0])

    def blocks(self, columns: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Whether each of these cells of the board is blocked."""
        blocked = self.givens.blocked
        if not len(blocked):
            return np.zeros(len(columns), bool)
        cells = columns.astype(np.int64) * self.size + rows
        return blocked.take(blocked.searchsorted(cells), mode="clip") == cells

    @model_validator(mode="after")
    def is_playable(self) -> Self:
        open_cells = self.size - np.bincount(self.givens.blocked // self.size, minlength=self.size)
        columns, rows = self._on_board("fixed", self.fixed)
        if (doubled := np.bincount(columns, minlength=1) > 1).any():
            first, second = np.flatnonzero(columns == doubled.argmax())[:2]
            raise ValueError(
                _("fixed[{index}]: is in the same column as fixed[{other}]", index=second, other=first)
            )
        if (on_blocked := self.blocks(columns, rows)).any():
            raise ValueError(_("fixed[{index}]: stands on a blocked cell", index=on_blocked.argmax()))
        if not open_cells.all():
            raise ValueError(
                _(
                    "blocked: column {column} (counted from 0) is wholly blocked, so it can hold no queen",
                    column=open_cells.argmin(),
                )
            )
        return self

    def _on_board(self, field: str, cells: tuple[Cell, ...]) -> np.ndarray:
        """The cells' columns and rows."""
        pairs = np.fromiter(chain.from_iterable(cells), np.int64, 2 * len(cells))
        if (outside := pairs >= self.size).any():
            raise ValueError(
                _(
                    "{field}[{index}]: is off the board, whose columns and rows run from 0 to {last}",
                    field=field,
                    index=outside.argmax() // 2,
                    last=self.size - 1,
                )
            )
        return pairs.reshape(-1, 2).T
