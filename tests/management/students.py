"""Flaws to plant in a recipe, and a player who changes a recipe as a lesson says."""

from collections.abc import Callable
from typing import NamedTuple

from core.games.management.margins import product_margins

STAFFS = (0.25, 0.5, 0.75, 1)


class Flaw(NamedTuple):
    name: str
    cause: str
    plant: Callable  # (instance, good recipe, random) -> the flawed recipes


def _changing(field, choices):
    return lambda instance, good, random: [
        good._replace(**{field: value}) for value in choices(instance, good)
    ]


def _with_idle_turns(instance, good, random):
    turns = range(1, instance.turns + 1)
    return [good._replace(idle_turns=frozenset(random.sample(turns, count))) for count in (2, 4, 6)]


FLAWS = (
    Flaw("wrong product", "products", _changing("product", lambda deal, good: deal.product_index)),
    Flaw(
        "too many staff",
        "staff",
        _changing("staff", lambda deal, good: [s for s in STAFFS if s > good.staff]),
    ),
    Flaw(
        "too few staff", "staff", _changing("staff", lambda deal, good: [s for s in STAFFS if s < good.staff])
    ),
    Flaw(
        "needless research", "research", _changing("chips", lambda deal, good: () if good.chips else (2, 3))
    ),
    Flaw("missing research", "research", _changing("chips", lambda deal, good: (0,))),
    Flaw("selling too cheaply", "pricing", _changing("discount", lambda deal, good: (2, 4, 6))),
    Flaw("idle turns", "idle", _with_idle_turns),
)


def after_lesson(instance, habit, cause):
    """Applies the advice to this deal's board. A recipe cannot follow advice on timing or flyers."""
    if cause.name == "products":
        offered = product_margins(instance)
        return habit._replace(product=max(offered, key=offered.get))
    if cause.name == "staff":
        lot = instance.products[instance.product_index[habit.product]].supply
        return habit._replace(staff=min(STAFFS, key=lambda share: abs(share * instance.full_power - lot)))
    if cause.name == "research" and "chip" in cause.lesson():
        rivals = {
            card.turn for card in instance.cards if card.kind == "rival" and card.product == habit.product
        }
        return habit._replace(chips=2 if 2 * len(rivals) > instance.turns else 0)
    return habit
