"""Instances and plans as files."""

import json
from collections import Counter
from contextlib import suppress
from typing import Any

from core.contract.errors import InvalidInput
from core.contract.game import Plan
from core.contract.schema import Instance, quoted
from core.games import NAMES, game_named, game_of, instance_from
from core.i18n import _

MAX_FILE_BYTES = 100_000_000


def read_instances(content: bytes, length: int | None = None) -> list[Instance]:
    """The instance in a JSON file, or all those in a game's own text, whose games last `length` turns."""
    text = _text(content)
    if not text.lstrip().startswith(("{", "[")):
        for name in NAMES:
            if instances := game_named(name).read_text(text, length):
                return instances
        raise InvalidInput(_("This is neither a JSON instance nor blueprint text."))
    data = parse_json(text)
    if isinstance(data, list):
        raise InvalidInput(_("This is a list, like a plan. An instance is an object with a “game” field."))
    if length is not None:
        raise InvalidInput(_("--minutes is for blueprint text; a JSON instance states its own length."))
    return [instance_from(data)]


def read_instance(content: bytes, game: str | None = None, length: int | None = None) -> Instance:
    """A file's only instance, which must be for that game if one is named."""
    instance, *others = read_instances(content, length)
    if game and instance.game != game:
        raise _for_another_game(instance.game, game)
    if others:
        raise InvalidInput(
            _("This file holds {count} puzzles, and one is needed here.", count=1 + len(others))
        )
    return instance


def read_plan(instance: Instance, content: bytes) -> Plan:
    """The steps in a file: a list, or a result of `parlour solve --json`. They are not yet refereed."""
    data = parse_json(_text(content))
    if isinstance(data, dict) and "game" in data:
        raise InvalidInput(_("This is an instance. A plan is a list of steps."))
    steps = data["plan"] if isinstance(data, dict) and "plan" in data else data
    try:
        return game_of(instance).read_plan(steps)
    except InvalidInput:
        readers = [name for name in NAMES if isinstance(steps, list) and _is_step_of(name, steps[0])]
        if readers and instance.game not in readers:
            raise _for_another_game(readers[0], instance.game) from None
        raise


def to_text(data: dict[str, Any] | list[Any]) -> str:
    """JSON laid out for people: a field, a step or a table row on each line."""
    if isinstance(data, list):
        return _rows(data, "") + "\n"
    fields = (
        f" {_line(name)}: {_rows(value, ' ') if _is_table(value) else _line(value)}"
        for name, value in data.items()
    )
    return "{\n" + ",\n".join(fields) + "\n}\n"


def parse_json(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_object, parse_float=_number)
    except json.JSONDecodeError as fault:
        message = _(
            "Line {line}, column {column}: this is not valid JSON ({cause}).",
            line=fault.lineno,
            column=fault.colno,
            cause=fault.msg,
        )
        raise InvalidInput(message) from None
    except RecursionError:
        raise InvalidInput(_("The JSON is nested too deeply.")) from None
    except InvalidInput:
        raise
    except ValueError:
        raise InvalidInput(_("A number has far too many digits.")) from None


def _is_step_of(game: str, step: object) -> bool:
    with suppress(InvalidInput):
        return bool(game_named(game).read_plan([step]))
    return False


def _for_another_game(found: str, wanted: str) -> InvalidInput:
    return InvalidInput(_("This file is for the game “{found}”, not “{wanted}”.", found=found, wanted=wanted))


def _text(content: bytes) -> str:
    if len(content) > MAX_FILE_BYTES:
        raise InvalidInput(_("The file is larger than {limit} MB.", limit=MAX_FILE_BYTES // 10**6))
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError:
        raise InvalidInput(_("The file is not UTF-8 text. Save it as UTF-8 and try again.")) from None
    if not text.strip():
        raise InvalidInput(_("The file is empty."))
    return text


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(repeated, _count)] = Counter(name for name, _value in pairs).most_common(1)
        raise InvalidInput(_("The field {field} is given twice.", field=quoted(repeated)))
    return fields


def _number(digits: str) -> int | float:
    """Spreadsheets and data frames write 35 as 35.0."""
    number = float(digits)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _is_table(value: object) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _rows(rows: list[Any], indent: str) -> str:
    return "[" + ",".join(f"\n{indent} {_line(row)}" for row in rows) + f"\n{indent}]"
