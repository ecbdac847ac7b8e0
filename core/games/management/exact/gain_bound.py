"""An upper bound on the cash that a company can still gain. It guides and prunes the searches.

The bound depends on the turn, the stock and the company's level. To keep the number of levels small,
powers are grouped into ranges called bands, and so are numbers of chips. A level is a power band with a
chip band.

Grouping keeps the bound true because it always favours the company. The company is treated as having the
highest value in its band, and a hire between two bands has the lowest cost of any such hire. When there
are few values, each has its own band and nothing is lost.
"""

from collections.abc import Callable
from math import gcd
from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined
from core.games.management.exact.arrays import UNLIMITED, InstanceArrays, Record

HIRE_BANDS = 128  # for the people of one role hired at once; all pairs of these bands are compared
LARGEST_GAIN = 2.0**61  # above any real gain, and small enough that adding cash to it fits in 64 bits

Spacing = Callable[[int, int, int], np.ndarray]  # like np.linspace


class Levels(NamedTuple):
    """Level number = power band × len(chips) + chip band."""

    power: np.ndarray  # int64[power band]: the highest power in the band
    chips: np.ndarray  # int64[chip band]: the most chips in the band
    hire_cost: np.ndarray  # int64[from band, to band]: with the settlement; UNLIMITED if impossible
    hire_outlay: np.ndarray  # int64[from band, to band]: only the cash that is paid at once

    @property
    def size(self) -> int:
        return len(self.power) * len(self.chips)


class GainBound(NamedTuple):
    """The bound, in one of two forms. The arrays of the other form are empty.

    The gain from the start of a turn, before its cards, is at most:

        base[turn] + unit × table[turn, cell × levels + level]                   (gain_table.py), or
        base[turn] + level_gain[turn, level] + shadow_prices[turn] · stock       (lagrangian.py).
    """

    power: np.ndarray  # int64[power band]: as in Levels
    chips: np.ndarray  # int64[chip band]: as in Levels
    caps: np.ndarray  # int64[product]: the bound holds for plans that never buy beyond this stock
    base: np.ndarray  # int64[turns + 1]: the part of the gain that is the same for every company
    unit: int = 1  # the money that 1 in the table stands for
    ranks: np.ndarray = np.zeros((0, 0), np.int64)  # int64[product, room + 1]: see `cell_of`
    table: np.ndarray = np.zeros((0, 0), np.int16)  # int16[turns + 1, entry]
    level_gain: np.ndarray = np.zeros((0, 0))  # float64[turns + 1, level]: the gain with no stock
    shadow_prices: np.ndarray = np.zeros((0, 0))  # float64[turns + 1, product]: what one unit of stock adds


def power_steps(arrays: InstanceArrays) -> tuple[int, int]:
    """The step that every power is a multiple of, and how many steps reach the useful power."""
    step = gcd(*arrays.roles["power"].tolist()) or 1
    return step, -(-int(arrays.rules["useful_power"][0]) // step)


def levels_of(
    arrays: InstanceArrays, power_bands: int, chip_bands: int, spacing: Spacing = np.linspace
) -> Levels:
    step, steps = power_steps(arrays)
    lowest, tops = (ends * step for ends in _bands(steps, power_bands, spacing))
    needed = lowest[np.newaxis, :] - tops[:, np.newaxis]
    gains, costs = _hires(arrays)
    hire_cost, hire_outlay = np.where(needed > 0, costs.take(gains.searchsorted(needed), axis=1), UNLIMITED)
    chips = _bands(int(arrays.rules["useful_chips"][0]), chip_bands, np.linspace)[1]
    return Levels(tops, chips, hire_cost, hire_outlay)


@inlined
def level_of(gain_bound: GainBound, power: int, chips: int) -> int:
    return _band_of(gain_bound.power, power) * len(gain_bound.chips) + _band_of(gain_bound.chips, chips)


@inlined
def cell_of(ranks: np.ndarray, stock: np.ndarray, traded: int, change: int) -> int:
    """The index of a stock in lexicographic order, after `change` is added to the product `traded`.

    ranks[product, room] is the number of ways to stock the later products, summed over all rooms from 0 to
    `room`. So the difference of two ranks counts the stocks that hold less of this product and come
    earlier.
    """
    cell, room = 0, ranks.shape[1] - 1
    for product in range(len(ranks)):
        left = room - stock[product] - (change if product == traded else 0)
        cell += ranks[product, np.uint64(room)] - ranks[product, np.uint64(left)]
        room = left
    return cell


@inlined
def most_gain(
    gain_bound: GainBound, turn: int, level: int, stock: np.ndarray, traded: int, change: int
) -> int:
    """The bound for this turn and level, and this stock after `change` is added to product `traded`."""
    if len(gain_bound.table):
        cell = cell_of(gain_bound.ranks, stock, traded, change)
        place = cell * len(gain_bound.power) * len(gain_bound.chips) + level
        return gain_bound.base[turn] + gain_bound.unit * gain_bound.table[turn, np.uint64(place)]
    gain = gain_bound.level_gain[turn, level] + gain_bound.shadow_prices[turn, traded] * change
    for product in range(len(gain_bound.caps)):
        gain += gain_bound.shadow_prices[turn, product] * stock[product]
    return gain_bound.base[turn] + int(min(gain, LARGEST_GAIN))


@inlined
def _band_of(tops: np.ndarray, value: int) -> int:
    low, high = 0, len(tops) - 1
    if tops[high] == high:  # every value has its own band
        return min(value, high)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if tops[middle] < value else (low, middle)
    return low


def _bands(most: int, count: int, spacing: Spacing) -> tuple[np.ndarray, np.ndarray]:
    """The lowest and highest values of at most `count` bands that cover 0 to `most`. 0 is a band."""
    if most < count:
        return np.arange(most + 1), np.arange(most + 1)
    bottoms = np.unique(spacing(1, most + 1, count).round().astype(np.int64))
    return np.append(0, bottoms[:-1]), bottoms - 1


def _hires(arrays: InstanceArrays) -> tuple[np.ndarray, np.ndarray]:
    """The hires that one turn allows, as two arrays.

    The first, int64[hire], is the power that each adds, in rising order. The second, int64[2, hire + 1],
    is the lowest cost of adding at least that power, with and without the settlement. Its last column is
    UNLIMITED.
    """
    part_time, full_time = map(_hires_of_role, arrays.roles)
    both = (part_time[:, :, np.newaxis] + full_time[:, np.newaxis, :]).reshape(3, -1)
    both = both.take(both[0].argsort(), axis=1)
    costs = np.full((2, both.shape[1] + 1), UNLIMITED)
    costs[:, :-1] = np.minimum.accumulate(both[1:, ::-1], axis=1)[:, ::-1]
    return both[0], costs


def _hires_of_role(role: Record) -> np.ndarray:
    """int64[3, band]: the most power, and the least cost with and without the settlement."""
    cost, settlement, power, most, per_turn = role.item()
    fewest, most = _bands(min(most, per_turn), HIRE_BANDS, np.geomspace)
    return np.array([most * power, fewest * (cost + settlement), fewest * cost])
