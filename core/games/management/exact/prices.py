"""A bound for rules too large for the table, from a price on stock.

Give each product a `worth` on each turn, and 0 at the end. The score is then the worth of the
starting stock, plus each step's money and the worth of its change in stock, plus what the stock
held gains as worths move. Taking the best of each for itself, whatever is really in stock, gives
an upper bound for any worths at all, and it needs only a table of turns and levels. Subgradient
steps then lower it: what the best path buys more of than it sells becomes cheaper.

Cash is not ignored altogether: no trade or hire is larger than a ceiling on wealth allows.
"""

from collections.abc import Generator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined, lean_kernel
from core.contract.search import Progress
from core.games.management.exact.outlook import Levels, Outlook, levels_of, power_steps
from core.games.management.exact.terms import UNLIMITED, Record, Terms, best_sale
from core.games.management.exact.wealth import Means, means_of
from core.games.management.rules import State

ROUND_WORK = 3_000_000  # steps priced in one round, which is one slice
MAX_POWER_BANDS = 160
MAX_CHIP_BANDS = 6
MAX_ROUNDS = 600
# A round moves the worths by a share of the margins, which shrinks from the first to the last.
FIRST_STEP, LAST_STEP = 0.15, 0.001
MOMENTUM = 0.8
ROUNDING = 4e-12  # of the largest sum, to cover floating-point error


class Choices(NamedTuple):
    """The best step from each turn and level, at some worths."""

    premium: np.ndarray  # float64[turns + 1, level]: as in Outlook
    trail: np.ndarray  # int64[turn, level, 3]: the next level, a product, and its change in stock
    held: np.ndarray  # int64[turn, product]: the stock that gains most as worths move


