"""Commands on private links. See core.classroom.identity."""

import secrets
from functools import partial
from typing import Annotated, Literal

from pydantic import Field
from sqlalchemy import select

from core.classroom import identity, overview
from core.commands.command import Command, Transaction
from core.hosting.limits import WRONG_CODES
from core.puzzles.puzzle import digest
from core.store.records import Browser


class ShowPrivateLink(Command):
    kind: Literal["show-private-link"] = "show-private-link"
    secret: Annotated[str, Field(pattern=f"^[0-9a-f]{{{identity.SECRET_LENGTH}}}$")]

    def apply(self, transaction: Transaction) -> None:
        _stored_browser(transaction).link_digest = digest(self.secret)


class OpenPrivateLink(Command):
    kind: Literal["open-private-link"] = "open-private-link"
    link: str

    def apply(self, transaction: Transaction) -> None:
        WRONG_CODES.spend(transaction.caller, 0)
        owner = identity.owner_of_link(transaction.session, transaction.caller, self.link)
        if owner != transaction.device:
            _stored_browser(transaction)
            given = identity.belongings(transaction.session, transaction.device)
            identity.hand_over(transaction.session, transaction.device, owner)
            rooms = {*given.nicknames, *given.hosted}
            transaction.after_commit += [partial(overview.forget, code) for code in rooms]


class ReplacePrivateLink(Command):
    """This browser keeps everything. Every earlier link stops working, and the other browsers start empty."""

    kind: Literal["replace-private-link"] = "replace-private-link"

    def apply(self, transaction: Transaction) -> None:
        this = _stored_browser(transaction)
        for browser in transaction.session.scalars(select(Browser).filter_by(device=transaction.device)):
            browser.link_digest, browser.link_number = None, browser.link_number + 1
            if browser is not this:
                browser.device = secrets.token_hex()


def _stored_browser(transaction: Transaction) -> Browser:
    return transaction.session.merge(
        Browser(token_digest=transaction.token_digest, device=transaction.device)
    )


COMMANDS = (ShowPrivateLink, OpenPrivateLink, ReplacePrivateLink)
