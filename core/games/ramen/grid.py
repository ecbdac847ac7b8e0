"""Sets of a lot's cells as Python integers. Cell (x, y) is bit y × stride + x."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from core.games.ramen.instance import Cell, Ramen


class Grid:
    def __init__(self, width: int, height: int, blocked: Iterable[Cell]) -> None:
        self.width = width
        self.height = height
        self.stride = width + 1  # a spare column keeps a sideways shift out of the next row
        self.columns = [0]  # by height, a column of that many cells at (0, 0)
        for y in range(height):
            self.columns.append(self.columns[-1] | self.cell(0, y))
        self.lot = self.rectangle(0, 0, width, height)
        self.ring = self.lot & ~self.clipped(1, 1, width - 2, height - 2)
        self.blocked = sum(self.cell(x, y) for x, y in set(blocked))

    def cell(self, x: int, y: int) -> int:
        return 1 << y * self.stride + x

    def rectangle(self, x: int, y: int, width: int, height: int) -> int:
        """A rectangle that lies inside the lot."""
        column = self.columns[height]
        return (column << width) - column << y * self.stride + x

    def clipped(self, x: int, y: int, width: int, height: int) -> int:
        """The part of any rectangle that lies inside the lot."""
        left, right = max(x, 0), min(x + width, self.width)
        top, bottom = max(y, 0), min(y + height, self.height)
        return self.rectangle(left, top, right - left, bottom - top) if left < right and top < bottom else 0

    def around(self, cells: int) -> int:
        """The cells and their neighbours, some of which may be off the lot."""
        return cells | cells << 1 | cells >> 1 | cells << self.stride | cells >> self.stride

    def spread(self, start: int, free: int) -> Iterator[int]:
        """The free cells within 0, 1, 2, ... steps of the start, for as long as there are more."""
        reached, before = start & free, -1
        while reached != before:
            yield reached
            reached, before = self.around(reached) & free, reached

    def flood(self, start: int, free: int) -> int:
        """The free cells that are joined to the start."""
        return max(self.spread(start, free))

    def listed(self, cells: int) -> list[Cell]:
        found = []
        while cells:
            y, x = divmod((cells & -cells).bit_length() - 1, self.stride)
            found.append((x, y))
            cells &= cells - 1
        return found


_grid = lru_cache(maxsize=64)(Grid)


def grid_of(instance: Ramen) -> Grid:
    return _grid(instance.width, instance.height, instance.blocked)
