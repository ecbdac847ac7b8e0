"""The subproblem that the kept steps leave, and a branch and bound over it that runs in slices."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from core.compiled.simd import aligned
from core.contract.game import Plan
from core.games.ramen.exact.bitboard import RunShifts, run_shifts_for
from core.games.ramen.exact.branching import explore, knapsack_table
from core.games.ramen.exact.records import LARGE_BOARD, NO_SHOP, NOTHING_YET, SMALL_BOARD, TURNS, tree_type
from core.games.ramen.instance import Ramen, Shape, Step
from core.games.ramen.rules import place

SMALL_ROWS, SMALL_COLUMNS = 32, 16  # the largest lot that fits SMALL_BOARD
FORECAST_DEPTH = 4  # deeper nodes hardly change `share_done`
LARGE_BOARD_COST = 4  # how much longer a unit of work takes on LARGE_BOARD


class Kind(NamedTuple):
    """Shops that can take each other's places."""

    shapes: tuple[Shape, ...]  # those that fit in the lot together with their door cell
    shops: list[int]  # most valuable first


class Subproblem:
    """The floor and the shops that the kept steps leave.

    `cells` is [3, y, x]: whether a cell is free, whether it is on the ring, and whether it is a door cell.
    """

    def __init__(self, instance: Ramen, keep: Plan) -> None:
        self.instance = instance
        self.cells = np.zeros((3, instance.height, instance.width), bool)
        free, ring, doors = self.cells
        free[:] = ring[:] = True
        ring[1:-1, 1:-1] = False
        for x, y in instance.blocked:
            free[y, x] = False
        kept = [place(instance, step, number) for number, step in enumerate(keep, 1)]
        for at in kept:
            free[at.y : at.y + at.height, at.x : at.x + at.width] = False
            doors[at.door[::-1]] = True
        self.free_cells = int(np.count_nonzero(free))
        self.kept_worth = sum(instance.shops[at.shop].worth for at in kept)
        self.kinds = _kinds(instance, {at.shop for at in kept})
        self.shops = [shop for kind in self.kinds for shop in kind.shops]

    def most_worth(self) -> list[int]:
        """[area] the most worth of any set of shops whose total area is at most that."""
        shops = [self.instance.shops[index] for index in self.shops]
        sizes = np.array([(shop.area, shop.worth) for shop in shops], np.int64).reshape(-1, 2)
        return knapsack_table(sizes, self.free_cells).tolist()

    def is_symmetric(self) -> bool:
        """Whether every legal layout is also legal upside down."""
        return self.instance.rotations == 4 and np.array_equal(self.cells, self.cells[:, ::-1, ::-1])


def _kinds(instance: Ramen, kept: set[int]) -> list[Kind]:
    """The kinds, largest first. Of two with the same area, the longer comes first."""
    alike: dict[tuple[Shape, ...], list[int]] = {}
    for index, shop in sorted(enumerate(instance.shops), key=lambda entry: -entry[1].worth):
        shapes = sorted(
            shape for shape in map(shop.turned, range(instance.rotations)) if _fits(instance, shape)
        )
        if shapes and index not in kept:
            alike.setdefault(tuple(shapes), []).append(index)
    kinds = [Kind(*entry) for entry in alike.items()]
    return sorted(kinds, key=lambda kind: _size(kind.shapes[0]), reverse=True)


def _fits(instance: Ramen, shape: Shape) -> bool:
    sideways = shape.door_x in (-1, shape.width)
    return shape.width + sideways <= instance.width and shape.height + (not sideways) <= instance.height


def _size(shape: Shape) -> tuple[int, int]:
    return shape.width * shape.height, shape.width + shape.height


