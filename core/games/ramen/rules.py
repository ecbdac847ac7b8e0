"""The rules: the referee of layouts, and a survey that shows each shop's fault or path.

Taking a shop away never makes a layout illegal. So the referee tests the whole layout once. Only if it is
illegal, a binary search finds the first illegal step, and a survey finds the reason.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import accumulate
from operator import or_
from typing import NamedTuple

from core.contract.errors import IllegalStep
from core.contract.game import Outcome
from core.contract.schema import quoted
from core.games.ramen.grid import Grid, grid_of
from core.games.ramen.instance import MAX_SIDE, Cell, Ramen, Step
from core.i18n import _

# How far from the lot's corner a draft may leave a shop.
MAX_OFFSET = 2 * MAX_SIDE


class Fault(NamedTuple):
    reason: str
    cells: list[Cell]  # those to mark
    approach: Sequence[Cell] = ()  # for a door with no path, the path of the nearest cell that has one


class Placed(NamedTuple):
    """A shop where a step puts it. In a survey it has either a fault or a path."""

    shop: int
    x: int
    y: int
    turn: int
    width: int
    height: int
    door: Cell
    fault: Fault | None = None
    path: Sequence[Cell] = ()  # a shortest one, from the door cell to the outer ring


def referee(instance: Ramen, plan: Sequence[Step]) -> Outcome:
    """The score of a legal layout. Its states are the score so far."""
    if not is_legal(instance, plan):
        number = bisect_left(range(len(plan)), True, key=lambda count: not is_legal(instance, plan[:count]))
        faults = [placed.fault for placed in survey(instance, plan[:number]) if placed.fault]
        raise IllegalStep(number, faults[-1].reason)
    scores = list(accumulate((instance.shops[step["shop"]].worth for step in plan), initial=0))
    return Outcome(scores[-1], scores)


def is_legal(instance: Ramen, plan: Sequence[Step]) -> bool:
    grid = grid_of(instance)
    shops, taken, doors = instance.shops, grid.blocked, 0
    for step in plan:
        shop, x, y, turn = step["shop"], step["x"], step["y"], step.get("turn") or 0
        if not (0 <= shop < len(shops) and 0 <= turn < instance.rotations):
            return False
        width, height, door_x, door_y = shops[shop].turned(turn)
        if not (0 <= x <= grid.width - width and 0 <= y <= grid.height - height):
            return False
        footprint = grid.rectangle(x, y, width, height)
        if footprint & taken or not (0 <= x + door_x < grid.width and 0 <= y + door_y < grid.height):
            return False
        taken |= footprint
        doors |= grid.cell(x + door_x, y + door_y)
    each_once = len({step["shop"] for step in plan}) == len(plan)
    return each_once and any(doors & reached == doors for reached in grid.spread(grid.ring, grid.lot ^ taken))


def survey(instance: Ramen, plan: Sequence[Step]) -> list[Placed]:
    """Each step's shop with its fault or its path. The plan may be illegal, if `place` accepts each step."""
    grid = grid_of(instance)
    layout = [place(instance, step, number) for number, step in enumerate(plan, 1)]
    footprints = [grid.clipped(placed.x, placed.y, placed.width, placed.height) for placed in layout]
    free = grid.lot & ~reduce(or_, footprints, grid.blocked)
    surveyed = _Survey(instance, grid, layout, footprints, free, list(grid.spread(grid.ring, free)))
    return [surveyed.judged(index) for index in range(len(layout))]


