"""A nickname must be visible, and must not look like another in the room."""

import re
import unicodedata
from collections.abc import Iterable

from core.contract.errors import InvalidInput
from core.i18n import _
from core.store.records import Seat

MAX_NICKNAME = 24
# Letters, symbols and marks that draw nothing: fillers, the blank Braille cell and variation selectors.
BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\ufe00-\ufe0f\U0001d159\U000e0100-\U000e01ef]"
)


def free_nickname(typed: str, others: Iterable[Seat], if_taken: str) -> str:
    nickname = " ".join(typed.split())
    is_visible = any(unicodedata.category(letter)[0] not in "MZ" for letter in _appearance(nickname[:100]))
    if len(nickname) > MAX_NICKNAME or not is_visible:
        raise InvalidInput(_("A nickname has from 1 to {limit} characters.", limit=MAX_NICKNAME))
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in nickname):
        raise InvalidInput(_("A nickname cannot hold control characters."))
    if _appearance(nickname) in {_appearance(seat.nickname) for seat in others}:
        raise InvalidInput(if_taken)
    return nickname


def _appearance(nickname: str) -> str:
    letters = BLANK.sub("", unicodedata.normalize("NFKC", nickname))
    return "".join(letter for letter in letters if unicodedata.category(letter) != "Cf").casefold().strip()
