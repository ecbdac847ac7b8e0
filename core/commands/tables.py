"""Commands at a table of the Table edition, alone or in a class."""

from typing import Literal

from sqlalchemy import select

from core.classroom import tables
from core.commands.command import Command, Id, Transaction
from core.contract.errors import InvalidInput
from core.contract.schema import Whole
from core.i18n import _
from core.play import attempts
from core.play.moves import Play
from core.store.records import SavedTable, Seat


class StartTable(tables.Options, Command):
    kind: Literal["start-table"] = "start-table"
    table: Id

    def apply(self, transaction: Transaction) -> None:
        if transaction.session.get(SavedTable, self.table) is None:
            device = transaction.device
            transaction.session.add(
                tables.new_table(self.secret_deal(), self, [device], id=self.table, device=device)
            )


class SealStep(Command):
    """Seal a step for that turn, in place of any sealed before."""

    kind: Literal["seal-step"] = "seal-step"
    table: Id
    turn: Whole
    move: Play = Play()

    def apply(self, transaction: Transaction) -> None:
        session, device = transaction.session, transaction.device
        saved = session.get(SavedTable, self.table, with_for_update=True)
        if saved is None or saved.deleted:
            raise attempts.deleted()
        names = {device, *session.scalars(select(Seat.id).filter_by(device=device))}
        chair = next((chair for chair, player in enumerate(saved.chairs) if player in names), None)
        if chair is None:
            raise InvalidInput(_("This seat is no longer yours."))
        tables.seal(session, saved, chair, self.turn, self.move.wish)


COMMANDS = (StartTable, SealStep)
