"""Change a layout, at no loss of score, so that it is closer to the player's layout `near`.

This is a greedy method: the result is close, but it is not proven to be the closest.
"""

from collections.abc import Hashable, Iterator, Sequence

from core.games.ramen.instance import Ramen, Shape, Step
from core.games.ramen.rules import is_legal

MAX_SHOPS_TO_MOVE = 30  # each try checks the whole layout, which is too slow with more shops

Spot = tuple[int, int, Shape]  # x, y and what stands there


def relabelled(instance: Ramen, keep: Sequence[Step], steps: list[Step], near: Sequence[Step]) -> list[Step]:
    """The steps that follow `keep`, with shops that differ only in name swapped to match `near`."""
    wanted = _wanted(instance, near)
    if not wanted:
        return steps
    unused: dict[Hashable, list[int]] = {}
    others = set(range(len(instance.shops))) - {step["shop"] for step in keep}
    for shop in sorted(others, key=lambda shop: (shop not in wanted, shop)):
        unused.setdefault(_twin_key(instance, shop), []).append(shop)
    spots = {_spot(instance, step): unused[_twin_key(instance, step["shop"])] for step in steps}
    owners = {}
    for shop, spot in wanted.items():
        if spot not in owners and shop in spots.get(spot, ()):
            owners[spot] = shop
            spots[spot].remove(shop)
    return [
        _step(instance, owners[spot] if spot in owners else twins.pop(0), spot)
        for spot, twins in spots.items()
    ]


def closest_layout(
    instance: Ramen, keep: Sequence[Step], steps: list[Step], near: Sequence[Step]
) -> list[Step]:
    """Relabel twins, turn the whole layout, and move single shops to their places in `near` if legal."""
    wanted = _wanted(instance, near)
    if not wanted or len(keep) + len(steps) > MAX_SHOPS_TO_MOVE:
        return steps
    layouts = (
        _moved_to_wanted(instance, keep, relabelled(instance, keep, turned, near), wanted)
        for turned in _turnings(instance, steps)
        if is_legal(instance, [*keep, *turned])
    )
    return max(layouts, key=lambda layout: sum(_spot(instance, s) == wanted.get(s["shop"]) for s in layout))


def _turnings(instance: Ramen, steps: list[Step]) -> Iterator[list[Step]]:
    """The layout after each quarter-turn of the lot, legal or not."""
    for depth in (instance.height, instance.width) * 2:
        yield steps
        steps = [
            Step(
                shop=step["shop"],
                x=depth - step["y"] - instance.shops[step["shop"]].turned(step["turn"]).height,
                y=step["x"],
                turn=(step["turn"] + 1) % 4,
            )
            for step in steps
        ]


def _moved_to_wanted(
    instance: Ramen, keep: Sequence[Step], steps: list[Step], wanted: dict[int, Spot]
) -> list[Step]:
    for index, shop in enumerate(step["shop"] for step in steps):
        if shop in wanted:
            moved = [*steps[:index], _step(instance, shop, wanted[shop]), *steps[index + 1 :]]
            steps = moved if is_legal(instance, [*keep, *moved]) else steps
    return steps


def _wanted(instance: Ramen, near: Sequence[Step]) -> dict[int, Spot]:
    return {
        step["shop"]: _spot(instance, step)
        for step in near
        if 0 <= step["shop"] < len(instance.shops) and 0 <= (step.get("turn") or 0) < instance.rotations
    }


def _shapes(instance: Ramen, shop: int) -> list[Shape]:
    return [instance.shops[shop].turned(turn) for turn in range(instance.rotations)]


def _twin_key(instance: Ramen, shop: int) -> Hashable:
    return instance.shops[shop].worth, frozenset(_shapes(instance, shop))


def _spot(instance: Ramen, step: Step) -> Spot:
    return step["x"], step["y"], instance.shops[step["shop"]].turned(step.get("turn") or 0)


def _step(instance: Ramen, shop: int, spot: Spot) -> Step:
    x, y, shape = spot
    return Step(shop=shop, x=x, y=y, turn=_shapes(instance, shop).index(shape))
