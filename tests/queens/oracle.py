"""Brute force that shares nothing with the game, and random boards to try it on."""

from itertools import combinations
from random import Random

from hypothesis import strategies as st

from core.games.queens.instance import Queens


def attack(queen, other):
    return abs(queen[1] - other[1]) in (0, abs(queen[0] - other[0]))


def cells(plan):
    return [(step["column"], step["row"]) for step in plan]


def steps(queens):
    return [{"column": column, "row": row} for column, row in queens]


def pairs(queens):
    return [pair for pair in combinations(sorted(queens), 2) if attack(*pair)]


def best_boards(instance, keep=()):
    """The fewest conflicts, and every way to place the other queens with so few."""
    settled = [*instance.fixed, *cells(keep)]
    columns = sorted(set(range(instance.size)) - {column for column, _ in settled})
    blocked = set(instance.blocked)

    def boards(placed, slack):
        if len(placed) == len(columns):
            yield placed
            return
        for row in range(instance.size):
            queen = (columns[len(placed)], row)
            made = sum(attack(queen, other) for other in settled + placed)
            if made <= slack and queen not in blocked:
                yield from boards([*placed, queen], slack - made)

    slack = 0
    while not (found := list(boards([], slack))):
        slack += 1
    return len(pairs(settled)) + slack, found


def position(random, size, waiting):
    """An instance, kept steps that leave that many queens to place, and a partly random attempt."""
    rows = [random.randrange(size) for _ in range(size)]
    density = random.choice([0, 0.2, 0.5, 0.8])
    blocked_rows = random.sample(range(size), random.choice([0, 0, 1, size // 2]))
    blocked = [
        (column, row)
        for column in range(size)
        for row in range(size)
        if row != rows[column] and (row in blocked_rows or random.random() < density)
    ]
    settled = random.sample(list(enumerate(rows)), size - waiting)
    split = random.randint(0, len(settled))
    instance = Queens(size=size, fixed=tuple(settled[:split]), blocked=tuple(blocked))
    near = [(column, random.choice([rows[column], random.randrange(size)])) for column in range(size)]
    return instance, steps(settled[split:]), steps(near[random.choice([0, 0, 2]) :])


@st.composite
def positions(draw, largest=9):
    size = draw(st.integers(1, largest))
    waiting = min(size, draw(st.sampled_from([6, 5, 4, 3, 2, 1, 0])))
    return position(Random(draw(st.integers(0, 2**32))), size, waiting)