def place(instance: Ramen, step: Step, number: int) -> Placed:
    """Where step `number` puts its shop. Only a step that cannot even be drawn is refused."""
    shop, x, y, turn = step["shop"], step["x"], step["y"], step.get("turn") or 0
    if not 0 <= shop < len(instance.shops):
        raise IllegalStep(number, _("There is no shop {shop}.", shop=quoted(shop)))
    if not 0 <= turn < instance.rotations:
        reason = _(
            "The turn of {shop} must be from 0 to {most}, not {turn}.",
            shop=instance.shop_name(shop),
            most=instance.rotations - 1,
            turn=quoted(turn),
        )
        raise IllegalStep(number, reason)
    if max(abs(x), abs(y)) > MAX_OFFSET:
        raise IllegalStep(number, _("{shop} is far outside the lot.", shop=instance.shop_name(shop)))
    shape = instance.shops[shop].turned(turn)
    return Placed(shop, x, y, turn, shape.width, shape.height, (x + shape.door_x, y + shape.door_y))


class _Survey(NamedTuple):
    instance: Ramen
    grid: Grid
    layout: list[Placed]
    footprints: list[int]
    free: int
    within: list[int]  # [steps] the free cells within that many steps of the outer ring

    def judged(self, index: int) -> Placed:
        placed = self.layout[index]
        if fault := self.footprint_fault(index) or self.door_fault(index):
            return placed._replace(fault=fault)
        return placed._replace(path=list(self.way_out(placed.door)))

    def name(self, index: int) -> str:
        return self.instance.shop_name(self.layout[index].shop)

    def latest_on(self, cells: int, but: int) -> int | None:
        """The last step, other than one, whose shop stands on any of the cells."""
        steps = reversed(range(len(self.layout)))
        return next((index for index in steps if index != but and self.footprints[index] & cells), None)

    def footprint_fault(self, index: int) -> Fault | None:
        placed, footprint, shop = self.layout[index], self.footprints[index], self.name(index)
        if any(earlier.shop == placed.shop for earlier in self.layout[:index]):
            return Fault(_("{shop} is already placed.", shop=shop), self.grid.listed(footprint))
        if footprint.bit_count() < placed.width * placed.height:
            return Fault(_("{shop} sticks out of the lot.", shop=shop), self.grid.listed(footprint))
        if clash := footprint & self.grid.blocked:
            return Fault(_("{shop} stands on a blocked cell.", shop=shop), self.grid.listed(clash))
        if (other := self.latest_on(footprint, but=index)) is not None:
            clash = footprint & self.footprints[other]
            return Fault(
                _("{shop} overlaps {other}.", shop=shop, other=self.name(other)), self.grid.listed(clash)
            )
        return None

    def door_fault(self, index: int) -> Fault | None:
        door, shop = self.layout[index].door, self.name(index)
        if not self.instance.holds(*door):
            return Fault(_("The door of {shop} opens outside the lot.", shop=shop), [door])
        cell = self.grid.cell(*door)
        if cell & self.within[-1]:
            return None
        approach = self.approach(cell)
        if cell & self.grid.blocked:
            return Fault(_("The door of {shop} opens onto a blocked cell.", shop=shop), [door], approach)
        if (other := self.latest_on(cell, but=index)) is not None:
            return Fault(
                _("{other} covers the door of {shop}.", shop=shop, other=self.name(other)), [door], approach
            )
        enclosed = self.grid.flood(cell, self.free)
        other = self.latest_on(self.grid.around(enclosed), but=index)
        if other is None or other < index:
            reason = _("The door of {shop} has no path to the street.", shop=shop)
        else:
            reason = _("{other} walls in the door of {shop}.", shop=shop, other=self.name(other))
        return Fault(reason, self.grid.listed(enclosed), approach)

    def approach(self, door: int) -> list[Cell]:
        for near in self.grid.spread(door, self.grid.lot):
            if reachable := near & self.within[-1]:
                return list(self.way_out(self.grid.listed(reachable)[0]))
        return []

    def way_out(self, door: Cell) -> Iterator[Cell]:
        here = self.grid.cell(*door)
        distance = bisect_left(self.within, True, key=lambda cells: bool(cells & here))
        yield door
        for nearer in reversed(self.within[:distance]):
            choices = self.grid.around(here) & nearer
            here = choices & -choices
            yield from self.grid.listed(here)
