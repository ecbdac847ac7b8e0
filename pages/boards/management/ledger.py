"""The rows of the ledger."""

from collections.abc import Sequence
from functools import lru_cache

from markupsafe import Markup

from core.games.management.describe import describe
from core.games.management.instance import Management
from core.games.management.rules import Sale, State, Turn
from core.i18n import language
from pages.web.templates import render


def ledger_rows(instance: Management, turns: Sequence[Turn]) -> Markup:
    """The latest turn comes first."""
    code = language.get()
    rows = [_row(describe(instance, turn.step), *turn[1:], code) for turn in reversed(turns)]
    return Markup("".join(rows))


@lru_cache(maxsize=16384)
def _row(
    step: str, fee: int, spoiled: tuple[int, ...], money: int, sale: Sale | None, after: State, _language: str
) -> Markup:
    """Cached, because a move adds one row and leaves the others. It has room for 400 games of 35 turns."""
    facts = {"fee": fee, "spoiled": sum(spoiled), "money": money, "sale": sale, "after": after}
    return render("boards/management/ledger_row.html", step=step, **facts)
