"""Translation into the language of whoever is being answered."""

import re
from collections.abc import Iterable
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = {"en": "English", "ja": "日本語", "zh": "简体中文"}
CATALOGUES = Path(__file__).parent

language: ContextVar[str] = ContextVar("language", default="en")


def _(message: str, /, **values: object) -> str:
    """The message in the current language, with its {placeholders} filled in."""
    translated = catalogue(language.get()).get(message, message)
    return translated.format(**values) if values else translated


def speak(wanted: Iterable[str]) -> None:
    """Use the first of these languages that we have. They are tags such as "ja-JP" or "zh;q=0.8"."""
    codes = (re.split("[-;]", tag.strip().lower())[0] for tag in wanted)
    language.set(next((code for code in codes if code in LANGUAGES), "en"))


def N_(message: str) -> str:
    """Mark a constant for translation; pass it through `_` where it is shown."""
    return message


@cache
def catalogue(code: str) -> dict[str, str]:
    if code == "en":
        return {}
    from babel.messages.pofile import read_po

    with (CATALOGUES / f"{code}.po").open("rb") as file:
        return {str(entry.id): str(entry.string) for entry in read_po(file) if entry.id and entry.string}
