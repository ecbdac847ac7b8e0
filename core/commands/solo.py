"""Commands on a device's own games."""

import time
from typing import Any, Literal

from core.commands.command import Command, Id, Transaction
from core.contract.errors import InvalidInput
from core.contract.schema import Whole, validate
from core.games import game_of
from core.i18n import _
from core.play import assistance, attempts, moves, short_links
from core.play.face_down import has_secrets
from core.play.practice import Practice
from core.puzzles.files import read_plan
from core.puzzles.source import Source, Upload
from core.store.records import Attempt, SavedTable, ShortLink


class StartAttempt(Source, Command):
    kind: Literal["start-attempt"] = "start-attempt"
    attempt: Id
    practice: Practice | None = None

    def prepare(self) -> None:
        _dealt = self.puzzle

    def unsaved(self, device: str) -> Attempt:
        attempt = attempts.unsaved(device, self.attempt, self)
        attempt.practice = self.practice.model_dump() if self.practice else None
        return attempt

    def apply(self, transaction: Transaction) -> None:
        if transaction.session.get(Attempt, self.attempt) is None:
            transaction.session.add(self.unsaved(transaction.device))


class AttemptCommand(Command):
    attempt: Id

    def locked(self, transaction: Transaction) -> Attempt:
        attempt = attempts.locked(transaction.session, transaction.device, self.attempt)
        attempt.updated = time.time()
        return attempt


class SoloMove(AttemptCommand):
    kind: Literal["solo-move"] = "solo-move"
    position: Whole
    move: moves.Move | None = None  # the control that was tapped supplies it

    def apply(self, transaction: Transaction) -> None:
        attempt = self.locked(transaction)
        assistance.recall_other_attempts(transaction.session, attempt)
        moves.make(attempt, self.move, self.position, transaction.sender)


class Finish(AttemptCommand):
    """Play the plan that the solver found for this position."""

    kind: Literal["finish"] = "finish"
    position: Whole
    plan: list[Any]

    def apply(self, transaction: Transaction) -> None:
        attempt = self.locked(transaction)
        moves.check_position(attempt, self.position)
        _adopt(attempt, list(game_of(attempt.instance).read_plan(self.plan)), transaction.sender)


class OpenPlan(AttemptCommand):
    kind: Literal["open-plan"] = "open-plan"
    file: Upload | None = None

    def apply(self, transaction: Transaction) -> None:
        if self.file is None:
            raise InvalidInput(_("Choose a file first."))
        attempt = self.locked(transaction)
        with self.file.named_in_errors():
            _adopt(attempt, list(read_plan(attempt.instance, self.file.content)), transaction.sender)


class SeeCards(AttemptCommand):
    """The editor, a link and a download all hold the cards that are face down."""

    kind: Literal["see-cards"] = "see-cards"

    def apply(self, transaction: Transaction) -> None:
        assistance.note_help(self.locked(transaction))


class MakeShortLink(AttemptCommand):
    kind: Literal["make-short-link"] = "make-short-link"
    position: Whole
    with_plan: bool
    sender: str = ""

    def apply(self, transaction: Transaction) -> None:
        attempt = self.locked(transaction)
        moves.check_position(attempt, self.position)
        if has_secrets(attempt):
            assistance.note_help(attempt)
        fields = short_links.shared(attempt, self.with_plan, self.sender.strip())
        source = fields | {"game": attempt.game}
        validate(Source, source)
        code = short_links.code_for(transaction.device, fields)
        transaction.session.merge(ShortLink(code=code, source=source, device=transaction.device))


class SetDeleted(Command):
    """Delete an attempt or a table, or bring it back."""

    kind: Literal["set-deleted"] = "set-deleted"
    game: Id
    deleted: bool

    def apply(self, transaction: Transaction) -> None:
        session = transaction.session
        saved = session.get(Attempt, self.game) or session.get(SavedTable, self.game)
        if saved is None or saved.device != transaction.device:
            raise attempts.deleted()
        saved.deleted = time.time() if self.deleted else None


def _adopt(attempt: Attempt, plan: list[Any], sender: str) -> None:
    game_of(attempt.instance).referee(attempt.instance, plan)
    assistance.note_help(attempt)  # any solver may have written it
    with moves.counted(attempt, sender):
        moves.rewrite(attempt, plan)


COMMANDS = (StartAttempt, SoloMove, Finish, OpenPlan, SeeCards, MakeShortLink, SetDeleted)