def price_stock(
    terms: Terms, start: State, caps: Sequence[int], work: int
) -> Generator[Progress, None, Outlook]:
    """The bound for plans from this start, after pricing about `work` steps."""
    levels, turns = _levels(terms), len(terms.days)
    means = means_of(terms, levels, start, caps)
    yield Progress()
    shape = (turns + 1, levels.size)
    choices = Choices(np.zeros(shape), np.zeros((*shape, 3), np.int64), np.zeros_like(means.stock))
    rounds = min(MAX_ROUNDS, 1 + work // _round_work(terms, len(levels.power), len(levels.chips)))
    worth = np.zeros((turns + 1, len(caps)))
    worth[:turns] = means.value
    # Worths that never rise make stock held gain nothing. That is easier to tune, so it comes first.
    worth = yield from _tune(terms, levels, means, choices, worth, rounds - rounds // 4, may_rise=False)
    worth = yield from _tune(terms, levels, means, choices, worth, rounds // 4, may_rise=True)
    _choose(terms, levels, means, worth, choices, np.empty_like(worth))
    largest = turns * float(means.top_price.max()) * (sum(caps) + int(terms.rules["useful_power"][0]))
    choices.premium[:turns] += ROUNDING * largest
    floor = np.append(-terms.days["fee"][::-1].cumsum()[::-1], 0)
    return Outlook(levels.power, levels.chips, np.array(caps), floor, premium=choices.premium, worth=worth)


def _levels(terms: Terms) -> Levels:
    chip_bands = min(MAX_CHIP_BANDS, int(terms.rules["useful_chips"][0]) + 1)
    power_bands = MAX_POWER_BANDS
    while power_bands > 8 and _round_work(terms, power_bands, chip_bands) > ROUND_WORK:
        power_bands -= 4
    roles = terms.roles
    main = roles[np.argmax(roles["power"] * np.minimum(roles["max"], roles["per_turn"] * len(terms.days)))]
    hire = max(1, int(main["power"] * main["per_turn"]) // power_steps(terms)[0])
    return levels_of(terms, power_bands, chip_bands, partial(_space_by_hires, hire))


def _space_by_hires(hire: int, first: int, end: int, count: int) -> np.ndarray:
    """Bands that widen in proportion, up to what one hire adds: a search sees no use in a lesser rise."""
    even = np.arange(first + hire, end, hire)[: count - 1 - min(hire, count // 4)]
    widening = np.geomspace(first, min(first + hire, end), count - 1 - len(even), endpoint=False)
    return np.concatenate([widening, even, [end]])


def _round_work(terms: Terms, power_bands: int, chip_bands: int) -> int:
    offers = int((terms.days["end_offer"] - terms.days["first_offer"]).sum())
    purchases_and_hires = int(terms.rules["products"][0]) + power_bands // 8
    return power_bands * chip_bands * (offers + len(terms.days) * purchases_and_hires)


def _tune(
    terms: Terms,
    levels: Levels,
    means: Means,
    choices: Choices,
    worth: np.ndarray,
    rounds: int,
    may_rise: bool,
) -> Generator[Progress, None, np.ndarray]:
    """The worths with the lowest bound that these rounds meet."""
    best, best_worth = np.inf, worth
    surplus, direction = np.empty_like(worth), np.zeros_like(worth)
    margin = np.maximum(means.top_price - means.value, 0.05 * means.top_price)
    pools = np.empty((2, len(worth)))
    for step in np.geomspace(FIRST_STEP, LAST_STEP, rounds):
        bound = _choose(terms, levels, means, worth, choices, surplus)
        if bound < best:
            best, best_worth = bound, worth
        direction = MOMENTUM * direction + (1 - MOMENTUM) * surplus
        worth = worth - step * margin * direction / np.maximum(means.lot, 1)
        if not may_rise:
            _level_off(worth[means.turn : -1], pools)
        worth.clip(0, means.top_price, worth)
        worth[-1] = 0
        yield Progress()
    return best_worth


@lean_kernel
def _choose(
    terms: Terms, levels: Levels, means: Means, worth: np.ndarray, choices: Choices, surplus: np.ndarray
) -> float:
    """Fill in the choices, and the bound's slope in each worth. Returns the bound, less a constant."""
    rules, chip_bands = terms.rules[0], len(levels.chips)
    for turn in range(rules.turns - 1, means.turn - 1, -1):
        appreciation = _hold(rules, means.stock[turn], worth[turn], worth[turn + 1], choices.held[turn])
        for band in range(len(levels.power)):
            if means.wealth[turn, band] >= 0:
                for chip_band in range(chip_bands):
                    best = _best_step(terms, levels, means, worth[turn + 1], choices, turn, band, chip_band)
                    choices.premium[turn, band * chip_bands + chip_band] = appreciation + best
    bound, level = choices.premium[means.turn, means.level], means.level
    surplus.fill(0)
    for product in range(rules.products):
        bound += worth[means.turn, product] * means.stock[means.turn, product]
        surplus[means.turn, product] = means.stock[means.turn, product]
    for turn in range(means.turn, rules.turns):
        level, traded, change = choices.trail[turn, level]
        for product in range(rules.products):
            surplus[turn, product] -= choices.held[turn, product]
            surplus[turn + 1, product] = choices.held[turn, product] + (change if product == traded else 0)
    return bound


@inlined
def _best_step(
    terms: Terms,
    levels: Levels,
    means: Means,
    worth: np.ndarray,
    choices: Choices,
    turn: int,
    band: int,
    chip_band: int,
) -> float:
    rules, day, later = terms.rules[0], terms.days[turn], choices.premium[turn + 1]
    level, wealth = band * len(levels.chips) + chip_band, means.wealth[turn, band]
    best = (later[level], level, 0, 0)
    if not day.closed:
        for product in range(rules.products):
            units = means.bought[turn, band, product]
            best = _better(
                best, (later[level] + units * (worth[product] - rules.cost[product]), level, product, units)
            )
        # A sale's money is convex in its units, so the most or none is best.
        for offer in terms.offers[day.first_offer : day.end_offer]:
            units = min(offer.most, means.sold[turn, band, offer.product])
            if units >= offer.fewest:
                gain = (
                    best_sale(rules, offer, levels.chips[chip_band], units)[0] - units * worth[offer.product]
                )
                best = _better(best, (later[level] + gain, level, offer.product, -units))
        for higher in range(band + 1, len(levels.power)):
            if levels.hire_cost[band, higher] == UNLIMITED or levels.hire_outlay[band, higher] > wealth:
                break
            reached = higher * len(levels.chips) + chip_band
            best = _better(best, (later[reached] - levels.hire_cost[band, higher], reached, 0, 0))
        if chip_band + 1 < len(levels.chips):
            best = _better(best, (later[level + 1] - rules.chip_cost, level + 1, 0, 0))
    gain, choices.trail[turn, level, 0], choices.trail[turn, level, 1], choices.trail[turn, level, 2] = best
    return gain


@inlined
def _better(
    best: tuple[float, int, int, int], other: tuple[float, int, int, int]
) -> tuple[float, int, int, int]:
    return other if other[0] > best[0] else best


@inlined
def _hold(rules: Record, most: np.ndarray, before: np.ndarray, after: np.ndarray, held: np.ndarray) -> float:
    """Fill the storage with whatever rises most in worth, and return the gain."""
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
def _level_off(worth: np.ndarray, pools: np.ndarray) -> None:
    """Move to the nearest worths that never rise, by pooling neighbours that do."""
    totals, sizes = pools[0], pools[1]
    for product in range(worth.shape[1]):
        top = -1
        for turn in range(len(worth)):
            top += 1
            totals[top], sizes[top] = worth[turn, product], 1
            while top and totals[top] * sizes[top - 1] > totals[top - 1] * sizes[top]:
                totals[top - 1] += totals[top]
                sizes[top - 1] += sizes[top]
                top -= 1
        first = 0
        for pool in range(top + 1):
            for turn in range(first, first + int(sizes[pool])):
                worth[turn, product] = totals[pool] / sizes[pool]
            first += int(sizes[pool])
