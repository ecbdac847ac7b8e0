"""What a player can do to an attempt. Every move rewrites the plan, and every rewrite can be undone."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from core.contract.errors import IllegalStep, InvalidInput, ParlourError
from core.contract.game import Plan
from core.contract.schema import Instance
from core.games import game_of
from core.i18n import _
from core.store.records import Attempt

MAX_UNDO = 1000
MAX_TABS = 8


@dataclass(frozen=True)
class Move:
    """One tap or drag. A tab numbers its moves and resends them until they are acknowledged."""

    kind: str
    value: Any = None
    tab: str = ""
    number: int = 0
    stamp: str | None = None  # the data-stamp of what the player was looking at


EDITS = ("play", "take", "undo", "redo", "restart", "done")


def make_moves(attempt: Attempt, moves: Sequence[Move]) -> str | None:
    """Make those moves that the attempt has not had yet. If the last is refused, say why."""
    refusal = None
    for move in moves:
        if move.number <= attempt.cursors.get(move.tab, 0):
            continue
        others = [cursor for cursor in attempt.cursors.items() if cursor[0] != move.tab]
        attempt.cursors = dict([*others, (move.tab, move.number)][-MAX_TABS:])
        try:
            _make(attempt, move)
            refusal = None
        except ParlourError as fault:
            refusal = fault.reason
    return refusal


def rewrite(attempt: Attempt, plan: Plan) -> None:
    if (before := attempt.plan) != list(plan):
        _adopt(attempt, list(plan))
        attempt.undo = [*attempt.undo, _edit(plan, before)][-MAX_UNDO:]
        attempt.redo = []


def seen(attempt: Attempt) -> Instance:
    """The puzzle as far as its player may know it."""
    if attempt.saw_best:
        return attempt.instance
    return game_of(attempt.instance).visible(attempt.instance, attempt.legal_plan)


def has_secrets(attempt: Attempt) -> bool:
    return not attempt.saw_best and _hides(attempt.instance, attempt.legal_plan)


def is_face_down(instance: Instance) -> bool:
    return _hides(instance, [])


def _hides(instance: Instance, plan: Plan) -> bool:
    return game_of(instance).visible(instance, plan) is not instance


def may_go_back(attempt: Attempt) -> bool:
    """In a round with cards face down, going back would be a way to read them."""
    return attempt.round_id is None or not is_face_down(attempt.instance)


def _make(attempt: Attempt, move: Move) -> None:
    game = game_of(attempt.instance)
    if move.kind == "play":
        if not may_go_back(attempt) and move.stamp not in (None, str(len(attempt.plan))):
            raise InvalidInput(_("That tap was for an earlier turn, so it was not played."))
        steps = game.steps_for(seen(attempt), attempt.plan, move.value)
        moved = {game.piece(step) for step in steps} - {None}
        rewrite(attempt, [step for step in attempt.plan if game.piece(step) not in moved] + steps)
    elif move.kind == "done":  # tells the host; any further change takes it back
        if not attempt.legal_plan or attempt.score is None:
            raise InvalidInput(_("There is nothing to score yet."))
        attempt.finished = True
    elif not may_go_back(attempt):
        raise InvalidInput(_("With the cards face down, a step cannot be taken back."))
    elif move.kind == "take" and move.value is not None:
        rewrite(attempt, [step for step in attempt.plan if game.piece(step) != move.value])
    elif move.kind == "restart":
        rewrite(attempt, [])
    elif move.kind == "undo" and attempt.undo:
        attempt.undo, attempt.redo = _travel(attempt, attempt.undo, attempt.redo)
    elif move.kind == "redo" and attempt.redo:
        attempt.redo, attempt.undo = _travel(attempt, attempt.redo, attempt.undo)


def _travel(attempt: Attempt, ahead: list[Any], behind: list[Any]) -> tuple[list[Any], list[Any]]:
    before = attempt.plan
    kept, added = ahead[-1]
    _adopt(attempt, before[:kept] + added)
    return ahead[:-1], [*behind, _edit(attempt.plan, before)]


def _edit(start: Plan, end: Plan) -> list[Any]:
    """How to get from one plan to another, so that history grows with the changes and not with the plan."""
    shared = next(
        (index for index, (old, new) in enumerate(zip(start, end, strict=False)) if old != new), None
    )
    kept = min(len(start), len(end)) if shared is None else shared
    return [kept, list(end[kept:])]


def _adopt(attempt: Attempt, plan: list[Any]) -> None:
    instance, game = attempt.instance, game_of(attempt.instance)
    try:
        attempt.score = game.referee(
            instance if attempt.saw_best else game.visible(instance, plan), plan
        ).score
    except IllegalStep:
        if not game.allows_drafts:
            raise
        attempt.last_legal, attempt.finished = attempt.legal_plan, False
    else:
        attempt.last_legal, attempt.finished = None, game.finished(instance, plan)
    # Both having seen the best plan and going back on cards once seen are a help.
    attempt.assisted |= attempt.saw_best or (len(plan) < len(attempt.plan) and is_face_down(instance))
    attempt.plan, attempt.updated = plan, time.time()
    is_result = attempt.finished or (plan and game.wait_step is None)  # a game of turns counts at its end
    if is_result and attempt.score is not None and not attempt.assisted and not has_secrets(attempt):
        earlier = attempt.unassisted_best
        attempt.unassisted_best = attempt.score if earlier is None else max(earlier, attempt.score)
