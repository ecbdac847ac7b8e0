"""Why a queen was badly placed, in words. People count columns and rows from 1."""

from collections.abc import Sequence

import numpy as np

from core.games.queens.instance import Queens
from core.games.queens.plans import Step
from core.games.queens.rules import board_after
from core.i18n import _

MAX_LOOK_AHEAD = 200  # the largest board whose safe cells are worth listing


def explain(instance: Queens, before: Sequence[Step], step: Step, better: Step) -> str:
    """The player's board may have more queens than `before`, and each reason holds for that board too."""
    board = board_after(instance, before)
    return _(
        "Column {column}, row {row}: {harm} Better was column {better_column}, row {better_row}.",
        column=step["column"] + 1,
        row=step["row"] + 1,
        harm=_attack(board, step)
        or _dead_end(instance, board, board_after(instance, [*before, step]))
        or _("with this queen here, every way to fill the other columns adds a conflict."),
        better_column=better["column"] + 1,
        better_row=better["row"] + 1,
    )


def safe_cells(instance: Queens, board: np.ndarray) -> np.ndarray:
    """[column, row] whether a queen could be added there without a conflict."""
    columns, rows = np.indices((instance.size, instance.size))
    placed = np.flatnonzero(board >= 0)
    safe = board[columns] < 0
    for slope in (-1, 0, 1):
        safe &= ~np.isin(rows - slope * columns, board[placed] - slope * placed)
    safe.flat[instance.givens.blocked] = False
    return safe


def _attack(board: np.ndarray, step: Step) -> str | None:
    rise, run = abs(board - step["row"]), abs(np.arange(len(board)) - step["column"])
    attacked = np.flatnonzero((board >= 0) & ((rise == 0) | (rise == run)))
    if len(attacked) == 0:
        return None
    if rise[attacked[0]] == 0:
        return _("this queen shares its row with the one in column {column}.", column=attacked[0] + 1)
    return _("this queen shares a diagonal with the one in column {column}.", column=attacked[0] + 1)


def _dead_end(instance: Queens, before: np.ndarray, after: np.ndarray) -> str | None:
    if instance.size > MAX_LOOK_AHEAD:
        return None
    was_safe, is_safe = safe_cells(instance, before), safe_cells(instance, after)
    columns = was_safe.any(axis=1) & ~is_safe.any(axis=1) & (after < 0)
    if columns.any():
        return _("this queen leaves no safe cell in column {column}.", column=columns.argmax() + 1)
    rows = was_safe.any(axis=0) & ~is_safe.any(axis=0) & ~np.isin(np.arange(instance.size), after)
    if rows.any() and is_safe.any(axis=0).sum() < (after < 0).sum():
        return _("this queen leaves no safe cell in row {row}.", row=rows.argmax() + 1)
    board = after.copy()
    while (forced := is_safe.sum(axis=1) == 1).any():
        board[forced.argmax()] = is_safe[forced.argmax()].argmax()
        is_safe = safe_cells(instance, board)
        if (columns := was_safe.any(axis=1) & ~is_safe.any(axis=1) & (board < 0)).any():
            text = _("this queen forces others, until column {column} has no safe cell.")
            return text.format(column=columns.argmax() + 1)
    return None