class Tree:
    """One depth-first search. Its worths leave out the kept shops.

    It transposes a wide lot, so that the rows are the shorter side and a sweep has a short front.
    """

    def __init__(self, subproblem: Subproblem, upside_down: bool = False) -> None:
        instance = subproblem.instance
        self.subproblem = subproblem
        self.upside_down = upside_down
        self.transposed = instance.width > instance.height
        cells = subproblem.cells[:, ::-1, ::-1] if upside_down else subproblem.cells
        self.free, self.ring, self.doors = cells.transpose(0, 2, 1) if self.transposed else cells
        rows, columns = self.free.shape
        small = rows <= SMALL_ROWS and columns <= SMALL_COLUMNS
        self.board = SMALL_BOARD if small else LARGE_BOARD
        self.unit_cost = 1 if small else LARGE_BOARD_COST
        self.memory = aligned(tree_type(self.board))
        self.record = self.memory[0]
        self._describe_shops()
        self._describe_lot()

    def start(self, least_waste: int = 0, most_waste: int = 0, waste_beyond: int = 0) -> None:
        """Search from the root for layouts whose waste in the swept half, if any, is in that range."""
        record = self.record
        record["least_waste"], record["most_waste"] = least_waste, most_waste
        record["waste_beyond"], record["depth"] = waste_beyond, 0
        record["nodes"][0] = self.root

    def sweep_first_half(self) -> None:
        """Sweep the first half of the free cells, rounded down so that the two halves never overlap."""
        order = np.cumsum(self.free).reshape(self.free.shape)
        self.record["half"] = self._packed(self.free & (order <= self.subproblem.free_cells // 2))

    def ignore_half_turns(self) -> None:
        """On a symmetric lot, the largest shop need face only two ways."""
        largest = self.record["shops"][0]
        if largest["twin"] == NO_SHOP:
            shapes = largest["shapes"][: largest["turns"]]
            upright = shapes[(shapes["door_x"] == 0) | (shapes["door_y"] == 0)]
            largest["shapes"][: len(upright)], largest["turns"] = upright, len(upright)

    def advance(self, best: int, least_area: int, work: int) -> tuple[bool, int]:
        """Whether the search has ended, and the work that this slice took."""
        record = self.record
        record["best"], record["least_area"], record["work"] = best, least_area, 0
        ended = explore(self.memory, work // self.unit_cost + 1)
        return ended, int(record["work"]) * self.unit_cost

    @property
    def best(self) -> int:
        return int(self.record["best"])

    def share_done(self) -> float:
        """The share of the tree that has been searched, if all branches of a node were of equal size."""
        path = self.record["nodes"][: min(self.record["depth"] + 1, FORECAST_DEPTH)]
        done, branch = 0.0, 1.0
        for first, upcoming, end in path[["first_move", "next_move", "end_move"]].tolist():
            branch /= end - first + 1
            done += branch * max(upcoming - first - 1, 0)
        return done

    def steps(self) -> Iterator[Step]:
        """The best layout that this tree has found."""
        instance, record = self.subproblem.instance, self.record
        for place_in_tree, turn, x, y in sorted(record["layout"][: record["found"]].tolist()):
            oriented = record["shops"][place_in_tree]["shapes"][turn].item()[:4]
            index = self.subproblem.shops[place_in_tree]
            shapes = list(map(instance.shops[index].turned, range(instance.rotations)))
            turn = [self._as_oriented(shape)[:4] for shape in shapes].index(oriented)
            if self.transposed:
                x, y = y, x
            if self.upside_down:
                x, y = instance.width - shapes[turn].width - x, instance.height - shapes[turn].height - y
            yield Step(shop=index, x=x, y=y, turn=turn)

    def _as_oriented(self, shape: Shape) -> tuple[int, int, int, int, RunShifts]:
        """The fields of a SHAPE, turned and transposed as this tree sees the lot."""
        width, height, door_x, door_y = shape
        if self.upside_down:
            door_x, door_y = width - 1 - door_x, height - 1 - door_y
        if self.transposed:
            width, height, door_x, door_y = height, width, door_y, door_x
        return width, height, door_x + 1, door_y + 1, run_shifts_for(width)

    def _packed(self, cells: np.ndarray) -> tuple[np.ndarray]:
        rows, columns = cells.shape
        lanes = np.zeros(self.board["lanes"].shape, np.uint64)
        lanes[:rows] = cells @ (1 << np.arange(columns, dtype=np.uint64))
        return (lanes,)

    def _describe_shops(self) -> None:
        record, shops = self.record, self.subproblem.instance.shops
        rows: list[tuple[object, ...]] = []
        heads, key, tallest = [], 1, 1
        for kind in self.subproblem.kinds:
            heads.append(len(rows))
            shapes = [self._as_oriented(shape) for shape in kind.shapes]
            tallest = max(tallest, *(shape[1] for shape in shapes))
            padded = (shapes * TURNS)[:TURNS]
            worths, area = [shops[shop].worth for shop in kind.shops], shops[kind.shops[0]].area
            for place_in_kind, worth in enumerate(worths):
                left = len(worths) - place_in_kind
                twin = len(rows) + 1 if left > 1 else NO_SHOP
                totals = sum(worths[place_in_kind:]), left * area, left * key % 2**63
                rows.append((worth, area, *totals, twin, len(shapes), padded))
            key *= len(worths) + 1
        record["shops"][: len(rows)], record["shops"][NO_SHOP] = rows, 0
        record["keyed"], record["tallest"] = key <= 2**63, tallest
        record["any_thin"] = any(1 in kind.shapes[0][:2] for kind in self.subproblem.kinds)
        record["memo"].view(np.int64)[:] = 0
        self.heads = heads

    def _describe_lot(self) -> None:
        record = self.record
        record["cells"], record["found"] = self.subproblem.free_cells, 0
        record["ring"], record["half"] = self._packed(self.ring), 0
        root = self.root = np.zeros(1, record["nodes"].dtype)[0]
        root["free"], root["doors"] = self._packed(self.free), self._packed(self.doors)
        root["usable"] = self._packed(self.free & ~self.doors)
        heads = record["shops"][self.heads]
        root["potential_worth"], root["potential_area"] = heads["kind_worth"].sum(), heads["kind_area"].sum()
        root["key"], root["branching"] = heads["kind_key"].sum(), NOTHING_YET
        root["heads"][: len(heads)], root["kinds"] = self.heads, len(heads)
