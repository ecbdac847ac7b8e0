"""Small searches for legal places, without the solver. Each has a limit on its work, so a page can wait."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from core.games.ramen.free_space import corners
from core.games.ramen.grid import grid_of
from core.games.ramen.instance import Ramen, Step
from core.games.ramen.rules import place

MAX_LIFTED = 2  # shops that a small change may move or take out
CHANGE_WORK = 150_000  # about a tenth of a second


class OutOfWork(Exception):
    """The search has used up its work, and has no answer."""


class Floor(NamedTuple):
    """The sets of cells that decide what else can be built."""

    free: int
    doors: int


class Fitter:
    """One look at the lot costs its width plus its height in work, as the paths are about that long."""

    def __init__(self, instance: Ramen, work: int, near: Sequence[Step] = ()) -> None:
        self.instance, self.grid, self.work = instance, grid_of(instance), work
        self.near = {step["shop"]: step for step in near}  # a shop's places nearest to this come first

    def floor_after(self, plan: Sequence[Step]) -> Floor:
        floor = Floor(self.grid.lot ^ self.grid.blocked, 0)
        self._spend(len(plan))
        for step in plan:
            floor = self._built(floor, step)
        return floor

    def places(self, floor: Floor, shop: int) -> Iterator[tuple[Step, Floor]]:
        """Every legal step that adds the shop, and the floor after it."""
        reachable = self._reachable(floor)
        shapes = map(self.instance.shops[shop].turned, range(self.instance.rotations))
        steps = [
            Step(shop=shop, x=x, y=y, turn=turn)
            for turn, shape in enumerate(shapes)
            for x, y in self.grid.listed(corners(self.grid, shape, floor.free & ~floor.doors, reachable))
        ]
        self._spend(len(steps))
        if old := self.near.get(shop):
            steps.sort(key=lambda step: abs(step["x"] - old["x"]) + abs(step["y"] - old["y"]))
        for step in steps:
            after = self._built(floor, step)
            if after.doors & ~self._reachable(after) == 0:
                yield step, after

    def fit(self, floor: Floor, shops: Sequence[int]) -> list[Step] | None:
        """Steps that add all the shops, or None if there are none."""
        if not shops:
            return []
        for step, after in self.places(floor, shops[0]):
            if (others := self.fit(after, shops[1:])) is not None:
                return [step, *others]
        return None

    def _built(self, floor: Floor, step: Step) -> Floor:
        placed = place(self.instance, step, 1)
        footprint = self.grid.rectangle(placed.x, placed.y, placed.width, placed.height)
        return Floor(floor.free & ~footprint, floor.doors | self.grid.cell(*placed.door))

    def _reachable(self, floor: Floor) -> int:
        self._spend(self.grid.width + self.grid.height)
        return self.grid.flood(self.grid.ring, floor.free)

    def _spend(self, work: int) -> None:
        self.work -= work
        if self.work < 0:
            raise OutOfWork


def unplaced(instance: Ramen, plan: Sequence[Step]) -> list[int]:
    """The most valuable first."""
    others = set(range(len(instance.shops))) - {step["shop"] for step in plan}
    return sorted(others, key=lambda shop: (-instance.shops[shop].worth, shop))


def smallest_change(instance: Ramen, plan: Sequence[Step]) -> list[Step] | None:
    """A better layout with one new shop, which moves or takes out the fewest others, and then gains most."""
    fitter, plan = Fitter(instance, CHANGE_WORK, plan), sorted(plan, key=lambda step: step["shop"])
    new, found, most = unplaced(instance, plan), None, 0
    with suppress(OutOfWork):
        for count in range(MAX_LIFTED + 1):
            for lifted in combinations([step["shop"] for step in plan], count):
                kept = [step for step in plan if step["shop"] not in lifted]
                floor = fitter.floor_after(kept)
                for gain, shops in _exchanges(instance, new, lifted):
                    if gain > most and (steps := fitter.fit(floor, shops)):
                        found, most = [*kept, *steps], gain
            if found:
                break
    return found


def _exchanges(instance: Ramen, new: Sequence[int], lifted: Sequence[int]) -> Iterator[tuple[int, list[int]]]:
    """Each way to build one new shop and put back some of the lifted ones, with its gain."""
    for count in range(len(lifted) + 1):
        for dropped in combinations(lifted, count):
            lost = sum(instance.shops[shop].worth for shop in dropped)
            put_back = [shop for shop in lifted if shop not in dropped]
            for shop in new:
                yield instance.shops[shop].worth - lost, [shop, *put_back]
