"""Plans, held as lists of steps or, when they are long, as arrays."""

from collections.abc import Iterator, Sequence
from operator import eq, itemgetter
from typing import Annotated, Any

import numpy as np
from pydantic import Field, with_config
from typing_extensions import TypedDict

from core.contract.schema import CLOSED, Whole

LONG_PLAN = 500  # steps; up to here a plan is a plain list
MAX_NUMBER = 10**9  # fits an int32 array; the referee checks that a step is on the board

Number = Annotated[Whole, Field(ge=-MAX_NUMBER, le=MAX_NUMBER)]


@with_config(CLOSED)
class Step(TypedDict):
    column: Number
    row: Number


class LongPlan(Sequence[Step]):
    """A read-only plan that makes its steps on demand. `list(plan)` is its JSON form."""

    def __init__(self, columns: np.ndarray, rows: np.ndarray) -> None:
        self.columns = columns
        self.rows = rows

    def __len__(self) -> int:
        return len(self.columns)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return plan_of(self.columns[index], self.rows[index])
        return Step(column=int(self.columns[index]), row=int(self.rows[index]))

    def __iter__(self) -> Iterator[Step]:
        cells = zip(self.columns.tolist(), self.rows.tolist(), strict=True)
        return ({"column": column, "row": row} for column, row in cells)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and len(self) == len(other) and all(map(eq, self, other))


def plan_of(columns: np.ndarray, rows: np.ndarray) -> Sequence[Step]:
    """The plan that fills these cells in turn. It may share the arrays."""
    plan = LongPlan(columns, rows)
    return plan if len(plan) > LONG_PLAN else list(plan)


def cells_of(plan: Sequence[Step]) -> tuple[np.ndarray, np.ndarray]:
    """The columns and the rows of a plan's steps."""
    if isinstance(plan, LongPlan):
        return plan.columns, plan.rows
    return (
        np.fromiter(map(itemgetter("column"), plan), np.int32, len(plan)),
        np.fromiter(map(itemgetter("row"), plan), np.int32, len(plan)),
    )


def extended(keep: Sequence[Step], columns: np.ndarray, rows: np.ndarray) -> Sequence[Step]:
    """The kept steps, and then a copy of these cells."""
    kept_columns, kept_rows = cells_of(keep)
    return plan_of(np.concatenate((kept_columns, columns)), np.concatenate((kept_rows, rows)))
