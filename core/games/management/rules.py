"""The rules: a turn's cards, then one step, and at the end the settlement."""

from collections.abc import Sequence
from operator import sub
from typing import NamedTuple

from core.contract.errors import IllegalStep
from core.contract.schema import quoted
from core.games.management.instance import NO_AID, WAIT, Buy, Demand, Hire, Management, Role, Sell, Step
from core.i18n import _


class Staff(NamedTuple):
    part_time: int = 0
    full_time: int = 0


class State(NamedTuple):
    turn: int  # turns played, so also the index of the coming Day
    cash: int
    staff: Staff
    chips: int
    stock: tuple[int, ...]  # by product


class Sale(NamedTuple):
    market: int
    offered: int
    sold: int
    ask: int
    competing: int  # the ask, less the edge of chips and flyers
    flyers: int
    flyer_cost: int

    @property
    def money(self) -> int:
        return self.sold * self.ask - self.flyer_cost


class Turn(NamedTuple):
    """What one turn did."""

    step: Step
    fee: int
    spoiled: tuple[int, ...]  # units really lost, by product
    money: int  # what the step brought in; negative for spending
    sale: Sale | None
    after: State


def start(instance: Management) -> State:
    return State(0, instance.funds, Staff(), 0, (0,) * len(instance.products))


def power(instance: Management, staff: Staff) -> int:
    return staff.part_time * instance.part_time.power + staff.full_time * instance.full_time.power


def settlement(instance: Management, staff: Staff) -> int:
    return staff.part_time * instance.part_time.settlement + staff.full_time * instance.full_time.settlement


def hiring_cost(instance: Management, staff: Staff) -> int:
    return staff.part_time * instance.part_time.cost + staff.full_time * instance.full_time.cost


def score(instance: Management, state: State) -> int:
    """The score if every turn still to come is a wait."""
    fees = sum([day.fee for day in instance.calendar[state.turn :]])
    return state.cash - fees - settlement(instance, state.staff)


def ledger(instance: Management, plan: Sequence[Step]) -> list[Turn]:
    """What each step of a plan did. Raises IllegalStep."""
    state, turns = start(instance), []
    for step in plan:
        turn = play(instance, state, step)
        turns.append(turn)
        state = turn.after
    return turns


def played_out(instance: Management, plan: Sequence[Step]) -> list[Turn]:
    """The ledger of the whole game, with the waits that follow the plan's end."""
    return ledger(instance, [*plan, *[WAIT] * (instance.turns - len(plan))])


def state_after(instance: Management, plan: Sequence[Step]) -> State:
    return ledger(instance, plan)[-1].after if plan else start(instance)


def apply_cards(instance: Management, state: State) -> State:
    """The company as the player finds it on the coming turn: fees paid, and spoiled stock gone."""
    if state.turn >= instance.turns:
        raise refusal(state, _("The game ended with turn {last}.", last=instance.turns))
    day = instance.calendar[state.turn]
    if not day.fee and not any(day.spoil):
        return state
    stock = tuple([max(0, held - lost) for held, lost in zip(state.stock, day.spoil, strict=True)])
    return State(state.turn, state.cash - day.fee, state.staff, state.chips, stock)


def play(instance: Management, state: State, step: Step) -> Turn:
    """One whole turn: its cards, then the step. Raises IllegalStep."""
    ready = apply_cards(instance, state)
    _turn, cash, staff, chips, stock = ready
    money, sale = 0, None
    if step["do"] != "wait" and instance.calendar[state.turn].closed:
        raise refusal(state, _("The company is closed this turn, so you can only wait."))
    if step["do"] == "sell":
        sale = _sell(instance, ready, step)
        money, stock = sale.money, restocked(stock, instance.product_index[step["product"]], -sale.sold)
    elif step["do"] == "buy":
        money, stock = _buy(instance, ready, step)
    elif step["do"] == "hire":
        money, staff = _hire(instance, ready, step)
    elif step["do"] == "research":
        money, chips = _research(instance, ready), chips + 1
    spoiled = tuple(map(sub, state.stock, ready.stock))
    after = State(state.turn + 1, cash + money, staff, chips, stock)
    return Turn(step, state.cash - cash, spoiled, money, sale, after)


def edge(instance: Management, chips: int, flyers: int) -> int:
    """How far the competing price lies below the ask."""
    return chips * (instance.research or NO_AID).edge + flyers * (instance.flyers or NO_AID).edge


def units_sold(demand: Demand, offered: int, competing: int) -> int:
    if demand.volume is None:
        return offered
    ahead = sum([rival.units for rival in demand.rivals if rival.bid < competing])
    return max(0, min(offered, demand.volume - ahead))


def highest_ask(demand: Demand, offered: int, total_edge: int) -> int | None:
    """The highest ask at which all the units sell, given the seller's edge, if there is one."""
    ask = demand.price
    if demand.volume is not None:
        spare = demand.volume - offered
        if spare < 0:
            return None
        for rival in demand.rivals:
            spare -= rival.units
            if spare < 0:
                ask = min(ask, rival.bid + total_edge)
                break
    return ask if ask >= 1 else None


def restocked(stock: tuple[int, ...], product: int, change: int) -> tuple[int, ...]:
    return (*stock[:product], stock[product] + change, *stock[product + 1 :])


