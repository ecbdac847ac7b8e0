"""An upper bound on the cash that a company can still gain, which guides and prunes the search.

It looks at a company's level and stock. A level is a band of power and a band of chips; the
company is credited with the top of each band, and hires at the least that any hire between two
bands can cost. Where there are few enough values, each has a band to itself.
"""

from collections.abc import Callable
from math import gcd
from typing import NamedTuple

import numpy as np

from core.games.management.terms import UNLIMITED, Record, Terms
from core.kernels import inlined

HIRE_BANDS = 64
LARGEST_GAIN = 2.0**61

Spacing = Callable[[int, int, int], np.ndarray]  # like np.linspace


class Levels(NamedTuple):
    """Level number = power band × len(chips) + chip band."""

    power: np.ndarray  # int64[band]: the top of each
    chips: np.ndarray  # int64[band]: the top of each
    hire_cost: np.ndarray  # int64[from band, to band], settlement included; UNLIMITED if impossible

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
    gains, costs = _hires(terms)
    needed = lowest[np.newaxis, :] - tops[:, np.newaxis]
    hire_cost = np.where(needed > 0, costs[np.searchsorted(gains, needed)], UNLIMITED)
    return Levels(tops, _bands(int(terms.rules["useful_chips"][0]), chip_bands, np.linspace)[1], hire_cost)


@inlined
def level_of(outlook: Outlook, power: int, chips: int) -> int:
    return _band_of(outlook.power, power) * len(outlook.chips) + _band_of(outlook.chips, chips)


@inlined
def cell_of(ranks: np.ndarray, stock: np.ndarray) -> int:
    """A stock's place among all that fit, in dictionary order.

    ranks[product, room] sums, over every smaller or equal room, the ways to stock the later products.
    """
    cell, room = 0, ranks.shape[1] - 1
    for product in range(len(ranks)):
        left = room - stock[product]
        cell += ranks[product, np.uint64(room)] - ranks[product, np.uint64(left)]
        room = left
    return cell


@inlined
def most_gain(outlook: Outlook, turn: int, level: int, stock: np.ndarray) -> int:
    if len(outlook.table):
        place = cell_of(outlook.ranks, stock) * len(outlook.power) * len(outlook.chips) + level
        return outlook.floor[turn] + outlook.unit * outlook.table[turn, np.uint64(place)]
    gain = outlook.premium[turn, level]
    for product in range(len(outlook.caps)):
        gain += outlook.worth[turn, product] * stock[product]
    return outlook.floor[turn] + int(min(gain, LARGEST_GAIN))


@inlined
def _band_of(tops: np.ndarray, value: int) -> int:
    low, high = 0, len(tops) - 1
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
    """What one turn's hiring can add to power, in order, and the least cost of at least that much."""
    (part_gains, part_costs), (full_gains, full_costs) = map(_hires_of_role, terms.roles)
    gains = np.add.outer(part_gains, full_gains).ravel()
    order = gains.argsort()
    costs = np.append(np.add.outer(part_costs, full_costs).ravel()[order], UNLIMITED)
    return gains[order], np.minimum.accumulate(costs[::-1])[::-1]


def _hires_of_role(role: Record) -> tuple[np.ndarray, np.ndarray]:
    cost, settlement, power, most, per_turn = role.item()
    fewest, most = _bands(min(most, per_turn), HIRE_BANDS, np.geomspace)
    return most * power, fewest * (cost + settlement)
