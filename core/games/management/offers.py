"""What a player can do on the coming turn, and what each choice would lead to.

A tap sends a wish: a step whose amounts may be left out or be "most". Two examples are
{"do": "buy", "product": "A"} and {"do": "hire", "full_time": "most"}. This module fills in the largest
legal amounts. If no amount is legal it tries the smallest, so that the referee gives the reason.
Every `state` here is from before the coming turn's cards.
"""

from typing import Any, NamedTuple

from core.contract.errors import IllegalStep
from core.contract.schema import validate
from core.games.management import rules
from core.games.management.instance import STEP_TYPE, Demand, Hire, Management, Sell, Step
from core.games.management.rules import Staff, State, Turn
from core.i18n import _

MOST = "most"
ALMOST_FREE = 0.1  # stands for a cost of 0 in a division; it is below every other cost


class Offer(NamedTuple):
    """Either what a tap would do, or why it cannot."""

    turn: Turn | None
    why_not: str | None


class Offers(NamedTuple):
    hire: tuple[Offer, ...]  # part-timers, then full-timers
    buy: tuple[Offer, ...]  # by product
    sell: tuple[Offer, ...]  # by market
    research: Offer


def offers(instance: Management, state: State) -> Offers:
    def tap(**wish: str) -> Offer:
        return offer(instance, state, wish)

    return Offers(
        (tap(do="hire", part_time=MOST), tap(do="hire", full_time=MOST)),
        tuple(tap(do="buy", product=product.name) for product in instance.products),
        tuple(tap(do="sell", product=market.product, region=market.region) for market in instance.markets),
        tap(do="research"),
    )


def offer(instance: Management, state: State, wish: Any) -> Offer:
    try:
        return Offer(preview(instance, state, wish), None)
    except IllegalStep as fault:
        return Offer(None, fault.reason)


def preview(instance: Management, state: State, wish: Any) -> Turn:
    """The turn that a wish stands for. Raises InvalidInput or IllegalStep."""
    unstated = _unstated(wish)
    step: Step = validate(STEP_TYPE, wish | dict.fromkeys(unstated, 0) if unstated else wish)
    if unstated:
        ready = rules.apply_cards(instance, state)
        if step["do"] == "hire":
            step = _largest_hire(instance, ready, step, unstated)
        elif step["do"] == "buy":
            step["units"] = max(1, most_to_buy(instance, ready, step["product"]))
        elif step["do"] == "sell":
            step["units"] = _units_to_offer(instance, ready, step)
    return rules.play(instance, state, step)


def most_to_buy(instance: Management, ready: State, name: str) -> int:
    """`ready` is the state after the turn's cards, here and in `most_to_sell`."""
    product = instance.products[rules.product_named(instance, ready, name)]
    room = None if instance.storage is None else instance.storage - sum(ready.stock)
    limits = (rules.power(instance, ready.staff), product.supply, room)
    return _affordable(ready.cash, product.cost, min(limit for limit in limits if limit is not None))


def most_to_sell(instance: Management, ready: State, name: str) -> int:
    return min(rules.power(instance, ready.staff), ready.stock[rules.product_named(instance, ready, name)])


def best_units_and_ask(demand: Demand, most: int, total_edge: int, cost: int) -> tuple[int, int]:
    """The (units, ask) with the largest margin; (0, 0) if nothing sells.

    If no sale has a margin, it is the one that brings the most money. Only the full price, and the asks
    that exactly match a rival's bid, can be best.
    """
    sales, room = [(0, 0)], demand.volume
    for bid, units in (*demand.rivals, (demand.price, 0)):
        ask = min(demand.price, bid + total_edge)
        sold = most if room is None else min(most, room)
        if ask >= 1 and sold >= 1:
            sales.append((sold, ask))
        room = None if room is None else room - units
    return max(sales, key=lambda sale: (max(0, sale[0] * (sale[1] - cost)), sale[0] * sale[1], sale[1]))


def _unstated(wish: Any) -> list[str]:
    if not isinstance(wish, dict):
        return []
    if wish.get("do") in ("buy", "sell"):
        return ["units"] if wish.get("units") in (None, MOST) else []
    if wish.get("do") != "hire":
        return []
    neither = all(wish.get(role) is None for role in Staff._fields)
    return [role for role in Staff._fields if neither or wish.get(role) == MOST]


def _affordable(cash: int, cost: int, wanted: int) -> int:
    if cash < 0:
        return 0
    return min(wanted, cash // cost) if cost else wanted


def _largest_hire(instance: Management, ready: State, step: Hire, unstated: list[str]) -> Hire:
    """The largest legal hire. If cash cannot pay for both roles, the cheaper power is hired first."""
    roles, new = instance.roles, list(rules.hired(step))
    order = sorted(
        map(Staff._fields.index, unstated), key=lambda at: -roles[at].power / (roles[at].cost or ALMOST_FREE)
    )
    for at in order:
        cash = ready.cash - rules.hiring_cost(instance, Staff(*new))
        new[at] = _affordable(cash, roles[at].cost, min(roles[at].per_turn, roles[at].max - ready.staff[at]))
    if not any(new):
        new[next((at for at in order if ready.staff[at] < roles[at].max), order[0])] = 1
    return {"do": "hire", "part_time": new[0], "full_time": new[1]}


def _units_to_offer(instance: Management, ready: State, step: Sell) -> int:
    day = instance.calendar[ready.turn]
    demand = day.demand[rules.market_named(instance, ready, step["region"], step["product"])]
    most = most_to_sell(instance, ready, step["product"])
    total_edge = rules.edge(instance, ready.chips, max(0, step.get("flyers") or 0))
    if (ask := step.get("ask")) is not None:
        return max(1, rules.units_sold(demand, most, ask - total_edge) or most)
    # Stock kept past the last turn is worth nothing, so then its cost no longer counts.
    cost = instance.cost_of(step["product"]) if ready.turn + 1 < instance.turns else 0
    units, _ask = best_units_and_ask(demand, most, total_edge, cost)
    if most and not units and demand.price >= 1 and not day.closed:
        raise rules.refusal(
            ready,
            _(
                "No buyers are left for you in {region} this turn.",
                region=instance.region_name(step["region"]),
            ),
        )
    return max(1, units)
