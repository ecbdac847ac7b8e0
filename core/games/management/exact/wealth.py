"""Ceilings on what a company can own and afford, turn by turn.

Wealth is cash, if any, plus stock at a fixed value between its cost and its highest price. A
purchase can spend no more than the wealth and a sale can part with no more, which limits how fast
either makes it grow. More wealth never lowers that limit, so one ceiling serves a band of power.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined, lean_kernel
from core.games.management.exact.outlook import Levels
from core.games.management.exact.terms import Terms
from core.games.management.rules import State

HEADROOM = 1 + 1e-12  # for floating-point error


class Means(NamedTuple):
    turn: int  # the start's
    level: int
    top_price: np.ndarray  # float64[product]
    value: np.ndarray  # float64[product]: what stock counts for in wealth
    lot: np.ndarray  # int64[turn, product]: the size of a typical trade
    stock: np.ndarray  # int64[turn, product]: the most held before the turn
    wealth: np.ndarray  # float64[turn, power band]: the most after the turn's cards; below 0 if out of reach
    bought: np.ndarray  # int64[turn, power band, product]: the most in one step
    sold: np.ndarray


def means_of(terms: Terms, levels: Levels, start: State, caps: Sequence[int]) -> Means:
    rules, products, turns = terms.rules[0], len(caps), len(terms.days)
    top_price = np.zeros(products)
    np.maximum.at(top_price, terms.offers["product"], terms.offers["price"].astype(float))
    # At this value a purchase and a sale make wealth grow by the same factor.
    value = np.sqrt(top_price * rules["cost"][:products])
    band = min(int(levels.power.searchsorted(terms.roles["power"] @ start.staff)), len(levels.power) - 1)
    chip_band = min(int(levels.chips.searchsorted(start.chips)), len(levels.chips) - 1)
    purchases = np.arange(-start.turn, turns + 1 - start.turn).clip(0)
    stock = np.minimum(caps, start.stock + np.outer(purchases, rules["most_bought"][:products]))
    wealth = np.full((turns + 1, len(levels.power)), -1.0)
    wealth[start.turn, band] = max(0, start.cash) + value @ start.stock
    bought, sold = np.zeros((2, *wealth.shape, products), np.int64)
    level = band * len(levels.chips) + chip_band
    means = Means(start.turn, level, top_price, value, np.empty_like(stock), stock, wealth, bought, sold)
    _grow(terms, levels, means)
    np.maximum(bought, sold).max(axis=1, out=means.lot)
    return means


@lean_kernel
def _grow(terms: Terms, levels: Levels, means: Means) -> None:
    wealth = means.wealth
    for turn in range(means.turn, len(terms.days)):
        day = terms.days[turn]
        for band in range(len(levels.power)):
            if wealth[turn, band] < 0:
                continue
            wealth[turn, band] = (wealth[turn, band] + max(0, -day.fee)) * HEADROOM
            gain = 0.0 if day.closed else _best_trade(terms, means, turn, band, levels.power[band])
            wealth[turn + 1, band] = max(wealth[turn + 1, band], wealth[turn, band] + gain)
            for higher in range(band + 1, band if day.closed else len(levels.power)):
                left = wealth[turn, band] - levels.hire_outlay[band, higher]
                wealth[turn + 1, higher] = max(wealth[turn + 1, higher], left)


@inlined
def _best_trade(terms: Terms, means: Means, turn: int, band: int, power: int) -> float:
    """Set the largest trades, and return the most that one of them adds to wealth."""
    rules, day, wealth = terms.rules[0], terms.days[turn], means.wealth[turn, band]
    bought, sold, gain = means.bought[turn, band], means.sold[turn, band], 0.0
    for product in range(rules.products):
        cost, value = rules.cost[product], means.value[product]
        bought[product] = _within(min(power, rules.most_bought[product]), cost, wealth)
        sold[product] = _within(min(power, means.stock[turn, product]), value, wealth)
        gain = max(gain, bought[product] * (value - cost))
    for offer in terms.offers[day.first_offer : day.end_offer]:
        gain = max(gain, min(offer.most, sold[offer.product]) * (offer.price - means.value[offer.product]))
    return gain


@inlined
def _within(units: int, each: float, wealth: float) -> int:
    return units if units * each <= wealth else int(wealth / each)
