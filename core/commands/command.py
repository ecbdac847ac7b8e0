"""What a command is."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field
from sqlalchemy.orm import Session

from core.contract.schema import Model
from core.hosting.limits import Caller

Id = Annotated[str, Field(pattern="^[0-9A-Za-z]{1,64}$")]


@dataclass
class Transaction:
    session: Session
    caller: Caller
    sender: str  # one tab, from when its page loaded
    token_digest: str  # the browser, of which a device may have several
    after_commit: list[Callable[[], object]] = field(default_factory=list)

    @property
    def device(self) -> str:
        return self.caller.device


class Command(Model):
    """A command that makes something carries the new thing's id, so sending two of them makes one thing."""

    def prepare(self) -> None:
        """Do any slow work first, because other writers wait for a transaction."""

    def apply(self, transaction: Transaction) -> None:
        """Make the change. Raising a ParlourError refuses the command, and changes nothing."""
        raise NotImplementedError
