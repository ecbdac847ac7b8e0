"""What a player can do to an attempt. Every move rewrites the plan, and every rewrite can be undone."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal

from pydantic import Field

from core.contract.errors import IllegalStep, InvalidInput
from core.contract.game import Plan
from core.contract.schema import Model, Whole
from core.games import game_of
from core.i18n import _
from core.play import assistance
from core.play.face_down import has_secrets, may_go_back, seen
from core.store.records import Attempt

MAX_UNDO = 1000


class Play(Model):
    kind: Literal["play"] = "play"
    wish: Any = None  # see Game.steps_for

    def make(self, attempt: Attempt) -> None:
        game = game_of(attempt.instance)
        rewrite(attempt, game.extended(attempt.plan, game.steps_for(seen(attempt), attempt.plan, self.wish)))


class Done(Model):
    """Tells the host of a round. Any further change takes it back."""

    kind: Literal["done"] = "done"

    def make(self, attempt: Attempt) -> None:
        if not attempt.legal_plan or attempt.score is None:
            raise InvalidInput(_("There is nothing to score yet."))
        attempt.finished = True


class Take(Model):
    kind: Literal["take"] = "take"
    piece: Whole

    def make(self, attempt: Attempt) -> None:
        game = game_of(attempt.instance)
        rewrite(attempt, [step for step in attempt.plan if game.piece(step) != self.piece])


class Restart(Model):
    kind: Literal["restart"] = "restart"

    def make(self, attempt: Attempt) -> None:
        rewrite(attempt, [])


class Undo(Model):
    kind: Literal["undo"] = "undo"

    def make(self, attempt: Attempt) -> None:
        if attempt.undo:
            attempt.undo, attempt.redo = _travel(attempt, attempt.undo, attempt.redo)


class Redo(Model):
    kind: Literal["redo"] = "redo"

    def make(self, attempt: Attempt) -> None:
        if attempt.redo:
            attempt.redo, attempt.undo = _travel(attempt, attempt.redo, attempt.undo)


Move = Annotated[Play | Done | Take | Restart | Undo | Redo, Field(discriminator="kind")]


def make(attempt: Attempt, move: Move | None, position: int, sender: str) -> None:
    """Make a move that was chosen at that position.

    Quick taps leave a tab before it has seen what the last one did, so a tab may be behind by its own
    moves. With cards face down it may not, since each step turns a card that the player should see first.
    """
    behind_itself = sender == attempt.last_sender and position >= attempt.last_sender_since
    if has_secrets(attempt) or not behind_itself:
        check_position(attempt, position)
    if move is None:
        return
    if not isinstance(move, Play | Done) and not may_go_back(attempt):
        raise InvalidInput(_("With the cards face down, a step cannot be taken back."))
    with counted(attempt, sender):
        move.make(attempt)


def check_position(attempt: Attempt, position: int) -> None:
    if position != attempt.position:
        raise InvalidInput(_("The game had moved on, so that tap was not played. This is how it stands now."))


@contextmanager
def counted(attempt: Attempt, sender: str) -> Iterator[None]:
    """If the block changes the plan, that is the attempt's next position."""
    before = attempt.plan
    yield
    if attempt.plan != before:
        if sender != attempt.last_sender:
            attempt.last_sender, attempt.last_sender_since = sender, attempt.position
        attempt.position += 1


def rewrite(attempt: Attempt, plan: Plan) -> None:
    if (before := attempt.plan) != list(plan):
        _adopt(attempt, list(plan))
        attempt.undo = [*attempt.undo, _edit(plan, before)][-MAX_UNDO:]
        attempt.redo = []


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
    if attempt.round_id and _beats(result_of(attempt), attempt.earlier_score):
        attempt.earlier_plan, attempt.earlier_score = attempt.plan, attempt.score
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
    assistance.note_change(attempt, plan)
    attempt.plan, attempt.updated = plan, time.time()
    if attempt.finished and game.wait_step is not None:
        assistance.note_result(attempt)
    if not attempt.assisted and _beats(result_of(attempt), attempt.unassisted_best):
        attempt.unassisted_best = attempt.score


def result_of(attempt: Attempt) -> int | None:
    """The score, if it stands as a result. A game of turns does so at its end, and any legal layout does."""
    is_layout = game_of(attempt.instance).wait_step is None
    stands = attempt.plan and attempt.last_legal is None and (attempt.finished or is_layout)
    return attempt.score if stands and not has_secrets(attempt) else None


def _beats(score: int | None, other: int | None) -> bool:
    return score is not None and (other is None or score > other)
