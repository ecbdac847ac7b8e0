"""A table's columns: how a heading is recognised, and how a cell's text becomes a value."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from core.contract.errors import InvalidInput
from core.contract.schema import quoted
from core.i18n import LANGUAGES, _, catalogue

MAX_NUMBER_LENGTH = 40  # in characters

CURRENCY = r"(?:(?:[A-Z]{1,2})?[$¢£¥₩€₹\\]|円|元|USD|EUR|GBP|JPY|CNY|RMB)"  # Shift JIS writes ¥ as \
AMOUNT = re.compile(
    rf"{CURRENCY}? ?(?P<sign>[-+(]?) ?{CURRENCY}? ?"
    rf"(?P<digits>[0-9][0-9 ,.']*?) ?{CURRENCY}? ?(?P<close>\)?)"
)
SIGNS = str.maketrans("−–▲△’", "----'")  # Japanese accounts write −5 as ▲5
# Digits in groups of three or plain, and then perhaps a fraction of zeros.
WHOLE = re.compile(
    r"(?P<whole>[1-9][0-9]{0,2}(?P<separator>[ ,.'])[0-9]{3}(?:(?P=separator)[0-9]{3})*|[0-9]+)"
    r"(?:(?!(?P=separator))(?:\.0+|,00?))?"
)
SCIENTIFIC = re.compile(r"-?[0-9](\.[0-9]+)?[eE]\+?[0-9]{1,2}")
THOUSANDS_OR_FRACTION = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")
UNIT = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")  # as in "Price (¥)"


@dataclass(frozen=True)
class Column:
    key: str
    label: str  # marked with N_
    is_number: bool = True
    required: bool = False  # every row needs it, so every heading row must name it
    choices: Mapping[str, str] = field(default_factory=dict)  # each allowed value, and its label
    synonyms: tuple[str, ...] = ()  # other headings that it answers to, marked with N_

    def is_named(self, heading: str) -> bool:
        return _letters(UNIT.sub("", unicodedata.normalize("NFKC", heading))) in self._headings

    def read(self, text: str) -> int | str:
        """The value of a cell that is not empty, or an InvalidInput that gives the cause."""
        if self.is_number:
            return whole_number(text)
        if not self.choices:
            return text
        if (choice := self._choices.get(_letters(text))) is None:
            names = ", ".join(map(_, self.choices.values()))
            raise InvalidInput(_("must be one of {names}, not {input}", names=names, input=quoted(text)))
        return choice

    def understood(self, text: str) -> int | str:
        """The cell's value. What cannot be read stays as it was written."""
        try:
            return self.read(text) if text else text
        except InvalidInput:
            return text

    def shown(self, text: str) -> int | str | None:
        """The cell's value, with a choice in the user's language."""
        return _(self.choices[text]) if text in self.choices else self.understood(text) if text else None

    @cached_property
    def _headings(self) -> set[str]:
        return {name for label in (self.key, self.label, *self.synonyms) for name in _spellings(label)}

    @cached_property
    def _choices(self) -> dict[str, str]:
        return {name: key for key, label in self.choices.items() for name in (key, *_spellings(label))}


def whole_number(text: str) -> int:
    """Takes grouped digits and a currency sign. Never rounds."""
    plain = " ".join(unicodedata.normalize("NFKC", text).translate(SIGNS).split())
    if len(plain) > MAX_NUMBER_LENGTH:
        plain = ""
    if SCIENTIFIC.fullmatch(plain) and Fraction(plain).denominator == 1:
        return int(Fraction(plain))
    amount = AMOUNT.fullmatch(plain)
    if amount and (amount["sign"] == "(") == bool(amount["close"]):
        if THOUSANDS_OR_FRACTION.fullmatch(amount["digits"]):
            raise InvalidInput(
                _("{input} could mean thousands or a fraction; write it without the dot", input=quoted(text))
            )
        if number := WHOLE.fullmatch(amount["digits"]):
            size = int(re.sub("[^0-9]", "", number["whole"]))
            return -size if amount["sign"] in ("-", "(") else size
    raise InvalidInput(_("must be a whole number, not {input}", input=quoted(text)))


def _spellings(label: str) -> Iterator[str]:
    return (_letters(catalogue(code).get(label, label)) for code in LANGUAGES)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))
