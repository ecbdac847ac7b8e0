"""Applies each command exactly once.

A command's id is its sender and a number that counts up. A sender always sends its oldest unanswered
commands first, so one stored number for each sender is enough to know a repeat.
"""

import logging
from collections.abc import Callable
from functools import reduce
from operator import or_
from typing import Annotated, Any

from pydantic import Field, TypeAdapter

from core.classroom.identity import identified
from core.commands import identity, rooms, rounds, solo, solving, tables
from core.commands.command import Command, Id, Transaction
from core.contract.errors import ParlourError, TooMany
from core.contract.schema import Model, Whole, validate
from core.hosting.limits import Caller
from core.i18n import _
from core.puzzles.puzzle import digest
from core.store.database import StorageFault, writing
from core.store.quota import new_receipt, within_quota
from core.store.records import Receipt

COMMANDS: tuple[type[Command], ...] = (
    *solo.COMMANDS,
    *solving.COMMANDS,
    *tables.COMMANDS,
    *rooms.COMMANDS,
    *rounds.COMMANDS,
    *identity.COMMANDS,
)
_UNION: Any = Annotated[reduce(or_, COMMANDS), Field(discriminator="kind")]
_ANY_COMMAND: TypeAdapter[Command] = TypeAdapter(_UNION)


class Envelope(Model):
    sender: Id
    number: Annotated[Whole, Field(ge=1, le=2**53)]
    command: Any = None  # read later, so that a malformed command is refused like any other


def deliver(caller: Caller, envelope: Envelope) -> str | None:
    """Why the command was refused, if it was. After a StorageFault, it must be sent again."""
    try:
        command = validate(_ANY_COMMAND, envelope.command)
        command.prepare()
        return _once(caller, envelope, command.apply)
    except StorageFault:
        raise
    except ParlourError as fault:
        refusal = fault.reason
    except Exception:  # it would fail again, and hold up all of the sender's later commands
        logging.getLogger("parlour").exception("A command failed")
        refusal = apology()
    try:
        return _once(caller, envelope, lambda transaction: None, refusal)
    except TooMany:  # not even a receipt may be stored
        return refusal


def apology() -> str:
    return _("Something went wrong on our side. Your saved games are safe; reload to go on.")


def _once(
    caller: Caller, envelope: Envelope, apply: Callable[[Transaction], None], refusal: str | None = None
) -> str | None:
    sender = digest(caller.device + envelope.sender)[:32]
    with writing() as session:
        receipt = session.get(Receipt, sender, with_for_update=True) or new_receipt(session, caller, sender)
        if envelope.number <= receipt.number:
            return receipt.refusal if envelope.number == receipt.number else None
        receipt.number, receipt.refusal = envelope.number, refusal
        session.add(receipt)
        transaction = Transaction(session, identified(session, caller), sender, caller.device)
        with within_quota(session, transaction.caller):
            apply(transaction)
    for effect in transaction.after_commit:
        effect()
    return refusal
