"""A lot, the shops that may stand on it, and the step that places one."""

from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import AfterValidator, Field, model_validator, with_config
from typing_extensions import TypedDict

from core.contract.schema import CLOSED, Instance, Model, Whole, quoted
from core.i18n import _, names

MAX_SIDE = 64
MAX_SHOPS = 200
MAX_VALUE = 10**9

Cell = tuple[int, int]  # x, y
Side = Annotated[Whole, Field(ge=1, le=MAX_SIDE)]


@with_config(CLOSED)
class Step(TypedDict):
    shop: Whole
    x: Whole
    y: Whole
    turn: Whole


def with_turn(step: Any) -> Any:
    """A step as written, with a turn that is left out or null read as 0."""
    return {**step, "turn": 0} if isinstance(step, dict) and step.get("turn") is None else step


class Shape(NamedTuple):
    """A shop as turned. The door is an offset from its top-left cell."""

    width: int
    height: int
    door_x: int
    door_y: int


class Shop(Model):
    name: Annotated[str, Field(max_length=80)] | None = None
    width: Side
    height: Side
    door: tuple[Whole, Whole]
    value: Annotated[Whole, Field(ge=1, le=MAX_VALUE)] | None = None

    @model_validator(mode="after")
    def door_touches_a_side(self) -> Self:
        x, y = self.door
        above_or_below = 0 <= x < self.width and y in (-1, self.height)
        left_or_right = 0 <= y < self.height and x in (-1, self.width)
        if not (above_or_below or left_or_right):
            raise ValueError(
                _(
                    "the door {door} must be a cell just outside the shop that touches one of its sides",
                    door=quoted([x, y]),
                )
            )
        return self

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def worth(self) -> int:
        """What the shop adds to the score."""
        return self.value or self.width * self.height

    def turned(self, turn: int) -> Shape:
        """The shop after 0 to 3 clockwise quarter-turns."""
        width, height, (x, y) = self.width, self.height, self.door
        if turn >= 2:
            x, y = width - 1 - x, height - 1 - y
        return Shape(height, width, height - 1 - y, x) if turn % 2 else Shape(width, height, x, y)


def _allowed_rotations(rotations: int) -> int:
    if rotations not in (1, 2, 4):
        raise ValueError(_("must be 1, 2 or 4, not {input}", input=quoted(rotations)))
    return rotations


class Ramen(Instance):
    game: Literal["ramen"] = "ramen"
    width: Side
    height: Side
    rotations: Annotated[Whole, AfterValidator(_allowed_rotations)]
    blocked: Annotated[tuple[tuple[Whole, Whole], ...], Field(max_length=MAX_SIDE**2)] = ()
    shops: Annotated[tuple[Shop, ...], Field(max_length=MAX_SHOPS)]

    @model_validator(mode="after")
    def blocked_cells_are_inside(self) -> Self:
        for index, (x, y) in enumerate(self.blocked):
            if not self.holds(x, y):
                raise ValueError(
                    _(
                        "blocked[{index}]: the cell {cell} is outside the lot",
                        index=index,
                        cell=quoted([x, y]),
                    )
                )
        return self

    def holds(self, x: int, y: int) -> bool:
        return 0 <= x < self.width and 0 <= y < self.height

    @cached_property
    def has_built_in_names(self) -> bool:
        return names.are_built_in((shop.name for shop in self.shops if shop.name), names.SHOPS)

    def shop_name(self, index: int) -> str:
        """As a player reads it."""
        if not (name := self.shops[index].name):
            return _("Shop {number}", number=index + 1)
        return names.translated(name) if self.has_built_in_names else name
