"""A short link is this server's name for a long one, so it holds nothing that the long one does not."""

import json
from typing import Any

from core.contract.errors import InvalidInput
from core.contract.schema import validate
from core.i18n import _
from core.puzzles import links
from core.puzzles.puzzle import digest
from core.puzzles.source import Source
from core.store.database import reading
from core.store.records import Attempt, ShortLink

CODE_LENGTH = 12


def shared(attempt: Attempt, with_plan: bool, sender: str | None) -> dict[str, Any]:
    """The fields of the Source that a link to this attempt stands for."""
    plan = attempt.legal_plan if with_plan else None
    challenge = (
        {"link_assisted": 1 if attempt.assisted else None, "link_sender": sender or None} if plan else {}
    )
    fields = attempt.origin | challenge | {"link": links.pack(attempt.instance, plan)}
    return {name: value for name, value in fields.items() if value is not None}


def code_for(device: str, fields: dict[str, Any]) -> str:
    """The same for the same link, so that it can be shown before it is saved. Nobody else can guess it."""
    return digest(device + json.dumps(fields, sort_keys=True))[:CODE_LENGTH]


def source_of(code: str) -> Source:
    with reading() as session:
        link = session.get(ShortLink, code)
    if link is None:
        raise InvalidInput(_("This server has no such link. Ask for it again, or for the long link."))
    return validate(Source, link.source)
