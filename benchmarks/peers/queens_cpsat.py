"""CP-SAT on Queens, with a Boolean for each cell.

It has every advantage: it is told whether a conflict-free answer exists, its fastest settings count for
each puzzle, and the building of its model is not timed.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

from ortools.sat.python import cp_model

from core.games.queens.instance import Queens

SECONDS = 5.0
# On models this small, presolving costs several times what the search does.
BARE = {"cp_model_presolve": False, "cp_model_probing_level": 0, "symmetry_level": 0}
SETTINGS = (
    BARE | {"linearization_level": 1},
    BARE | {"linearization_level": 0},
    BARE | {"linearization_level": 2},
    BARE | {"linearization_level": 0, "optimize_with_core": True},
    {},
)


class Answer(NamedTuple):
    seconds: float
    score: int | None  # None unless proven


def lines_through(column: int, row: int) -> list[tuple[int, int]]:
    return [(slope, row - slope * column) for slope in (-1, 0, 1)]


def build(instance: Queens, conflict_free: bool) -> tuple[cp_model.CpModel, int]:
    """The model, and the conflicts among the fixed queens. `conflict_free` forbids all other conflicts."""
    model = cp_model.CpModel()
    load = Counter(line for queen in instance.fixed for line in lines_through(*queen))
    blocked, on_line, costs = set(instance.blocked), defaultdict(list), []
    for column in sorted(set(range(instance.size)) - {column for column, _ in instance.fixed}):
        choices = []
        for row in range(instance.size):
            attackers = sum(load[line] for line in lines_through(column, row))
            if (column, row) not in blocked and not (conflict_free and attackers):
                choices.append(model.new_bool_var(""))
                costs.append(attackers * choices[-1])
                for line in lines_through(column, row):
                    on_line[line].append(choices[-1])
        model.add_exactly_one(choices)
    rows = [line for line in on_line if line[0] == 0]
    every_row_is_needed = len(rows) == instance.size - len(instance.fixed)
    for line, cells in on_line.items():
        if conflict_free:
            (model.add_exactly_one if every_row_is_needed and line[0] == 0 else model.add_at_most_one)(cells)
        elif len(cells) > 1:
            # The second, third and further queens on a line. At most four are allowed, which helps CP-SAT.
            extras = [model.new_bool_var("") for _ in range(min(3, len(cells) - 1))]
            model.add(sum(cells) <= 1 + sum(extras))
            costs += [number * extra for number, extra in enumerate(extras, 1)]
    if not conflict_free:
        model.minimize(sum(costs))
    return model, sum(count * (count - 1) // 2 for count in load.values())


def fastest_proof(instance: Queens, conflict_free: bool) -> Answer:
    model, settled = build(instance, conflict_free)
    fastest = Answer(SECONDS, None)
    for settings in SETTINGS:
        solver = cp_model.CpSolver()
        for name, value in {"num_workers": 1, "max_time_in_seconds": fastest.seconds, **settings}.items():
            setattr(solver.parameters, name, value)
        if solver.solve(model) == cp_model.OPTIMAL and solver.wall_time < fastest.seconds:
            fastest = Answer(solver.wall_time, -settled - round(solver.objective_value))
    return fastest
