"""The heuristic for lots of any size: ruin and recreate, with simulated annealing.

A move removes the shops under a random window (ruin), and fills the space again greedily (recreate). See
move.py and best_fit.py. Every layout stores a path from each door to the street, so it is always legal
(paths.py). Simulated annealing accepts a better layout always, and a worse one with a chance that falls as
the temperature falls.

Many layouts have the same score, so the score alone guides the search badly. The objective therefore gives
each shop a *weight* in place of its worth, and adds two penalties:

- A large shop weighs a little more, because large shops need fewer doors for the same area.
- A shop's weight grows while it is left out, so that shops that are hard to place are also tried.
  Both of these bonuses shrink as the temperature falls.
- Each path cell has a penalty.
- The length of the outline of the spare cells has a penalty, because one compact space can hold another shop.

The search does not know its time limit. So it cools many times, and each cooling is longer than the last.
The first, third, fifth and so on start from the current layout at a high temperature, to explore. The others
start from the best layout at a lower temperature, to improve it.
"""

from collections.abc import Iterator
from itertools import count
from statistics import median

import numpy as np

from core.compiled.kernels import inlined, kernel
from core.compiled.random_numbers import generator, uniform
from core.contract.game import Plan
from core.contract.search import Progress, Request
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
from core.games.ramen.rebuild.best_fit import REGION
from core.games.ramen.rebuild.move import MOVE, recreate, ruin
from core.games.ramen.rebuild.paths import ANY_LENGTH, BFS, LAYOUT, build, connect, copy, door_of, flip
from core.games.ramen.rules import is_legal
from core.games.ramen.upper_bounds import upper_bounds

# These numbers were tuned by experiment. They affect how soon good layouts are found, never their legality.
# Weights are scaled so that a cell of a typical shop weighs 1.

# A move changes the weight by about one row of a shop, so temperatures are multiplied by a typical side.
START_TEMPERATURE = 0.5  # from the current layout: high enough to leave a local optimum
RESTART_TEMPERATURE = 0.42  # from the best layout: lower, so that much of that layout survives
END_TEMPERATURE = 0.24  # well above 0, since a search that accepts almost nothing wastes its time
FEW_SHOPS_TEMPERATURE = 7.0  # divided by the number of shops, and added at the start: small lots recover fast
FIRST_COOLING = 20  # moves for each shop; few, so that a short time limit still sees a whole cooling
COOLING_GROWTH = 1.3  # each cooling is this many times as long as the last
PERIOD = 64  # moves between updates of the temperature and the weights, which take a pass over all shops

SIZE_POWER = 0.08  # a shop's weight is multiplied by (its area / a large shop's area) to this power
LARGE_SHOP = 1.25  # a large shop's area, as a multiple of the median area
ABSENCE_BONUS = 0.25  # the largest bonus for being left out, as a share of the shop's area
ABSENCE_RATE = 0.4  # divided by the number of shops: how fast that bonus grows or shrinks in a period
BONUS_DECAY = 0.6  # the share of both bonuses that is gone at the end of a cooling
PATH_PENALTY = 0.6  # for each path cell; under 1, so that a cell of shop is worth a cell of path
OUTLINE_PENALTY = 0.085  # for each edge of the spare cells' outline; small, so that it mainly breaks ties

WHOLE_LOT = 0.004  # the chance that a move may refill the whole lot, so that any shop can go anywhere
WINDOW_SIDE = 2.6  # the longest side of a window, in typical shop sides, so that it holds a few shops

# Work is counted in rows scanned. Slices start short, so that easy lots are answered at once.
FIRST_SLICE, LONGEST_SLICE = 15_000, 300_000
MOVE_WORK = 100  # the fixed cost of a move
SLICES_FOR_A_BOUND = 5  # one slice of bounding after this many, so that small lots are solved first

TRIAL, CURRENT, BEST = range(3)  # indices into `layouts`

SCHEDULE = np.dtype(
    [
        ("moves", np.int64),
        ("coolings", np.int64),  # how many have ended
        ("cooling_start", np.int64),  # the move at which this cooling started
        ("cooling_length", np.float64),  # in moves
        ("side", np.float64),  # the square root of the median shop's area
        ("temperature", np.float64),
        ("outline", np.int64),  # the length of the current layout's outline
        # [shop] The three parts of a weight: the scaled worth, and the two bonuses.
        ("plain", np.float64, MAX_SHOPS),
        ("for_size", np.float64, MAX_SHOPS),
        ("for_absence", np.float64, MAX_SHOPS),
    ],
    align=True,
)


