"""The ramen hall's form: the lot, its blocked cells, and a table of shops whose doors follow their sizes."""

from math import dist
from typing import ClassVar

from core.games.ramen.game import GAME
from core.games.ramen.instance import MAX_SHOPS, MAX_SIDE, Cell, Shape
from core.i18n import N_
from core.sheets.columns import Column
from core.sheets.form import NAME, Draft, Form, Group, Json, Place
from core.sheets.tables import Table

SHOPS = Table(
    "shops",
    N_("Shops"),
    N_("An empty value is the shop's area. An empty door is below the middle."),
    (
        Column("name", N_("Name"), is_number=False, synonyms=(N_("Shop"),)),
        Column("width", N_("Width"), required=True),
        Column("height", N_("Height"), required=True),
        Column("door_x", N_("Door x")),
        Column("door_y", N_("Door y")),
        Column("value", N_("Value")),
    ),
    MAX_SHOPS,
    named_by=("name",),
    row_faults_at="door_x",
)
DOOR = slice(3, 5)  # of a row's cells


class RamenForm(Form):
    game = GAME
    groups = (
        Group(
            N_("Lot"),
            (
                NAME,
                Column("width", N_("Width")),
                Column("height", N_("Height")),
                Column("rotations", N_("Ways a shop can face"), choices={"1": "1", "2": "2", "4": "4"}),
            ),
        ),
    )
    tables: ClassVar = {"shops": SHOPS}
    marks: ClassVar = {"blocked": N_("Blocked cells")}
    grid_fields = ("width", "height")

    def to_form(self, data: Json) -> Json:
        shops = [shop | {"door_x": shop["door"][0], "door_y": shop["door"][1]} for shop in data["shops"]]
        return data | {"shops": shops}

    def from_form(self, data: Json) -> Json:
        return data | {"shops": [_with_door(row) for row in data["shops"]]}

    def write(self, draft: Draft, place: Place, text: str) -> None:
        before = [list(cells) for cells in draft.tables["shops"]]
        super().write(draft, place, text)
        _move_doors(before, draft.tables["shops"])

    def paste(self, draft: Draft, key: str, text: str, top: int, left: int) -> list[str]:
        before = [list(cells) for cells in draft.tables["shops"]]
        notes = super().paste(draft, key, text, top, left)
        if left:  # otherwise these are other shops
            _move_doors(before, draft.tables["shops"])
        return notes

    def shape_in(self, cells: list[str]) -> Shape | None:
        """A row's shop, if it has a size. Its door may be anywhere."""
        shop = _with_door(_numbers(cells))
        size = shop["width"], shop["height"]
        return Shape(*size, *shop["door"]) if all(size) else None

    def tap_row(self, draft: Draft, row: int, point: tuple[float, float]) -> None:
        """Put the shop's door nearest to that point, which counts cells from the shop's top left corner."""
        cells = draft.tables["shops"][row]
        if shape := self.shape_in(cells):
            doors = door_cells(shape.width, shape.height)
            set_door(cells, min(doors, key=lambda door: dist(point, (door[0] + 0.5, door[1] + 0.5))))


def door_cells(width: int, height: int) -> list[Cell]:
    """Where a shop's door can be."""
    above_and_below = [(x, y) for y in (-1, height) for x in range(width)]
    return above_and_below + [(x, y) for x in (-1, width) for y in range(height)]


def set_door(cells: list[str], door: Cell) -> None:
    cells[DOOR] = map(str, door)


def _with_door(row: Json) -> Json:
    shop = dict(row)
    x, y = shop.pop("door_x", None), shop.pop("door_y", None)
    width, height = shop.get("width") or 0, shop.get("height") or 0
    return shop | {"door": (width // 2 if x is None else x, height if y is None else y)}


def _numbers(cells: list[str]) -> Json:
    """A row's size and door, with None for what is not a number or not a size."""
    values = {column.key: column.understood(cell) for column, cell in zip(SHOPS.columns, cells, strict=True)}
    sizes = {
        key: values[key] if values[key] in range(1, MAX_SIDE + 1) else None for key in ("width", "height")
    }
    return sizes | {key: values[key] if isinstance(values[key], int) else None for key in SHOPS.keys[DOOR]}


def _move_doors(before: list[list[str]], after: list[list[str]]) -> None:
    """Keep each resized shop's door on its side."""
    for old_cells, cells in zip(before, after, strict=False):
        if old_cells == cells or old_cells[DOOR] != cells[DOOR]:
            continue
        old, new = _numbers(old_cells), _numbers(cells)
        x, y = old["door_x"], old["door_y"]
        if old == new or x is None or y is None:
            continue
        # While one size is being retyped, the other still tells the side.
        on_right = x == old["width"] if old["width"] else x >= 0 and y not in (-1, old["height"])
        below = y == old["height"] if old["height"] else y >= 0 and x not in (-1, old["width"])
        set_door(cells, (_follow(x, new["width"], on_right), _follow(y, new["height"], below)))


def _follow(offset: int, size: int | None, is_past_the_end: bool) -> int:
    if size is None:
        return offset
    return size if is_past_the_end else min(offset, size - 1)


FORM = RamenForm()
