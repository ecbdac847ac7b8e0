"""The anytime search for any lot: ruin and recreate, under simulated annealing.

A move clears a window and fills it again, snuggest spots first (move.py, snug.py). Every layout
carries lanes from its doors to the street, so it is legal as it stands (lanes.py). A move is judged
by more than its score, which is flat for long stretches:

- Large shops weigh a little more than their worth, as they need fewer doors for their area, and a
  shop grows heavier while it is left out, so the awkward ones get their turn.
- Lanes cost something, and so does a ragged outline of the unused room, since room in one piece can
  take another shop.

The budget is not known, so the search cools again and again, each time for longer.
"""

from collections.abc import Iterator
from itertools import count
from statistics import median

import numpy as np

from core.chance import generator, uniform
from core.game import Plan
from core.games.ramen.ceiling import ceiling
from core.games.ramen.instance import MAX_SHOPS, Ramen
from core.games.ramen.lanes import CELLS, LAYOUT, ROUTER, build, connect, copy, door_of, flip
from core.games.ramen.move import MOVE, WHOLE_LOT, recreate, ruin
from core.games.ramen.packed import (
    TURN,
    UNPLACED,
    Record,
    count_cells,
    has,
    pack,
    plan_of,
    record,
    spot_in,
    spots_of,
)
from core.games.ramen.rules import is_legal
from core.games.ramen.snug import SITE
from core.kernels import inlined, kernel
from core.search import Progress, Request

HOT, COLD = 0.52, 0.23  # temperatures, in weight for each cell of a typical shop's side
FIRST_COOLING = 20  # moves for each shop
COOLING_GROWTH = 1.5
SIZE_POWER = 0.08  # a shop weighs its worth × (its area over the typical area) to this power
NEGLECT_BONUS = 0.18  # the most that a shop left out gains, as a share of its area
NEGLECT_RATE = 0.03  # how far the bonus moves towards that, or towards 0, in each period
PERIOD = 256  # moves
LANE_PENALTY = 0.55
OUTLINE_PENALTY = 0.1
FIRST_SLICE, LONGEST_SLICE = 20_000, 400_000  # in effort
SLICES_BEFORE_BOUND = 5  # small lots are solved before the bound is worth its time
MOVE_EFFORT = 100  # what a move takes beside its scans

TRIAL, CURRENT, BEST = range(3)  # the layouts

SCHEDULE = np.dtype(
    [
        ("moves", np.int64),
        ("side", np.float64),  # of a typical shop
        ("cooling_length", np.float64),  # in moves
        ("cooled", np.int64),  # moves of the present cooling
        ("outline", np.int64),  # of the current layout
        ("neglect", np.float64, MAX_SHOPS),  # the bonus that is now part of each weight
    ],
    align=True,
)


def improve(request: Request[Ramen]) -> Iterator[Progress]:
    """Ever better layouts. It ends only when none can be better."""
    instance = request.instance
    if len(request.keep) == len(instance.shops):
        return
    lot, layouts, site, router = pack(instance), np.zeros(3, LAYOUT), record(SITE), record(ROUTER)
    move, schedule = _weigh(request, lot)
    router["chance"] = generator(request.seed)
    _lay_out(lot, layouts, router, spots_of(_start(request)))
    largest_first = np.argsort(-lot["area"][: len(instance.shops)], kind="stable").tolist()
    shown, bound = request.to_beat or 0, int(lot["worth"].sum())
    for number in count():
        _anneal(lot, layouts, site, move, router, schedule, min(FIRST_SLICE * (number + 1), LONGEST_SLICE))
        best = layouts[BEST]
        if best["score"] > shown:
            shown = int(best["score"])
            yield Progress(plan_of(best["spots"], request.keep, largest_first))
        else:
            yield Progress()
        if number == SLICES_BEFORE_BOUND:
            bound = ceiling(instance, request.keep)
            yield Progress(bound=bound)
        if shown >= bound:
            return


