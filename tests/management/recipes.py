"""A player who follows a recipe and never looks ahead. It measures whether a deal has to be read."""

from itertools import product
from typing import NamedTuple

from core.games.management import offers, rules
from core.games.management.instance import WAIT


class Recipe(NamedTuple):
    product: str
    staff: float  # the share of each kind of staff to hire
    chips: int
    # Flaws to plant.
    discount: int = 0  # taken off every ask
    idle_turns: frozenset[int] = frozenset()


def recipes(instance):
    """Every recipe without a planted flaw."""
    return [Recipe(*parts) for parts in product(instance.product_index, (0.25, 0.5, 0.75, 1), (0, 2))]


def play(instance, recipe):
    state, plan = rules.start(instance), []
    while state.turn < instance.turns:
        plan.append(_step(instance, rules.apply_cards(instance, state), recipe))
        state = rules.play(instance, state, plan[-1]).after
    return plan


def share_of_par(instance, plan, par):
    """0 for doing nothing, and 1 for par."""
    idle = rules.score(instance, rules.start(instance))
    return (rules.score(instance, rules.state_after(instance, plan)) - idle) / (par - idle)


def _step(instance, ready, recipe):
    if instance.calendar[ready.turn].closed or ready.turn + 1 in recipe.idle_turns:
        return WAIT
    return (
        _investment(instance, ready, recipe)
        or _purchase(instance, ready, recipe)
        or _sale(instance, ready, recipe)
        or WAIT
    )


def _lot(instance, staff, name):
    supply = instance.products[instance.product_index[name]].supply
    return min(
        limit for limit in (rules.power(instance, staff), supply, instance.storage) if limit is not None
    )


def _investment(instance, ready, recipe):
    """The first hire comes at once. The rest comes in the first half, if it leaves the cash for a lot."""
    if 2 * ready.turn >= instance.turns:
        return None
    wanted = rules.Staff(*(round(recipe.staff * role.max) for role in instance.roles))
    new = rules.Staff(
        *(min(role.per_turn, wanted[at] - ready.staff[at]) for at, role in enumerate(instance.roles))
    )
    spare = ready.cash
    if any(ready.staff):
        spare -= _lot(instance, ready.staff, recipe.product) * instance.cost_of(recipe.product)
    if any(new) and rules.hiring_cost(instance, new) <= spare:
        return {"do": "hire", **new._asdict()}
    if ready.chips < recipe.chips and instance.research.cost <= spare:
        return {"do": "research"}
    return None


def _purchase(instance, ready, recipe):
    """A full lot, when less than half of one is left."""
    is_low = 2 * sum(ready.stock) < _lot(instance, ready.staff, recipe.product)
    units = offers.most_to_buy(instance, ready, recipe.product)
    if is_low and units and ready.turn + 1 < instance.turns:
        return {"do": "buy", "units": units, "product": recipe.product}
    return None


def _sale(instance, ready, recipe):
    """The sale with the widest margin. On the last turn, any money is margin."""
    most, edge = offers.most_to_sell(instance, ready, recipe.product), rules.edge(instance, ready.chips, 0)
    cost = instance.cost_of(recipe.product) if ready.turn + 1 < instance.turns else 0
    margin, units, ask, region = max(
        (units * (ask - cost), units, ask, market.region)
        for market, demand in zip(instance.markets, instance.calendar[ready.turn].demand, strict=True)
        if market.product == recipe.product
        for units, ask in [offers.best_units_and_ask(demand, most, edge, cost)]
    )
    if margin <= 0:
        return None
    ask = max(1, ask - recipe.discount)
    return {"do": "sell", "units": units, "product": recipe.product, "region": region, "ask": ask}
