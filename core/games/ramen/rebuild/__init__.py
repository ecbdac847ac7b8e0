"""The anytime search for any lot: ruin and recreate, under simulated annealing.

A move clears a window and fills it again, snuggest spots first (move.py, snug.py). Every layout
carries lanes from its doors to the street, so it is legal as it stands (lanes.py). A move is judged
by more than its score, which is flat for long stretches:

- Large shops weigh a little more than their worth, as they need fewer doors for their area, and a
  shop grows heavier while it is left out, so the awkward ones get their turn. Both fade as it cools.
- Lanes cost something, and so does a ragged outline of the unused room, since room in one piece can
  take another shop.

The budget is not known, so the search cools again and again, each time for longer. By turns it starts
hot from where it is, and warm from the best layout.
"""

from collections.abc import Iterator
from itertools import count
from statistics import median

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.compiled.random_numbers import generator, uniform
from core.contract.game import Plan
from core.contract.search import Progress, Request
from core.games.ramen.ceiling import ceilings
from core.games.ramen.instance import MAX_SHOPS, Ramen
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
from core.games.ramen.rebuild.lanes import ANY_LENGTH, LAYOUT, ROUTER, build, connect, copy, door_of, flip
from core.games.ramen.rebuild.move import MOVE, recreate, ruin
from core.games.ramen.rebuild.snug import SITE
from core.games.ramen.rules import is_legal

HOT, WARM, COLD = 0.5, 0.42, 0.24  # temperatures, in weight for each cell of a typical shop's side
FEW_SHOPS_HEAT = 7.0  # over the number of shops, added to HOT: a small lot soon recovers from a melt
FIRST_COOLING = 20  # moves for each shop
COOLING_GROWTH = 1.3
PERIOD = 64  # moves between changes of the temperature and the weights
SIZE_POWER = 0.08  # a shop weighs its worth × (its area over a large shop's) to this power
LARGE_SHOP = 1.25  # times the typical area
NEGLECT_BONUS = 0.25  # the most that a shop left out gains, as a share of its area
NEGLECT_RATE = 0.4  # over the number of shops, how far the bonus moves towards that or 0 in a period
FADE = 0.6  # the share of both that is gone when a cooling ends
LANE_PENALTY = 0.6
OUTLINE_PENALTY = 0.085
WHOLE_LOT = 0.004  # the chance that a move refills the whole lot, so that any shop can go anywhere
WINDOW_REACH = 2.6  # times a typical shop's side

FIRST_SLICE, LONGEST_SLICE = 15_000, 300_000  # in effort
MOVE_EFFORT = 100  # what a move takes beside its scans
SLICES_FOR_A_BOUND = 5  # so small lots are solved before a bound takes any time

TRIAL, CURRENT, BEST = range(3)  # the layouts

SCHEDULE = np.dtype(
    [
        ("moves", np.int64),
        ("coolings", np.int64),  # that have ended
        ("cooling_start", np.int64),  # in moves, as is its length
        ("cooling_length", np.float64),
        ("side", np.float64),  # of a typical shop
        ("temperature", np.float64),
        ("outline", np.int64),  # of the current layout
        # By shop, the parts of its weight:
        ("plain", np.float64, MAX_SHOPS),
        ("for_size", np.float64, MAX_SHOPS),
        ("for_neglect", np.float64, MAX_SHOPS),
    ],
    align=True,
)


def improve(request: Request[Ramen]) -> Iterator[Progress]:
    """Ever better layouts, and ever lower bounds. It ends only when no layout can be better."""
    instance = request.instance
    if len(request.keep) == len(instance.shops):
        return
    lot, layouts, site, router = pack(instance), np.zeros(3, LAYOUT), record(SITE), record(ROUTER)
    move, schedule = _tuned_to(request, lot)
    router["chance"] = generator(request.seed)
    _lay_out(lot, layouts, router, spots_of(_start(request)))
    largest_first = np.argsort(-lot["area"][: len(instance.shops)], kind="stable").tolist()
    best, shown, bound = layouts[BEST], request.to_beat or 0, int(lot["worth"].sum())
    bounds = ceilings(instance, request.keep)
    for number in count(1):
        _anneal(lot, layouts, site, move, router, schedule, min(number * FIRST_SLICE, LONGEST_SLICE))
        gained, shown = best["score"] > shown, max(shown, best["score"])
        yield Progress(plan_of(best["spots"], request.keep, largest_first) if gained else None)
        if number % SLICES_FOR_A_BOUND == 0:
            bound = min(bound, next(bounds, bound))
            yield Progress(bound=bound)
        if shown >= bound:
            return


