"""The random changes that simulated annealing tries: its neighbourhood.

A move edits the candidate in place. It returns (first, end), and has changed only the turns in
range(first, end).
"""

from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined
from core.compiled.random_numbers import below
from core.games.management.annealing.candidate import (
    ACTION,
    AMOUNT,
    BUY,
    FLYERS,
    HIRE,
    SELL,
    TARGET,
    WISH_SIZE,
)

NEW_WISH, NEW_AMOUNT, NEW_TARGET, NEW_PURCHASE_AND_SALE, SHIFT_NEARBY, SHIFT_ANYWHERE = range(6)
# `rich_move` draws one of these. The two kinds that bring in new steps are twice as likely as the others.
MOVE_KINDS = (
    NEW_WISH,
    NEW_WISH,
    NEW_AMOUNT,
    NEW_TARGET,
    NEW_PURCHASE_AND_SALE,
    NEW_PURCHASE_AND_SALE,
    SHIFT_NEARBY,
    SHIFT_ANYWHERE,
)
# Small changes lose little, so they can still be accepted at a low temperature.
MAX_AMOUNT_CHANGE = 2
MAX_NEARBY_SHIFT = 3  # in turns
# A sale usually follows its purchase at once. One time in this many it comes a turn later, which can
# avoid a closed turn or a low price.
LATE_SALE_ODDS = 4


class WishRanges(NamedTuple):
    """The values that a wish can hold."""

    first: int  # the first turn after the kept steps
    actions: int  # 3, or 4 with research
    products: int
    market_products: np.ndarray  # int64[market]: the product that it buys
    max_amount: int  # more than any step can use, so it means "as many as possible"
    flyers: int  # the most in one sale


@inlined
def change_one_turn(ranges: WishRanges, candidate: np.ndarray, random: np.ndarray) -> tuple[int, int]:
    """The original's only move: a new wish for one random turn.

    The first turn always hires. The last turn, and a turn after a purchase, sell. Any other turn gets an
    action that differs from those of both its neighbours.
    """
    turn = ranges.first + below(random, len(candidate) - ranges.first)
    before = candidate[turn - 1, ACTION] if turn > ranges.first else -1
    amount = below(random, ranges.max_amount + 1)
    if turn == 0:
        _write(candidate, turn, HIRE, 0, amount)
    elif before == BUY:
        market = _market_for(ranges, candidate[turn - 1, TARGET], random)
        _write(candidate, turn, SELL, market, ranges.max_amount)
    else:
        action = SELL
        if turn + 1 < len(candidate):
            action = below(random, ranges.actions)
            while action == before or action == candidate[turn + 1, ACTION]:
                action = below(random, ranges.actions)
        _write(candidate, turn, action, 0 if action == HIRE else _any_target(ranges, action, random), amount)
    return turn, turn + 1


@inlined
def rich_move(ranges: WishRanges, candidate: np.ndarray, random: np.ndarray) -> tuple[int, int]:
    """Change one turn's wish, write a purchase with its sale, or shift a wish to another turn."""
    turn = ranges.first + below(random, len(candidate) - ranges.first)
    kind = MOVE_KINDS[below(random, len(MOVE_KINDS))]
    amount = ranges.max_amount if below(random, 2) else below(random, ranges.max_amount // 2 + 1)
    if kind == NEW_WISH:
        action = below(random, ranges.actions)
        _write(candidate, turn, action, _any_target(ranges, action, random), amount)
    elif kind == NEW_AMOUNT:
        if not below(random, 2):
            amount = max(0, candidate[turn, AMOUNT] + _offset(random, MAX_AMOUNT_CHANGE))
        candidate[turn, AMOUNT] = amount
    elif kind == NEW_TARGET:
        candidate[turn, TARGET] = _any_target(ranges, candidate[turn, ACTION], random)
        candidate[turn, FLYERS] = below(random, ranges.flyers + 1)
    elif kind == NEW_PURCHASE_AND_SALE:
        market = below(random, len(ranges.market_products))
        _write(candidate, turn, BUY, ranges.market_products[market], amount)
        sale = min(turn + (1 if below(random, LATE_SALE_ODDS) else 2), len(candidate) - 1)
        _write(candidate, sale, SELL, market, ranges.max_amount)
        return turn, sale + 1
    else:
        if kind == SHIFT_NEARBY:
            other = turn + _offset(random, MAX_NEARBY_SHIFT)
        else:
            other = below(random, len(candidate))
        other = min(max(other, ranges.first), len(candidate) - 1)
        _move_turn(candidate, turn, other)
        return min(turn, other), max(turn, other) + 1
    return turn, turn + 1


@inlined
def _offset(random: np.ndarray, most: int) -> int:
    """A random number from -most to most."""
    return below(random, 2 * most + 1) - most


@inlined
def _move_turn(candidate: np.ndarray, source: int, destination: int) -> None:
    direction = 1 if destination > source else -1
    for field in range(WISH_SIZE):
        moved = candidate[source, field]
        for turn in range(source, destination, direction):
            candidate[turn, field] = candidate[turn + direction, field]
        candidate[destination, field] = moved


@inlined
def _write(candidate: np.ndarray, turn: int, action: int, target: int, amount: int) -> None:
    wish = candidate[turn]
    wish[ACTION], wish[TARGET], wish[AMOUNT], wish[FLYERS] = action, target, amount, 0


@inlined
def _any_target(ranges: WishRanges, action: int, random: np.ndarray) -> int:
    if action == SELL:
        return below(random, len(ranges.market_products))
    return below(random, ranges.products if action == BUY else 2)


@inlined
def _market_for(ranges: WishRanges, product: int, random: np.ndarray) -> int:
    """One of the product's markets at random, by reservoir sampling; market 0 if it has none."""
    chosen, seen = 0, 0
    for market in range(len(ranges.market_products)):
        if ranges.market_products[market] == product:
            seen += 1
            if below(random, seen) == 0:
                chosen = market
    return chosen
