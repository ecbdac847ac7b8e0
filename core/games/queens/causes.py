"""Why a board has more conflicts than the best.

A queen is *misplaced* if the nearest best board has her elsewhere. Take away the misplaced queens that are
under attack: what can then be regained is put down to attacks, and the rest to dead ends.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from core.contract.causes import Cause, Hindsight
from core.games.queens.instance import Queens
from core.games.queens.plans import Step
from core.games.queens.reasons import MAX_LOOK_AHEAD, safe_cells
from core.games.queens.rules import Move, attacking_pairs, board_after, moves_between
from core.i18n import N_, _

MAX_NAMED = 6  # columns in one lesson


def causes(hindsight: Hindsight[Queens]) -> list[Cause]:
    """Each cause's evidence is the moves that put its queens right."""
    instance, solve, par = hindsight.instance, hindsight.solve, hindsight.best.score
    plan = sorted(hindsight.plan, key=lambda step: step["column"])
    whole = solve(instance, keep=plan)
    attacked: list[Move] = []
    safe: list[Move] = []
    score = mended = min(whole.score, par)
    if score < par:
        best = min(
            (hindsight.best, solve(instance, near=plan)),
            key=lambda found: (-found.score, len(moves_between(plan, found.plan))),
        )
        in_conflict = {column for pair in attacking_pairs(instance, plan) for column, _row in pair}
        misplaced = [move for move in moves_between(plan, best.plan) if move.start is not None]
        attacked = [move for move in misplaced if move.column in in_conflict]
        safe = [move for move in misplaced if move.column not in in_conflict]
        if not safe:
            mended = par
        elif attacked:
            mended = max(score, min(solve(instance, keep=_without(plan, attacked)).score, par))
    well_placed = _without(plan, attacked + safe)
    return [
        Cause(
            "attacks",
            N_("Queens under attack"),
            mended - score,
            partial(_attacks_lesson, attacked),
            evidence=attacked,
        ),
        Cause(
            "dead_ends",
            N_("Dead ends"),
            par - mended,
            partial(_dead_ends_lesson, instance, well_placed, safe),
            matters_in=lambda other: bool((_safe_counts(other, []) > 1).any()),
            evidence=safe,
        ),
    ]


def _without(plan: Sequence[Step], moves: Sequence[Move]) -> list[Step]:
    columns = {move.column for move in moves}
    return [step for step in plan if step["column"] not in columns]


def _safe_counts(instance: Queens, plan: Sequence[Step]) -> np.ndarray:
    """[column] its number of safe cells. It is empty for a board that is too large to look at."""
    if instance.size > MAX_LOOK_AHEAD:
        return np.zeros(0, int)
    return safe_cells(instance, board_after(instance, plan)).sum(axis=1)


def _columns(moves: Sequence[Move]) -> str:
    named = ", ".join(str(move.column + 1) for move in moves[:MAX_NAMED])
    return named if len(moves) <= MAX_NAMED else f"{named}, …"


def _attacks_lesson(moves: Sequence[Move]) -> str:
    rule = _("Before you place a queen, follow her row and both her diagonals.")
    if not moves:
        return rule
    if len(moves) == 1:
        fact = _("The queen in column {columns} is misplaced, and under attack.")
    else:
        fact = _("The queens in columns {columns} are misplaced, and under attack.")
    return f"{fact.format(columns=_columns(moves))} {rule}"


def _dead_ends_lesson(instance: Queens, well_placed: Sequence[Step], moves: Sequence[Move]) -> str:
    rule = _("Start where safe cells are fewest.")
    if not moves:
        return rule
    counts = _safe_counts(instance, well_placed)
    if counts.any():
        column = np.where(counts > 0, counts, instance.size + 1).argmin()
        rule = _(
            "Start where safe cells are fewest: without the misplaced queens, column {column} has {count}.",
            column=column + 1,
            count=counts[column],
        )
    if len(moves) == 1:
        fact = _("The queen in column {columns} is safe, but misplaced.")
    else:
        fact = _("The queens in columns {columns} are safe, but misplaced.")
    return f"{fact.format(columns=_columns(moves))} {rule}"