def _start(request: Request[Ramen]) -> Plan:
    """The kept steps, with the rest of `near` if they go together."""
    kept = {step["shop"] for step in request.keep}
    plan = [*request.keep, *(step for step in request.near if step["shop"] not in kept)]
    return plan if is_legal(request.instance, plan) else request.keep


def _tuned_to(request: Request[Ramen], lot: Record) -> tuple[Record, Record]:
    """A move and a schedule on the scale of these shops' sizes and values."""
    shops = len(request.instance.shops)
    worth, area = lot["worth"][:shops], lot["area"][:shops]
    typical_area = median(area.tolist())
    plain = worth / median((worth / area).tolist())
    move, schedule = record(MOVE), record(SCHEDULE)
    schedule["side"], schedule["cooling_length"] = typical_area**0.5, FIRST_COOLING * shops
    schedule["plain"][:shops] = plain
    schedule["for_size"][:shops] = plain * ((area / (LARGE_SHOP * typical_area)) ** SIZE_POWER - 1)
    move["kept"][[step["shop"] for step in request.keep]] = True
    move["reach"] = round(WINDOW_REACH * schedule["side"])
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
            connect(lot, layout, router, door_of(spot_in(lot, spots, shop)), ANY_LENGTH)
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
    trial, current, best = layouts[TRIAL], layouts[CURRENT], layouts[BEST]
    site.effort = 0
    while site.effort < effort:
        if schedule.moves % PERIOD == 0:
            _cool(lot, layouts, move, schedule)
        site.everywhere = schedule.moves == 0 or uniform(router.chance) < WHOLE_LOT
        site.effort += MOVE_EFFORT + lot.shops
        schedule.moves += 1
        needed = schedule.temperature * np.log(1 - uniform(router.chance))
        ruin(lot, trial, site, move, router)
        if recreate(lot, trial, site, move, router, needed):
            if trial.score > best.score:
                copy(lot, trial, best)
            outline = _outline(lot, trial)
            penalty = LANE_PENALTY * (trial.lane_cells - current.lane_cells)
            if move.gain - penalty - OUTLINE_PENALTY * (outline - schedule.outline) >= needed:
                copy(lot, trial, current)
                schedule.outline = outline
                continue
        copy(lot, current, trial)


@inlined
def _cool(lot: Record, layouts: np.ndarray, move: Record, schedule: Record) -> None:
    """Set the temperature and the weights for the next period."""
    current = layouts[CURRENT]
    if schedule.moves > schedule.cooling_start + schedule.cooling_length:
        schedule.coolings += 1
        schedule.cooling_start = schedule.moves
        schedule.cooling_length *= COOLING_GROWTH
        if schedule.coolings % 2:
            copy(lot, layouts[BEST], current)
            copy(lot, current, layouts[TRIAL])
    done = (schedule.moves - schedule.cooling_start) / schedule.cooling_length
    start = WARM if schedule.coolings % 2 else HOT + FEW_SHOPS_HEAT / lot.shops
    schedule.temperature = schedule.side * (start + (COLD - start) * done)
    schedule.outline = _outline(lot, current)
    for shop in range(lot.shops):
        aim = NEGLECT_BONUS * lot.area[shop] if current.spots[shop, TURN] == UNPLACED else 0.0
        schedule.for_neglect[shop] += NEGLECT_RATE / lot.shops * (aim - schedule.for_neglect[shop])
        extra = schedule.for_size[shop] + schedule.for_neglect[shop]
        move.weight[shop] = schedule.plain[shop] + (1 - FADE * done) * extra


@inlined
def _outline(lot: Record, layout: Record) -> int:
    """The length of the room's outline: every run of cells, across or down, has two ends."""
    runs = 0
    for y in range(lot.height):
        row = layout.room[y]
        runs += count_cells(row & ~(row << 1)) + count_cells(row & ~layout.room[y - 1])
    return 2 * runs
