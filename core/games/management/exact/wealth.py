"""Upper bounds on what a company can own and afford on each turn. They tighten the Lagrangian bound.

A company's wealth is its cash (or 0, if it is in debt) plus the value of its stock. Each product has a
fixed value between its cost and its highest price.

A purchase cannot spend more than the wealth, and a sale cannot give away stock of more value than the
wealth. This limits how much one step can add to the wealth. A richer company can always reach at least as
much, so it is enough to keep the highest wealth for each turn and power band.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined, lean_kernel
from core.games.management.exact.arrays import InstanceArrays
from core.games.management.exact.gain_bound import Levels
from core.games.management.rules import State

ROUNDING_FACTOR = 1 + 1e-12  # a factor that keeps the bound true despite floating-point rounding


class WealthLimits(NamedTuple):
    turn: int  # at the start
    level: int  # at the start
    top_price: np.ndarray  # float64[product]: the highest price in any market on any turn
    value: np.ndarray  # float64[product]: what one unit of stock adds to wealth
    largest_trade: np.ndarray  # int64[turns + 1, product]: the most units that one step can trade
    stock: np.ndarray  # int64[turns + 1, product]: the most held before the turn
    wealth: np.ndarray  # float64[turns + 1, power band]: the most after the cards; below 0 if unreachable
    bought: np.ndarray  # int64[turns + 1, power band, product]: the largest purchase
    sold: np.ndarray  # int64[turns + 1, power band, product]: the largest sale


def wealth_limits(arrays: InstanceArrays, levels: Levels, start: State, caps: Sequence[int]) -> WealthLimits:
    rules, products, turns = arrays.rules[0], len(caps), len(arrays.days)
    top_price = np.zeros(products)
    np.maximum.at(top_price, arrays.tiers["product"], arrays.tiers["price"].astype(float))
    # At this value a purchase and a sale make wealth grow by the same factor.
    value = np.sqrt(top_price * rules["cost"][:products])
    band = min(int(levels.power.searchsorted(arrays.roles["power"] @ start.staff)), len(levels.power) - 1)
    chip_band = min(int(levels.chips.searchsorted(start.chips)), len(levels.chips) - 1)
    purchases = np.arange(-start.turn, turns + 1 - start.turn).clip(0)
    stock = np.minimum(caps, start.stock + np.outer(purchases, rules["most_bought"][:products]))
    wealth = np.full((turns + 1, len(levels.power)), -1.0)
    wealth[start.turn, band] = max(0, start.cash) + value @ start.stock
    bought, sold = np.zeros((2, *wealth.shape, products), np.int64)
    level = band * len(levels.chips) + chip_band
    limits = WealthLimits(
        start.turn, level, top_price, value, np.empty_like(stock), stock, wealth, bought, sold
    )
    _fill_limits(arrays, levels, limits)
    np.maximum(bought, sold).max(axis=1, out=limits.largest_trade)
    return limits


@lean_kernel
def _fill_limits(arrays: InstanceArrays, levels: Levels, limits: WealthLimits) -> None:
    wealth = limits.wealth
    for turn in range(limits.turn, len(arrays.days)):
        day = arrays.days[turn]
        for band in range(len(levels.power)):
            if wealth[turn, band] < 0:
                continue
            wealth[turn, band] = (wealth[turn, band] + max(0, -day.fee)) * ROUNDING_FACTOR
            gain = 0.0 if day.closed else _best_trade(arrays, limits, turn, band, levels.power[band])
            wealth[turn + 1, band] = max(wealth[turn + 1, band], wealth[turn, band] + gain)
            for higher in range(band + 1, band if day.closed else len(levels.power)):
                left = wealth[turn, band] - levels.hire_outlay[band, higher]
                wealth[turn + 1, higher] = max(wealth[turn + 1, higher], left)


@inlined
def _best_trade(arrays: InstanceArrays, limits: WealthLimits, turn: int, band: int, power: int) -> float:
    """Record the largest purchases and sales, and return the most that one of them adds to wealth."""
    rules, day, wealth = arrays.rules[0], arrays.days[turn], limits.wealth[turn, band]
    bought, sold, gain = limits.bought[turn, band], limits.sold[turn, band], 0.0
    for product in range(rules.products):
        cost, value = rules.cost[product], limits.value[product]
        bought[product] = _affordable(min(power, rules.most_bought[product]), cost, wealth)
        sold[product] = _affordable(min(power, limits.stock[turn, product]), value, wealth)
        gain = max(gain, bought[product] * (value - cost))
    for tier in arrays.tiers[day.first_tier : day.end_tier]:
        gain = max(gain, min(tier.most, sold[tier.product]) * (tier.price - limits.value[tier.product]))
    return gain


@inlined
def _affordable(units: int, each: float, wealth: float) -> int:
    return units if units * each <= wealth else int(wealth / each)
