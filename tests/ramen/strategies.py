"""Hypothesis strategies for ramen instances that are small enough for brute force."""

from hypothesis import strategies as st

from core.games.ramen.instance import Ramen, Shop
from core.games.ramen.rules import is_legal


@st.composite
def shops(draw, largest=3, valued=False):
    width, height = draw(st.integers(1, largest)), draw(st.integers(1, largest))
    doors = [(x, y) for y in (height, -1) for x in range(width)]
    doors += [(x, y) for x in (-1, width) for y in range(height)]
    value = draw(st.none() | st.integers(1, 30)) if valued else None
    return Shop(width=width, height=height, door=draw(st.sampled_from(doors)), value=value)


@st.composite
def instances(draw, side=5, most_shops=4, largest=3):
    """Lots from 1 × 1, with one-cell-wide shops, twins, values and blocked cells."""
    sides = st.sampled_from([*range(side, 0, -1), *range(side, side // 2, -1)])
    width, height = draw(sides), draw(sides)
    cells = st.tuples(st.integers(0, width - 1), st.integers(0, height - 1))
    count = draw(st.sampled_from([most_shops, *range(most_shops, 0, -1)]))
    chosen = draw(st.lists(shops(largest, draw(st.booleans())), min_size=count, max_size=count))
    if draw(st.integers(0, 3)) == 3:
        chosen[-1] = chosen[0]
    return Ramen(
        width=width,
        height=height,
        rotations=draw(st.sampled_from([1, 2, 4])),
        blocked=draw(st.lists(cells, max_size=3)),
        shops=chosen,
    )


def steps(instance):
    """Any step on or just off the lot, legal or not."""
    return st.fixed_dictionaries(
        {
            "shop": st.integers(0, len(instance.shops) - 1),
            "x": st.integers(-1, instance.width),
            "y": st.integers(-1, instance.height),
            "turn": st.integers(0, instance.rotations - 1),
        }
    )


def legal_steps(instance, plan):
    candidates = (
        {"shop": shop, "x": x, "y": y, "turn": turn}
        for shop in range(len(instance.shops))
        for turn in range(instance.rotations)
        for y in range(instance.height)
        for x in range(instance.width)
    )
    return [step for step in candidates if is_legal(instance, [*plan, step])]


@st.composite
def legal_plans(draw, instance, longest=2):
    plan = []
    for _ in range(draw(st.integers(0, longest))):
        if choices := legal_steps(instance, plan):
            plan.append(draw(st.sampled_from(choices)))
    return plan


@st.composite
def positions(draw, longest=2, **sizes):
    """An instance and a legal plan to keep, which is often empty."""
    instance = draw(instances(**sizes))
    return instance, draw(legal_plans(instance, longest))
