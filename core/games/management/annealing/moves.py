"""How annealing changes a candidate. A move edits `genes`, and returns the turns touched as (first, end)."""

from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined
from core.compiled.random_numbers import below
from core.games.management.annealing.genes import ACTION, AMOUNT, BUY, FLYERS, GENE_SIZE, HIRE, SELL, TARGET


class Choices(NamedTuple):
    """What a gene can hold."""

    first: int  # the first turn after the kept steps
    actions: int  # 3, or 4 with research
    products: int
    market_products: np.ndarray  # (markets,) the product of each
    plenty: int  # the largest amount, which asks for more than can ever be had
    flyers: int


@inlined
def change_one_turn(choices: Choices, genes: np.ndarray, random: np.ndarray) -> tuple[int, int]:
    """The original's only move."""
    turn = choices.first + below(random, len(genes) - choices.first)
    before = genes[turn - 1, ACTION] if turn > choices.first else -1
    amount = below(random, choices.plenty + 1)
    if turn == 0:
        _write(genes, turn, HIRE, 0, amount)
    elif before == BUY:
        _write(genes, turn, SELL, _market_for(choices, genes[turn - 1, TARGET], random), choices.plenty)
    else:
        action = SELL
        if turn + 1 < len(genes):
            action = below(random, choices.actions)
            while action == before or action == genes[turn + 1, ACTION]:
                action = below(random, choices.actions)
        _write(genes, turn, action, 0 if action == HIRE else _any_target(choices, action, random), amount)
    return turn, turn + 1


@inlined
def rework(choices: Choices, genes: np.ndarray, random: np.ndarray) -> tuple[int, int]:
    """A new wish for one turn, a new purchase with its sale, or one turn moved elsewhere."""
    turn = choices.first + below(random, len(genes) - choices.first)
    kind = below(random, 8)
    amount = choices.plenty if below(random, 2) else below(random, choices.plenty // 2 + 1)
    if kind < 2:
        action = below(random, choices.actions)
        _write(genes, turn, action, _any_target(choices, action, random), amount)
    elif kind == 2:
        genes[turn, AMOUNT] = (
            amount if below(random, 2) else max(0, genes[turn, AMOUNT] + below(random, 5) - 2)
        )
    elif kind == 3:
        genes[turn, TARGET] = _any_target(choices, genes[turn, ACTION], random)
        genes[turn, FLYERS] = below(random, choices.flyers + 1)
    elif kind < 6:
        market = below(random, len(choices.market_products))
        _write(genes, turn, BUY, choices.market_products[market], amount)
        sale = min(turn + (1 if below(random, 4) else 2), len(genes) - 1)
        _write(genes, sale, SELL, market, choices.plenty)
        return turn, sale + 1
    else:
        other = turn + below(random, 7) - 3 if kind == 6 else below(random, len(genes))
        other = min(max(other, choices.first), len(genes) - 1)
        _move_turn(genes, turn, other)
        return min(turn, other), max(turn, other) + 1
    return turn, turn + 1


@inlined
def _move_turn(genes: np.ndarray, source: int, destination: int) -> None:
    direction = 1 if destination > source else -1
    for field in range(GENE_SIZE):
        moved = genes[source, field]
        for turn in range(source, destination, direction):
            genes[turn, field] = genes[turn + direction, field]
        genes[destination, field] = moved


@inlined
def _write(genes: np.ndarray, turn: int, action: int, target: int, amount: int) -> None:
    genes[turn, ACTION], genes[turn, TARGET], genes[turn, AMOUNT], genes[turn, FLYERS] = (
        action,
        target,
        amount,
        0,
    )


@inlined
def _any_target(choices: Choices, action: int, random: np.ndarray) -> int:
    if action == SELL:
        return below(random, len(choices.market_products))
    return below(random, choices.products if action == BUY else 2)


@inlined
def _market_for(choices: Choices, product: int, random: np.ndarray) -> int:
    """One of the product's markets, each as likely; any market if it has none."""
    chosen, seen = 0, 0
    for market in range(len(choices.market_products)):
        if choices.market_products[market] == product:
            seen += 1
            if below(random, seen) == 0:
                chosen = market
    return chosen
