"""An upper bound on the cash that a company can still gain, which guides and prunes the search.

It looks at a company's level and stock. A level is a band of power and a band of chips; the
company is credited with the top of each band, and hires at the least that any hire between two
bands can cost. Where there are few enough values, each has a band to itself.
"""

from collections.abc import Callable
from math import gcd
from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined
from core.games.management.exact.terms import UNLIMITED, Record, Terms

HIRE_BANDS = 128
LARGEST_GAIN = 2.0**61

Spacing = Callable[[int, int, int], np.ndarray]  # like np.linspace


class Levels(NamedTuple):
    """Level number = power band × len(chips) + chip band."""

    power: np.ndarray  # int64[band]: the top of each
    chips: np.ndarray  # int64[band]: the top of each
    hire_cost: np.ndarray  # int64[from band, to band], settlement included; UNLIMITED if impossible
    hire_outlay: np.ndarray  # the same without settlement

    @property
    def size(self) -> int:
        return len(self.power) * len(self.chips)


class Outlook(NamedTuple):
    """Either a table or a price for stock; the other's arrays are empty.

    The gain from the start of a turn, before its cards, is at most
        floor[turn] + unit × table[turn, cell × levels + level], or
        floor[turn] + premium[turn, level] + worth[turn] · stock.
    """

    power: np.ndarray  # as in Levels
    chips: np.ndarray
    caps: np.ndarray  # int64[product]: the bound holds for plans that never buy beyond this stock
    floor: np.ndarray  # int64[turns + 1]
    unit: int = 1
    ranks: np.ndarray = np.zeros((0, 0), np.int64)  # int64[product, room + 1]: see cell_of
    table: np.ndarray = np.zeros((0, 0), np.int16)
    premium: np.ndarray = np.zeros((0, 0))
    worth: np.ndarray = np.zeros((0, 0))


def power_steps(terms: Terms) -> tuple[int, int]:
    """The least difference between two powers, and how many such steps are useful."""
    step = gcd(*terms.roles["power"].tolist()) or 1
    return step, -(-int(terms.rules["useful_power"][0]) // step)


def levels_of(terms: Terms, power_bands: int, chip_bands: int, spacing: Spacing = np.linspace) -> Levels:
    step, steps = power_steps(terms)
    lowest, tops = (ends * step for ends in _bands(steps, power_bands, spacing))
    needed = lowest[np.newaxis, :] - tops[:, np.newaxis]
    gains, costs = _hires(terms)
    hire_cost, hire_outlay = np.where(needed > 0, costs.take(gains.searchsorted(needed), axis=1), UNLIMITED)
    chips = _bands(int(terms.rules["useful_chips"][0]), chip_bands, np.linspace)[1]
    return Levels(tops, chips, hire_cost, hire_outlay)


@inlined
def level_of(outlook: Outlook, power: int, chips: int) -> int:
    return _band_of(outlook.power, power) * len(outlook.chips) + _band_of(outlook.chips, chips)


@inlined
def cell_of(ranks: np.ndarray, stock: np.ndarray, traded: int, change: int) -> int:
    """The place of a stock, once one product has changed, among all that fit, in dictionary order.

    ranks[product, room] sums, over every smaller or equal room, the ways to stock the later products.
    """
    cell, room = 0, ranks.shape[1] - 1
    for product in range(len(ranks)):
        left = room - stock[product] - (change if product == traded else 0)
        cell += ranks[product, np.uint64(room)] - ranks[product, np.uint64(left)]
        room = left
    return cell


@inlined
def most_gain(outlook: Outlook, turn: int, level: int, stock: np.ndarray, traded: int, change: int) -> int:
    if len(outlook.table):
        place = (
            cell_of(outlook.ranks, stock, traded, change) * len(outlook.power) * len(outlook.chips) + level
        )
        return outlook.floor[turn] + outlook.unit * outlook.table[turn, np.uint64(place)]
    gain = outlook.premium[turn, level] + outlook.worth[turn, traded] * change
    for product in range(len(outlook.caps)):
        gain += outlook.worth[turn, product] * stock[product]
    return outlook.floor[turn] + int(min(gain, LARGEST_GAIN))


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
    """The bottoms and tops of at most `count` bands that cover 0 to `most`; 0 has its own."""
    if most < count:
        return np.arange(most + 1), np.arange(most + 1)
    bottoms = np.unique(spacing(1, most + 1, count).round().astype(np.int64))
    return np.append(0, bottoms[:-1]), bottoms - 1


def _hires(terms: Terms) -> tuple[np.ndarray, np.ndarray]:
    """What one turn's hiring can add to power, in order, and the least cost and outlay for at least that."""
    part_time, full_time = map(_hires_of_role, terms.roles)
    both = (part_time[:, :, np.newaxis] + full_time[:, np.newaxis, :]).reshape(3, -1)
    both = both.take(both[0].argsort(), axis=1)
    costs = np.full((2, both.shape[1] + 1), UNLIMITED)
    costs[:, :-1] = np.minimum.accumulate(both[1:, ::-1], axis=1)[:, ::-1]
    return both[0], costs


def _hires_of_role(role: Record) -> np.ndarray:
    """Rows of power, cost and outlay. Where numbers are banded, a band's power comes at its least cost."""
    cost, settlement, power, most, per_turn = role.item()
    fewest, most = _bands(min(most, per_turn), HIRE_BANDS, np.geomspace)
    return np.array([most * power, fewest * (cost + settlement), fewest * cost])
