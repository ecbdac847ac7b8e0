"""Why one placement is worse than another, told from where the other shops could still stand."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from core.games.ramen.grid import grid_of
from core.games.ramen.instance import Ramen, Shape, Step
from core.games.ramen.rules import place, survey
from core.i18n import _


class _Prospects(NamedTuple):
    """What a layout leaves. A shop counts as fitting even where it would wall in another's door."""

    fitting: set[int]  # the placed shops, and those with a free spot whose door reaches the street
    wasted: int  # free cells that no such spot covers
    walk: int  # cells from the last shop's door to the street


def why_better(instance: Ramen, before: Sequence[Step], step: Step, better: Step, advice: str) -> str:
    yours, best = _prospects(instance, [*before, step]), _prospects(instance, [*before, better])
    shop = instance.shop_name(step["shop"])
    if shut_out := best.fitting - yours.fitting:
        other = instance.shop_name(max(shut_out, key=lambda index: instance.shops[index].worth))
        why = _("With {shop} there, {other} no longer fits anywhere.", shop=shop, other=other)
    elif step["shop"] not in best.fitting:
        why = _("{shop} takes room that other shops would use better.", shop=shop)
    elif yours.walk > best.walk + 1:
        why = _(
            "The door of {shop} needs a path of {count} cells to the street.", shop=shop, count=yours.walk
        )
    elif yours.wasted > best.wasted + 1:
        why = _(
            "With {shop} there, {count} cells are of no use to any other shop.", shop=shop, count=yours.wasted
        )
    else:
        why = _("With {shop} there, the other shops cannot be packed as well.", shop=shop)
    return _("{why} Better: {advice}.", why=why, advice=advice)


def _prospects(instance: Ramen, plan: Sequence[Step]) -> _Prospects:
    grid = grid_of(instance)
    free, doors = grid.lot ^ grid.blocked, 0
    for number, step in enumerate(plan, 1):
        placed = place(instance, step, number)
        free &= ~grid.rectangle(placed.x, placed.y, placed.width, placed.height)
        doors |= grid.cell(*placed.door)
    street, floor = grid.flood(grid.ring, free), free & ~doors

    def shifts(shape: Shape) -> Iterator[int]:
        """Moves that carry a corner over the whole shape when each applies to all the cells so far."""
        yield from [1] * (shape.width - 1)
        yield from [grid.stride] * (shape.height - 1)

    @cache
    def coverable(shape: Shape) -> int:
        cells = floor
        for shift in shifts(shape):
            cells &= cells >> shift
        to_door = shape.door_y * grid.stride + shape.door_x
        cells &= street >> to_door if to_door >= 0 else street << -to_door
        for shift in shifts(shape):
            cells |= cells << shift
        return cells

    fitting = {step["shop"] for step in plan}
    for index in set(range(len(instance.shops))) - fitting:
        for turn in range(instance.rotations):
            if cells := coverable(instance.shops[index].turned(turn)):
                fitting.add(index)
                free &= ~cells
    return _Prospects(fitting, (free & ~doors).bit_count(), len(survey(instance, plan)[-1].path))
