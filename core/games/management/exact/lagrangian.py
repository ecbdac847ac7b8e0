"""An upper bound by Lagrangian relaxation, for instances that are too large for the gain table.

The table is large because it tracks the stock. This bound drops the rule that ties each turn's stock to
the turn before. In its place, each product gets a shadow price (a Lagrange multiplier) on each turn, and 0
after the last. For any shadow prices, what a plan gains is the sum of three parts:

1. the stock at the start, valued at the shadow prices;
2. for each step, its money plus the value of its change in stock;
3. for each turn, the change in value of the stock that is held, as the shadow prices change.

Maximising each part separately, whatever is really in stock, gives an upper bound. That needs only dynamic
programming over turns and levels. The subgradient method then looks for shadow prices that make the bound
lower: if the relaxed solution buys more of a product than it sells, that product's shadow price falls.

Cash is not ignored completely. No trade or hire may be larger than the bounds in wealth.py allow.
"""

from collections.abc import Generator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined, lean_kernel
from core.contract.search import Progress
from core.games.management.exact.arrays import UNLIMITED, InstanceArrays, Record, best_sale
from core.games.management.exact.gain_bound import GainBound, Levels, levels_of, power_steps
from core.games.management.exact.wealth import WealthLimits, wealth_limits
from core.games.management.rules import State

ROUND_WORK = 3_000_000  # steps evaluated in one round; a round is one slice, so it must be short
MAX_ROUNDS = 600  # small instances stop here, and leave the rest of their time to the searches
# More bands give a tighter bound and a slower round. Power bands are removed, a few at a time, until a round
# fits in ROUND_WORK.
MAX_POWER_BANDS, MIN_POWER_BANDS, BANDS_REMOVED = 160, 8, 4
MAX_CHIP_BANDS = 6
BANDS_PER_HIRE = 8  # to estimate a round's work: about one power band in this many is tried as a hire
NARROW_BANDS_DIVISOR = 4  # up to one band in this many is kept for low powers, where each person matters

# A round moves a shadow price by a share of the product's margin. The share starts large, to get near the
# best prices quickly, and ends small, to settle there.
FIRST_STEP, LAST_STEP = 0.15, 0.001
MIN_MARGIN = 0.05  # as a share of the top price, so that a product with no margin can still move
MOMENTUM = 0.8  # the share of the last direction that is kept; it stops the prices from zigzagging
FREE_ROUNDS_DIVISOR = 4  # only in the last quarter of the rounds may shadow prices rise over the turns
ROUNDING = 4e-12  # this share of the largest possible sum is added, to cover floating-point error


class RelaxedSolution(NamedTuple):
    """The best step from each turn and level in the relaxed game, for some shadow prices."""

    level_gain: np.ndarray  # float64[turns + 1, level]: as in GainBound
    best_steps: np.ndarray  # int64[turns + 1, level, 3]: the next level, a product, and its change in stock
    held: np.ndarray  # int64[turns + 1, product]: the stock that gains most in value over the turn