def _start(request: Request[Ramen]) -> Plan:
    """The kept steps, with the rest of `near` if they go together."""
    kept = {step["shop"] for step in request.keep}
    plan = [*request.keep, *(step for step in request.near if step["shop"] not in kept)]
    return plan if is_legal(request.instance, plan) else request.keep


def _weigh(request: Request[Ramen], lot: Record) -> tuple[Record, Record]:
    shops = len(request.instance.shops)
    worth, area = lot["worth"][:shops], lot["area"][:shops]
    typical_area = median(area.tolist())
    move, schedule = record(MOVE), record(SCHEDULE)
    move["kept"][[step["shop"] for step in request.keep]] = True
    move["weight"][:shops] = (
        worth / median((worth / area).tolist()) * (area / typical_area / 1.25) ** SIZE_POWER
    )
    move["reach"] = round(2.5 * typical_area**0.5)
    schedule["side"], schedule["cooling_length"] = typical_area**0.5, FIRST_COOLING * shops
    return move, schedule


@kernel
def _lay_out(lot: Record, layouts: np.ndarray, router: Record, spots: np.ndarray) -> None:
    """Start from a legal layout."""
    layout = layouts[TRIAL]
    for y in range(lot.height):
        for x in range(lot.width):
            if has(lot.floor, x, y):
                flip(layout, x, y, 1, 1)
    for shop in range(lot.shops):
        layout.spots[shop, TURN] = UNPLACED
        if spots[shop, TURN] != UNPLACED:
            build(lot, layout, spot_in(lot, spots, shop))
    for shop in range(lot.shops):
        if spots[shop, TURN] != UNPLACED:
            connect(lot, layout, router, door_of(spot_in(lot, spots, shop)), CELLS)
    copy(lot, layout, layouts[CURRENT])
    copy(lot, layout, layouts[BEST])


@kernel
def _anneal(
    lot: Record,
    layouts: np.ndarray,
    site: Record,
    move: Record,
    router: Record,
    schedule: Record,
    effort: int,
) -> None:
    trial, current = layouts[TRIAL], layouts[CURRENT]
    site.effort = 0
    while site.effort < effort:
        site.effort += MOVE_EFFORT + lot.shops
        site.whole = schedule.moves == 0 or uniform(router.chance) < WHOLE_LOT
        needed = _temperature(lot, current, move, schedule) * np.log(1 - uniform(router.chance))
        ruin(lot, trial, site, move, router)
        if recreate(lot, trial, site, move, router, needed):
            if trial.score > layouts[BEST].score:
                copy(lot, trial, layouts[BEST])
            outline = _outline(lot, trial)
            penalty = LANE_PENALTY * (trial.lane_cells - current.lane_cells)
            if move.gain - penalty - OUTLINE_PENALTY * (outline - schedule.outline) >= needed:
                copy(lot, trial, current)
                schedule.outline = outline
                continue
        copy(lot, current, trial)


@inlined
def _temperature(lot: Record, current: Record, move: Record, schedule: Record) -> float:
    """Move the schedule on by one move."""
    if schedule.moves % PERIOD == 0:
        schedule.outline = _outline(lot, current)
        for shop in range(lot.shops):
            aim = NEGLECT_BONUS * lot.area[shop] if current.spots[shop, TURN] == UNPLACED else 0.0
            change = NEGLECT_RATE * (aim - schedule.neglect[shop])
            schedule.neglect[shop] += change
            move.weight[shop] += change
    schedule.moves += 1
    schedule.cooled += 1
    if schedule.cooled > schedule.cooling_length:
        schedule.cooled = 0
        schedule.cooling_length *= COOLING_GROWTH
    return schedule.side * (HOT + (COLD - HOT) * schedule.cooled / schedule.cooling_length)


@inlined
def _outline(lot: Record, layout: Record) -> int:
    """The length of the room's outline: every run of cells, across or down, has two ends."""
    runs = 0
    for y in range(lot.height):
        row = layout.room[y]
        runs += count_cells(row & ~(row << 1)) + count_cells(row & ~layout.room[y - 1])
    return 2 * runs