def improve(request: Request[Ramen]) -> Iterator[Progress]:
    """Yield better and better layouts, and lower and lower bounds. It ends only when the two meet."""
    instance = request.instance
    if len(request.keep) == len(instance.shops):
        return
    lot, layouts, region, bfs = pack(instance), np.zeros(3, LAYOUT), record(REGION), record(BFS)
    move, schedule = _tuned_to(request, lot)
    bfs["rng"] = generator(request.seed)
    _lay_out(lot, layouts, bfs, spots_of(_start(request)))
    largest_first = np.argsort(-lot["area"][: len(instance.shops)], kind="stable").tolist()
    best, shown, bound = layouts[BEST], request.to_beat or 0, int(lot["worth"].sum())
    bounds = upper_bounds(instance, request.keep)
    for number in count(1):
        _anneal(lot, layouts, region, move, bfs, schedule, min(number * FIRST_SLICE, LONGEST_SLICE))
        gained, shown = best["score"] > shown, max(shown, best["score"])
        yield Progress(plan_of(best["spots"], request.keep, largest_first) if gained else None)
        if number % SLICES_FOR_A_BOUND == 0:
            bound = min(bound, next(bounds, bound))
            yield Progress(bound=bound)
        if shown >= bound:
            return


def _start(request: Request[Ramen]) -> Plan:
    """The kept steps and the rest of `near`, if that layout is legal. Otherwise only the kept steps."""
    kept = {step["shop"] for step in request.keep}
    plan = [*request.keep, *(step for step in request.near if step["shop"] not in kept)]
    return plan if is_legal(request.instance, plan) else request.keep


def _tuned_to(request: Request[Ramen], lot: Record) -> tuple[Record, Record]:
    """A MOVE and a SCHEDULE, scaled to the sizes and values of these shops."""
    shops = len(request.instance.shops)
    worth, area = lot["worth"][:shops], lot["area"][:shops]
    typical_area = median(area.tolist())
    plain = worth / median((worth / area).tolist())
    move, schedule = record(MOVE), record(SCHEDULE)
    schedule["side"], schedule["cooling_length"] = typical_area**0.5, FIRST_COOLING * shops
    schedule["plain"][:shops] = plain
    schedule["for_size"][:shops] = plain * ((area / (LARGE_SHOP * typical_area)) ** SIZE_POWER - 1)
    move["kept"][[step["shop"] for step in request.keep]] = True
    move["longest_side"] = round(WINDOW_SIDE * schedule["side"])
    return move, schedule


@kernel
def _lay_out(lot: Record, layouts: np.ndarray, bfs: Record, spots: np.ndarray) -> None:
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
            connect(lot, layout, bfs, door_of(spot_in(lot, spots, shop)), ANY_LENGTH)
    copy(lot, layout, layouts[CURRENT])
    copy(lot, layout, layouts[BEST])


@kernel
def _anneal(
    lot: Record,
    layouts: np.ndarray,
    region: Record,
    move: Record,
    bfs: Record,
    schedule: Record,
    work: int,
) -> None:
    trial, current, best = layouts[TRIAL], layouts[CURRENT], layouts[BEST]
    region.work = 0
    while region.work < work:
        if schedule.moves % PERIOD == 0:
            _cool(lot, layouts, move, schedule)
        region.everywhere = schedule.moves == 0 or uniform(bfs.rng) < WHOLE_LOT
        region.work += MOVE_WORK + lot.shops
        schedule.moves += 1
        # The Metropolis rule, drawn first so that a move can stop as soon as it cannot gain this much.
        needed = schedule.temperature * np.log(1 - uniform(bfs.rng))
        ruin(lot, trial, region, move, bfs)
        if recreate(lot, trial, region, move, bfs, needed):
            if trial.score > best.score:
                copy(lot, trial, best)
            outline = _outline(lot, trial)
            penalty = PATH_PENALTY * (trial.path_cells - current.path_cells)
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
    start = (
        RESTART_TEMPERATURE
        if schedule.coolings % 2
        else START_TEMPERATURE + FEW_SHOPS_TEMPERATURE / lot.shops
    )
    schedule.temperature = schedule.side * (start + (END_TEMPERATURE - start) * done)
    schedule.outline = _outline(lot, current)
    for shop in range(lot.shops):
        target = ABSENCE_BONUS * lot.area[shop] if current.spots[shop, TURN] == UNPLACED else 0.0
        schedule.for_absence[shop] += ABSENCE_RATE / lot.shops * (target - schedule.for_absence[shop])
        extra = schedule.for_size[shop] + schedule.for_absence[shop]
        move.weight[shop] = schedule.plain[shop] + (1 - BONUS_DECAY * done) * extra


@inlined
def _outline(lot: Record, layout: Record) -> int:
    """The length of the outline of the spare cells. Every horizontal or vertical run has two ends."""
    runs = 0
    for y in range(lot.height):
        row = layout.spare[y]
        runs += count_cells(row & ~(row << 1)) + count_cells(row & ~layout.spare[y - 1])
    return 2 * runs