def lagrangian_bound(
    arrays: InstanceArrays, start: State, caps: Sequence[int], work: int
) -> Generator[Progress, None, GainBound]:
    """The bound for plans from this start, after evaluating about `work` steps."""
    levels, turns = _levels(arrays), len(arrays.days)
    limits = wealth_limits(arrays, levels, start, caps)
    yield Progress()
    shape = (turns + 1, levels.size)
    relaxed = RelaxedSolution(np.zeros(shape), np.zeros((*shape, 3), np.int64), np.zeros_like(limits.stock))
    rounds = min(MAX_ROUNDS, 1 + work // _round_work(arrays, len(levels.power), len(levels.chips)))
    shadow_prices = np.zeros((turns + 1, len(caps)))
    shadow_prices[:turns] = limits.value
    # If shadow prices never rise, holding stock gains nothing. That is easier to tune, so it comes first.
    free_rounds = rounds // FREE_ROUNDS_DIVISOR
    shadow_prices = yield from _tune(
        arrays, levels, limits, relaxed, shadow_prices, rounds - free_rounds, may_rise=False
    )
    shadow_prices = yield from _tune(
        arrays, levels, limits, relaxed, shadow_prices, free_rounds, may_rise=True
    )
    _solve_relaxed(arrays, levels, limits, shadow_prices, relaxed, np.empty_like(shadow_prices))
    largest = turns * float(limits.top_price.max()) * (sum(caps) + int(arrays.rules["useful_power"][0]))
    relaxed.level_gain[:turns] += ROUNDING * largest
    base = np.append(-arrays.days["fee"][::-1].cumsum()[::-1], 0)
    return GainBound(
        levels.power,
        levels.chips,
        np.array(caps),
        base,
        level_gain=relaxed.level_gain,
        shadow_prices=shadow_prices,
    )


def _levels(arrays: InstanceArrays) -> Levels:
    chip_bands = min(MAX_CHIP_BANDS, int(arrays.rules["useful_chips"][0]) + 1)
    power_bands = MAX_POWER_BANDS
    while power_bands > MIN_POWER_BANDS and _round_work(arrays, power_bands, chip_bands) > ROUND_WORK:
        power_bands -= BANDS_REMOVED
    roles = arrays.roles
    main = roles[np.argmax(roles["power"] * np.minimum(roles["max"], roles["per_turn"] * len(arrays.days)))]
    hire = max(1, int(main["power"] * main["per_turn"]) // power_steps(arrays)[0])
    return levels_of(arrays, power_bands, chip_bands, partial(_space_by_hires, hire))


def _space_by_hires(hire: int, first: int, end: int, count: int) -> np.ndarray:
    """Band edges that grow geometrically at first, and are then `hire` apart.

    `hire` is what one turn's hiring can add. In a wider band a hire might not change the level, and then
    the search would see no gain in it.
    """
    even = np.arange(first + hire, end, hire)[: count - 1 - min(hire, count // NARROW_BANDS_DIVISOR)]
    widening = np.geomspace(first, min(first + hire, end), count - 1 - len(even), endpoint=False)
    return np.concatenate([widening, even, [end]])


def _round_work(arrays: InstanceArrays, power_bands: int, chip_bands: int) -> int:
    tiers = int((arrays.days["end_tier"] - arrays.days["first_tier"]).sum())
    purchases_and_hires = int(arrays.rules["products"][0]) + power_bands // BANDS_PER_HIRE
    return power_bands * chip_bands * (tiers + len(arrays.days) * purchases_and_hires)


def _tune(
    arrays: InstanceArrays,
    levels: Levels,
    limits: WealthLimits,
    relaxed: RelaxedSolution,
    shadow_prices: np.ndarray,
    rounds: int,
    may_rise: bool,
) -> Generator[Progress, None, np.ndarray]:
    """Run the subgradient method. Returns the shadow prices that gave the lowest bound."""
    best, best_prices = np.inf, shadow_prices
    subgradient, direction = np.empty_like(shadow_prices), np.zeros_like(shadow_prices)
    margin = np.maximum(limits.top_price - limits.value, MIN_MARGIN * limits.top_price)
    pools = np.empty((2, len(shadow_prices)))
    for step in np.geomspace(FIRST_STEP, LAST_STEP, rounds):
        bound = _solve_relaxed(arrays, levels, limits, shadow_prices, relaxed, subgradient)
        if bound < best:
            best, best_prices = bound, shadow_prices
        direction = MOMENTUM * direction + (1 - MOMENTUM) * subgradient
        shadow_prices = shadow_prices - step * margin * direction / np.maximum(limits.largest_trade, 1)
        if not may_rise:
            _make_non_increasing(shadow_prices[limits.turn : -1], pools)
        shadow_prices.clip(0, limits.top_price, shadow_prices)
        shadow_prices[-1] = 0
        yield Progress()
    return best_prices


@lean_kernel
def _solve_relaxed(
    arrays: InstanceArrays,
    levels: Levels,
    limits: WealthLimits,
    shadow_prices: np.ndarray,
    relaxed: RelaxedSolution,
    subgradient: np.ndarray,
) -> float:
    """Solve the relaxed game, and return its bound without the fees, which no price changes.

    It fills in `relaxed`, and `subgradient`: float64[turns + 1, product], the bound's slope in each shadow
    price.
    """
    rules, chip_bands = arrays.rules[0], len(levels.chips)
    for turn in range(rules.turns - 1, limits.turn - 1, -1):
        holding_gain = _best_stock_to_hold(
            rules, limits.stock[turn], shadow_prices[turn], shadow_prices[turn + 1], relaxed.held[turn]
        )
        for band in range(len(levels.power)):
            if limits.wealth[turn, band] >= 0:
                for chip_band in range(chip_bands):
                    best = _best_step(
                        arrays, levels, limits, shadow_prices[turn + 1], relaxed, turn, band, chip_band
                    )
                    relaxed.level_gain[turn, band * chip_bands + chip_band] = holding_gain + best
    bound, level = relaxed.level_gain[limits.turn, limits.level], limits.level
    subgradient.fill(0)
    for product in range(rules.products):
        bound += shadow_prices[limits.turn, product] * limits.stock[limits.turn, product]
        subgradient[limits.turn, product] = limits.stock[limits.turn, product]
    for turn in range(limits.turn, rules.turns):
        level, traded, change = relaxed.best_steps[turn, level]
        for product in range(rules.products):
            subgradient[turn, product] -= relaxed.held[turn, product]
            added = change if product == traded else 0
            subgradient[turn + 1, product] = relaxed.held[turn, product] + added
    return bound


@inlined
def _best_step(
    arrays: InstanceArrays,
    levels: Levels,
    limits: WealthLimits,
    shadow_prices: np.ndarray,
    relaxed: RelaxedSolution,
    turn: int,
    band: int,
    chip_band: int,
) -> float:
    rules, day, later = arrays.rules[0], arrays.days[turn], relaxed.level_gain[turn + 1]
    level, wealth = band * len(levels.chips) + chip_band, limits.wealth[turn, band]
    best = (later[level], level, 0, 0)
    if not day.closed:
        for product in range(rules.products):
            units = limits.bought[turn, band, product]
            gain = units * (shadow_prices[product] - rules.cost[product])
            best = _better(best, (later[level] + gain, level, product, units))
        # A sale's money is convex in its units, so it is best to sell either all or nothing.
        for tier in arrays.tiers[day.first_tier : day.end_tier]:
            units = min(tier.most, limits.sold[turn, band, tier.product])
            if units >= tier.fewest:
                money = best_sale(rules, tier, levels.chips[chip_band], units)[0]
                gain = money - units * shadow_prices[tier.product]
                best = _better(best, (later[level] + gain, level, tier.product, -units))
        for higher in range(band + 1, len(levels.power)):
            if levels.hire_cost[band, higher] == UNLIMITED or levels.hire_outlay[band, higher] > wealth:
                break
            reached = higher * len(levels.chips) + chip_band
            best = _better(best, (later[reached] - levels.hire_cost[band, higher], reached, 0, 0))
        if chip_band + 1 < len(levels.chips):
            best = _better(best, (later[level + 1] - rules.chip_cost, level + 1, 0, 0))
    step = relaxed.best_steps[turn, level]
    gain, step[0], step[1], step[2] = best
    return gain


@inlined
def _better(
    best: tuple[float, int, int, int], other: tuple[float, int, int, int]
) -> tuple[float, int, int, int]:
    return other if other[0] > best[0] else best


@inlined
def _best_stock_to_hold(
    rules: Record, most: np.ndarray, before: np.ndarray, after: np.ndarray, held: np.ndarray
) -> float:
    """Fill `held` with the products whose shadow prices rise most, and return the gain in value."""
    held.fill(0)
    gain, room = 0.0, rules.storage
    while room:
        chosen, steepest = -1, 0.0
        for product in range(len(held)):
            if held[product] < most[product] and after[product] - before[product] > steepest:
                chosen, steepest = product, after[product] - before[product]
        if chosen < 0:
            break
        held[chosen] = min(room, most[chosen])
        gain, room = gain + steepest * held[chosen], room - held[chosen]
    return gain


@lean_kernel
def _make_non_increasing(shadow_prices: np.ndarray, pools: np.ndarray) -> None:
    """Change the shadow prices to the nearest ones that never rise from turn to turn.

    This is isotonic regression, by the pool adjacent violators algorithm: neighbours that rise are
    replaced by their mean. `pools` is working space, float64[2, turns + 1].
    """
    totals, sizes = pools[0], pools[1]
    for product in range(shadow_prices.shape[1]):
        top = -1
        for turn in range(len(shadow_prices)):
            top += 1
            totals[top], sizes[top] = shadow_prices[turn, product], 1
            while top and totals[top] * sizes[top - 1] > totals[top - 1] * sizes[top]:
                totals[top - 1] += totals[top]
                sizes[top - 1] += sizes[top]
                top -= 1
        first = 0
        for pool in range(top + 1):
            for turn in range(first, first + int(sizes[pool])):
                shadow_prices[turn, product] = totals[pool] / sizes[pool]
            first += int(sizes[pool])
