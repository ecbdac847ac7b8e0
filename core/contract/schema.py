"""What instances and steps are built from, and their validation errors in plain words."""

import reprlib
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StrictInt, TypeAdapter, ValidationError, model_validator

from core.contract.errors import InvalidInput
from core.i18n import N_, _

T = TypeVar("T")

Whole = StrictInt
Name = Annotated[str, Field(min_length=1, max_length=80)]

# A misspelt field is an error, and schemas are built on first use to keep start-up short.
CLOSED = ConfigDict(extra="forbid", defer_build=True)


class Model(BaseModel):
    """Immutable and hashable, so lists are declared as tuples."""

    model_config = ConfigDict(**CLOSED, frozen=True)

    @model_validator(mode="before")
    @classmethod
    def null_means_left_out(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {key: value for key, value in data.items() if value is not None or key not in cls.model_fields}


class Instance(Model):
    """One puzzle. Each game narrows `game` to its own name."""

    game: str
    name: Annotated[str, Field(max_length=80)] | None = None

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)


CAUSES = {
    "missing": N_("this is missing"),
    "extra_forbidden": N_("there is no such field"),
    "int_type": N_("must be a whole number, not {input}"),
    "float_type": N_("must be a number, not {input}"),
    "bool_type": N_("must be true or false, not {input}"),
    "string_type": N_("must be text, not {input}"),
    "greater_than": N_("must be more than {gt}, not {input}"),
    "greater_than_equal": N_("must be at least {ge}, not {input}"),
    "less_than": N_("must be less than {lt}, not {input}"),
    "less_than_equal": N_("must be at most {le}, not {input}"),
    "literal_error": N_("must be {expected}, not {input}"),
    "union_tag_invalid": N_("{discriminator} must be one of {expected_tags}, not '{tag}'"),
    "union_tag_not_found": N_("{discriminator} is missing"),
    "string_too_short": N_("must not be empty"),
    "string_too_long": N_("must be at most {max_length} characters long"),
    "too_short": N_("needs at least {min_length} entries"),
    "too_long": N_("can have at most {max_length} entries"),
    "list_type": N_("must be a list, not {input}"),
    "tuple_type": N_("must be a list, not {input}"),
    "dict_type": N_("must be an object, not {input}"),
    "model_type": N_("must be an object, not {input}"),
    "model_attributes_type": N_("must be an object, not {input}"),
}


_adapter_for: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)  # building one is slow


def validate(shape: type[T] | TypeAdapter[T], data: object) -> T:
    """The data as that shape, or an InvalidInput that names the field and the cause."""
    adapter = shape if isinstance(shape, TypeAdapter) else _adapter_for(shape)
    try:
        return adapter.validate_python(data)
    except ValidationError as failure:
        raise InvalidInput(_first_fault(failure)) from None


def _first_fault(failure: ValidationError) -> str:
    faults = failure.errors(include_url=False)
    # A misspelt field also leaves the real one missing; the misspelling is the one to name.
    fault = next((fault for fault in faults if fault["type"] == "extra_forbidden"), faults[0])
    cause = cause_of(fault)
    if fault["type"] == "extra_forbidden":
        missing = [str(other["loc"][-1]) for other in faults if other["type"] == "missing"]
        for meant in get_close_matches(str(fault["loc"][-1]), missing, n=1):
            cause = _("there is no such field; did you mean '{field}'?", field=meant)
    path = "".join(f"[{part}]" if isinstance(part, int) else f".{part[:40]}" for part in fault["loc"])
    return f"{path.removeprefix('.')}: {cause}" if path else cause


def cause_of(fault: Mapping[str, Any]) -> str:
    """One of pydantic's errors in plain words, without its path."""
    context = fault.get("ctx", {})
    if fault["type"] == "value_error":
        return str(context["error"])
    template = CAUSES.get(fault["type"], N_("{input} is not allowed here"))
    return _(template, input=quoted(fault["input"]), **context)


def quoted(value: object) -> str:
    """A user's value as it can stand in a message: on one line, and short."""
    return "null" if value is None else reprlib.repr(value)
