"""CP-SAT on a ramen hall: optional intervals under NoOverlap2D, and walkable cells with distance labels."""

from itertools import product
from typing import NamedTuple

from ortools.sat.python import cp_model

from core.games.ramen.instance import Cell, Ramen


def cp_sat(instance: Ramen, seconds: float) -> tuple[int, bool]:
    """The best score found, which is 0 for none, and whether it is proven."""
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = seconds
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 0
    status = solver.solve(_model(instance))
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return 0, False
    return round(solver.objective_value), status == cp_model.OPTIMAL


class _Extent(NamedTuple):
    """A turned shop along one axis."""

    interval: cp_model.IntervalVar
    starts_at: dict[int, cp_model.IntVar]  # [cell] whether the shop starts there
    covers: list[cp_model.IntVar]  # [cell] whether the shop covers it


def _model(instance: Ramen) -> cp_model.CpModel:
    model = cp_model.CpModel()
    walkable = _walkable_cells(model, instance)
    intervals, score = [], []
    for shop in instance.shops:
        turns = []
        for width, height, door_x, door_y in map(shop.turned, range(instance.rotations)):
            turns.append(placed := model.new_bool_var(""))
            across = _extent(model, placed, width, door_x, instance.width)
            down = _extent(model, placed, height, door_y, instance.height)
            intervals.append((across.interval, down.interval))
            for x, y in product(range(instance.width), range(instance.height)):
                buildable = ~walkable[x, y] if (x, y) in walkable else False
                model.add_bool_or(~across.covers[x], ~down.covers[y], buildable)
            for (x, at_x), (y, at_y) in product(across.starts_at.items(), down.starts_at.items()):
                model.add_bool_or(~at_x, ~at_y, walkable.get((x + door_x, y + door_y), False))
        model.add_at_most_one(turns)
        score.append(shop.worth * sum(turns))
    model.add_no_overlap_2d(*zip(*intervals, strict=True))
    model.maximize(sum(score))
    return model


def _extent(model: cp_model.CpModel, placed: cp_model.IntVar, size: int, door: int, lot: int) -> _Extent:
    starts = range(max(0, -door), lot - max(size, door + 1) + 1)
    start = model.new_int_var(starts.start, max(starts, default=starts.start), "")
    starts_at = {place: model.new_bool_var("") for place in starts}
    model.add_exactly_one([*starts_at.values(), ~placed])
    for place, there in starts_at.items():
        model.add(start == place).only_enforce_if(there)
    covers = [model.new_bool_var("") for _ in range(lot)]
    for cell, covered in enumerate(covers):
        model.add_exactly_one(
            [~covered, *(at for place, at in starts_at.items() if 0 <= cell - place < size)]
        )
    return _Extent(model.new_optional_fixed_size_interval_var(start, size, placed, ""), starts_at, covers)


def _walkable_cells(model: cp_model.CpModel, instance: Ramen) -> dict[Cell, cp_model.IntVar]:
    """A walkable cell is on the ring, or has a walkable neighbour that is nearer to it."""
    floor = sorted(set(product(range(instance.width), range(instance.height))) - set(instance.blocked))
    walkable = {cell: model.new_bool_var("") for cell in floor}
    distance = {cell: model.new_int_var(0, len(floor), "") for cell in floor}
    for x, y in floor:
        if x in (0, instance.width - 1) or y in (0, instance.height - 1):
            model.add(distance[x, y] == 0)
            continue
        ways = []
        for neighbour in sorted({(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)} & walkable.keys()):
            ways.append(way := model.new_bool_var(""))
            model.add_implication(way, walkable[neighbour])
            model.add(distance[neighbour] < distance[x, y]).only_enforce_if(way)
        model.add_bool_or(ways).only_enforce_if(walkable[x, y])
    return walkable
