"""Blueprints as text, in the wording of the Advent of Code puzzle.

Every character must belong to a blueprint, so nothing is ever skipped. The patterns do not
backtrack, and reading takes time linear in the text.
"""

import re
from collections.abc import Sequence
from math import prod

from core.contract.errors import InvalidInput
from core.contract.schema import quoted
from core.games.geodes.instance import (
    KINDS,
    MAX_BLUEPRINT_ID,
    MAX_BLUEPRINTS,
    MAX_COST,
    MAX_MINUTES,
    Blueprint,
    Geodes,
)
from core.games.geodes.rules import ROBOT_NAMES
from core.i18n import _

# The minerals that each robot costs, in the order of a Blueprint's fields.
MINERALS_OF = {"ore": ["ore"], "clay": ["ore"], "obsidian": ["ore", "clay"], "geode": ["ore", "obsidian"]}

INVISIBLE = re.compile("[\ufeff\u200b\u2060]")  # byte order marks and spaces of no width
LINE_END = re.compile("\r\n?")
BLUEPRINT_WORDS = re.compile(r"blueprint|robot\s++costs", re.IGNORECASE)
HEADING = re.compile(r"blueprint\s*+([0-9]++)\s*+:\s*+", re.IGNORECASE)
AMOUNT = r"([0-9]++)\s*+([a-z]++)\s*+"
SENTENCE = re.compile(
    rf"each\s++(?a:({'|'.join(KINDS)}))\s++robot\s++costs\s*+{AMOUNT}(?:and\s*+{AMOUNT})?(?:\.\s*+|\Z)",
    re.IGNORECASE,
)
NAME = re.compile(r"Blueprint ([0-9]+)")
QUOTED_LENGTH = 70  # of the text that an error message quotes: enough for one whole sentence


def read_blueprints(text: str, minutes: int) -> list[Geodes] | None:
    """One instance for each blueprint, named for its id; None if the text is not meant as blueprints."""
    text = LINE_END.sub("\n", INVISIBLE.sub(" ", text))
    if text.lstrip().startswith(("{", "[")) or not BLUEPRINT_WORDS.search(text):
        return None
    if not 1 <= minutes <= MAX_MINUTES:
        raise InvalidInput(
            _("minutes: must be from 1 to {limit}, not {minutes}", limit=MAX_MINUTES, minutes=quoted(minutes))
        )
    blueprints = _Reader(text).blueprints()
    return [Geodes.of(blueprint, minutes, f"Blueprint {number}") for number, blueprint in blueprints.items()]


def puzzle_totals(instances: Sequence[Geodes], scores: Sequence[int]) -> dict[str, int]:
    """The puzzle's two answers, or nothing unless every instance is named for its id."""
    names = [NAME.fullmatch(instance.name or "") for instance in instances]
    ids = [int(name[1]) for name in names if name]
    if not ids or len(ids) < len(instances):
        return {}
    return {
        "quality_sum": sum(number * score for number, score in zip(ids, scores, strict=True)),
        "first_three_product": prod(scores[:3]),
    }


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.position = len(text) - len(text.lstrip())
        self.id: int | None = None  # of the blueprint being read

    def blueprints(self) -> dict[int, Blueprint]:
        found: dict[int, Blueprint] = {}
        while self.position < len(self.text):
            start = self.position
            self.id = None
            self.id = self._heading()
            if self.id in found:
                raise self._fault(start, _("An earlier blueprint has the same id."))
            if len(found) == MAX_BLUEPRINTS:
                raise self._fault(
                    start, _("A text can hold at most {limit} blueprints.", limit=MAX_BLUEPRINTS)
                )
            found[self.id] = self._blueprint(start)
        return found

    def _heading(self) -> int:
        heading = HEADING.match(self.text, self.position)
        if not heading:
            raise self._unexpected("Blueprint 1:")
        number = _number(heading[1], 0, MAX_BLUEPRINT_ID)
        if number is None:
            raise self._fault(self.position, _("An id can be at most {limit}.", limit=MAX_BLUEPRINT_ID))
        self.position = heading.end()
        return number

    def _blueprint(self, start: int) -> Blueprint:
        costs: dict[str, list[int]] = {}
        while sentence := SENTENCE.match(self.text, self.position):
            kind = sentence[1].lower()
            if kind in costs:
                raise self._fault(self.position, _("The {robot} is given twice.", robot=_(ROBOT_NAMES[kind])))
            costs[kind] = self._costs(kind, sentence)
            self.position = sentence.end()
        missing = next((kind for kind in KINDS if kind not in costs), None)
        if missing is None:
            return Blueprint(*(cost for kind in KINDS for cost in costs[kind]))
        if self.position == len(self.text) or HEADING.match(self.text, self.position):
            raise self._fault(start, _("The {robot} is missing.", robot=_(ROBOT_NAMES[missing])))
        raise self._unexpected(_wording(missing))

    def _costs(self, kind: str, sentence: re.Match[str]) -> list[int]:
        if [mineral.lower() for mineral in sentence.group(3, 5) if mineral] != MINERALS_OF[kind]:
            raise self._unexpected(_wording(kind))
        costs = []
        for group in (2, 4)[: len(MINERALS_OF[kind])]:
            cost = _number(sentence[group], 1, MAX_COST)
            if cost is None:
                reason = _(
                    "A cost must be from 1 to {limit}, not {cost}.",
                    limit=MAX_COST,
                    cost=quoted(sentence[group]),
                )
                raise self._fault(sentence.start(group), reason)
            costs.append(cost)
        return costs

    def _unexpected(self, wording: str) -> InvalidInput:
        ahead = self.text[self.position : self.position + QUOTED_LENGTH]
        words = " ".join("".join(ahead.partition(".")[:2]).split())
        reason = _("Expected words like '{wording}', but found {found}.", wording=wording, found=repr(words))
        return self._fault(self.position, reason)

    def _fault(self, position: int, reason: str) -> InvalidInput:
        line = self.text.count("\n", 0, position) + 1
        if self.id is None:
            return InvalidInput(_("Line {line}: {reason}", line=line, reason=reason))
        return InvalidInput(_("Blueprint {id}, line {line}: {reason}", id=self.id, line=line, reason=reason))


def _wording(kind: str) -> str:
    amounts = " and ".join(f"4 {mineral}" for mineral in MINERALS_OF[kind])
    return f"Each {kind} robot costs {amounts}."


def _number(digits: str, least: int, most: int) -> int | None:
    """None if it is out of range. The length is checked first, since `int` refuses very long numbers."""
    digits = digits.lstrip("0") or "0"
    return int(digits) if len(digits) <= len(str(most)) and least <= int(digits) <= most else None
