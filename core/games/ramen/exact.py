"""Branch and bound: place the largest remaining shop in every legal way, or leave it out.

A branch is cut when the remaining shops, cut to fill the cells that they can cover, cannot beat the best.
"""

from collections.abc import Iterator

from core.games.ramen.grid import grid_of
from core.games.ramen.instance import Ramen, Step
from core.games.ramen.rules import place
from core.search import Progress, Request


def search(request: Request[Ramen]) -> Iterator[Progress]:
    instance, grid = request.instance, grid_of(request.instance)
    shops, best = instance.shops, request.to_beat or 0

    def branch(plan: list[Step], score: int, free: int, doors: int, left: list[int]) -> Iterator[Progress]:
        nonlocal best
        reached = grid.flood(grid.ring, free)
        if doors & ~reached:
            return
        yield Progress(plan if score > best else None)
        best = max(best, score)
        spots, covered = {}, 0
        for shop in left:
            for turn in range(instance.rotations):
                width, height, door_x, door_y = shops[shop].turned(turn)
                shift = door_y * grid.stride + door_x
                corners = reached >> shift if shift >= 0 else reached << -shift
                for y in range(height):
                    for x in range(width):
                        corners &= (free & ~doors) >> y * grid.stride + x
                spots[shop, turn] = corners
                for y in range(height):
                    for x in range(width):
                        covered |= corners << y * grid.stride + x
        for index, shop in enumerate(left):
            if score + _knapsack(instance, left[index:], covered.bit_count()) <= best:
                return
            for turn in range(instance.rotations):
                width, height, door_x, door_y = shops[shop].turned(turn)
                for x, y in grid.listed(spots[shop, turn]):
                    yield from branch(
                        [*plan, Step(shop=shop, x=x, y=y, turn=turn)],
                        score + shops[shop].worth,
                        free ^ grid.rectangle(x, y, width, height),
                        doors | grid.cell(x + door_x, y + door_y),
                        left[index + 1 :],
                    )

    kept = [place(instance, step, 1) for step in request.keep]
    left = sorted(set(range(len(shops))) - {at.shop for at in kept}, key=lambda shop: -shops[shop].area)
    free = grid.lot ^ grid.blocked ^ sum(grid.rectangle(at.x, at.y, at.width, at.height) for at in kept)
    doors = sum({grid.cell(*at.door) for at in kept})
    yield from branch(list(request.keep), sum(shops[at.shop].worth for at in kept), free, doors, left)
    yield Progress(bound=best)


def _knapsack(instance: Ramen, left: list[int], room: int) -> int:
    total = 0
    for shop in sorted((instance.shops[shop] for shop in left), key=lambda shop: -shop.worth / shop.area):
        total += shop.worth * min(room, shop.area) // shop.area
        room -= min(room, shop.area)
    return total