def refusal(state: State, reason: str) -> IllegalStep:
    return IllegalStep(state.turn + 1, reason)


def product_named(instance: Management, state: State, name: str) -> int:
    if name not in instance.product_index:
        raise refusal(state, _("There is no product {name}.", name=quoted(name)))
    return instance.product_index[name]


def market_named(instance: Management, state: State, region: str, product: str) -> int:
    if (region, product) not in instance.market_index:
        reason = _(
            "There is no market for {product} in {region}.", product=quoted(product), region=quoted(region)
        )
        raise refusal(state, reason)
    return instance.market_index[region, product]


def hired(step: Hire) -> Staff:
    return Staff(step.get("part_time") or 0, step.get("full_time") or 0)


def _hire(instance: Management, state: State, step: Hire) -> tuple[int, Staff]:
    new = hired(step)
    if min(new) < 0:
        raise refusal(state, _("You cannot hire a negative number of people."))
    if max(new) == 0:
        raise refusal(state, _("Hire at least one person."))
    staff = Staff(state.staff.part_time + new.part_time, state.staff.full_time + new.full_time)
    _check_role(state, instance.part_time, _("Part-timers"), new.part_time, staff.part_time)
    _check_role(state, instance.full_time, _("Full-timers"), new.full_time, staff.full_time)
    return _paid(state, hiring_cost(instance, new)), staff


def _check_role(state: State, role: Role, title: str, new: int, total: int) -> None:
    if total > role.max:
        raise refusal(state, _("{role}: you can employ at most {limit}.", role=title, limit=role.max))
    if new > role.per_turn:
        reason = _("{role}: you can hire at most {limit} in one turn.", role=title, limit=role.per_turn)
        raise refusal(state, reason)


def _buy(instance: Management, state: State, step: Buy) -> tuple[int, tuple[int, ...]]:
    index, units = product_named(instance, state, step["product"]), step["units"]
    product = instance.products[index]
    _check_handling(instance, state, units)
    if product.supply is not None and units > product.supply:
        reason = _(
            "One purchase of {product} is at most {limit}.", product=product.name, limit=product.supply
        )
        raise refusal(state, reason)
    if instance.storage is not None and units > (room := instance.storage - sum(state.stock)):
        reason = _("Storage has room for only {room} more.", room=room) if room else _("Storage is full.")
        raise refusal(state, reason)
    return _paid(state, units * product.cost), restocked(state.stock, index, units)


def _sell(instance: Management, state: State, step: Sell) -> Sale:
    market = market_named(instance, state, step["region"], step["product"])
    units, flyers, aid = step["units"], step.get("flyers") or 0, instance.flyers or NO_AID
    held = state.stock[instance.product_index[step["product"]]]
    if held == 0:
        raise refusal(state, _("You have no {product} in stock.", product=step["product"]))
    _check_handling(instance, state, units)
    if units > held:
        raise refusal(
            state, _("You have only {held} {product} in stock.", held=held, product=step["product"])
        )
    if flyers and not aid.max:
        raise refusal(state, _("This game has no flyers."))
    if not 0 <= flyers <= aid.max:
        raise refusal(state, _("A sale can use from 0 to {limit} flyers.", limit=aid.max))
    demand, total_edge = instance.calendar[state.turn].demand[market], edge(instance, state.chips, flyers)
    ask = _ask(instance, state, step, demand, total_edge)
    sold = units_sold(demand, units, ask - total_edge)
    return Sale(market, units, sold, ask, ask - total_edge, flyers, flyers * aid.cost)


def _ask(instance: Management, state: State, step: Sell, demand: Demand, total_edge: int) -> int:
    region, ask = instance.region_name(step["region"]), step.get("ask")
    if demand.price < 1:
        reason = _("{region} pays nothing for {product} this turn.", region=region, product=step["product"])
        raise refusal(state, reason)
    if ask is None:
        ask = highest_ask(demand, step["units"], total_edge)
    if ask is None:
        reason = _(
            "There is no ask at which all {units} sell in {region}. Offer fewer, or state an ask.",
            units=step["units"],
            region=region,
        )
        raise refusal(state, reason)
    if not 1 <= ask <= demand.price:
        reason = _("The ask must be from 1 to this turn's price, which is {price}.", price=demand.price)
        raise refusal(state, reason)
    return ask


def _research(instance: Management, state: State) -> int:
    aid = instance.research or NO_AID
    if not aid.max:
        raise refusal(state, _("This game has no research."))
    if state.chips >= aid.max:
        raise refusal(state, _("Research chips: you can hold at most {limit}.", limit=aid.max))
    return _paid(state, aid.cost)


def _check_handling(instance: Management, state: State, units: int) -> None:
    if units < 1:
        raise refusal(state, _("Trade at least 1 unit."))
    most = power(instance, state.staff)
    if most == 0:
        raise refusal(state, _("Your power is 0. Hire staff first."))
    if units > most:
        reason = _(
            "Your power is {power}, so you cannot handle {units} in one turn.", power=most, units=units
        )
        raise refusal(state, reason)


def _paid(state: State, cost: int) -> int:
    if cost > state.cash:
        raise refusal(state, _("That costs {cost}, and your cash is {cash}.", cost=cost, cash=state.cash))
    return -cost
