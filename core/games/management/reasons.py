"""Why one step is better than another, in words.

Two steps of the same kind are compared directly. Otherwise the reason has two parts: the main weakness of
the player's step, and what the better step would have done. Every statement is computed from the rules.
"""

from typing import NamedTuple

from core.games.management import offers, rules
from core.games.management.describe import recruits
from core.games.management.instance import NO_AID, WAIT, Buy, Hire, Management, Sell, Step
from core.games.management.rules import Sale, State, Turn
from core.i18n import _

# How many turns ahead a reason looks for a sale. A much later sale would not explain this step.
LOOK_AHEAD = 4


class FutureSale(NamedTuple):
    """A sale of the present stock that a coming turn allows."""

    margin: int
    units: int
    ask: int
    region: str
    turn: int


def reason(instance: Management, state: State, step: Step, better: Step) -> str:
    yours, best = rules.play(instance, state, step), rules.play(instance, state, better)
    if contrast := _contrast(instance, yours, best):
        return _("Turn {turn}: {reason}", turn=state.turn + 1, reason=contrast)
    weakness, advantage = _weakness(instance, state, yours, best), _advantage(instance, state, best, yours)
    return _("Turn {turn}: {yours} {better}", turn=state.turn + 1, yours=weakness, better=advantage)


def _contrast(instance: Management, yours: Turn, best: Turn) -> str | None:
    step, better = yours.step, best.step
    if step["do"] == "hire" and better["do"] == "hire":
        return _contrast_hires(instance, step, better, yours.after, best.after)
    if step["do"] == "buy" and better["do"] == "buy" and step["product"] == better["product"]:
        if better["units"] > step["units"]:
            return _(
                "you bought {units} {product}; you had the cash, power and room for {best}.",
                best=better["units"],
                **step,
            )
        return _(
            "you bought {units} {product}; {best} would have done, and left {saved} more in cash.",
            best=better["units"],
            saved=best.money - yours.money,
            **step,
        )
    if step["do"] == "sell" and better["do"] == "sell" and step["product"] == better["product"]:
        assert yours.sale and best.sale
        return _contrast_sales(instance, step, better, yours.sale, best.sale)
    return None


def _contrast_hires(instance: Management, step: Hire, better: Hire, yours: State, best: State) -> str:
    facts = {
        "staff": recruits(step),
        "best": recruits(better),
        "power": rules.power(instance, yours.staff),
        "best_power": rules.power(instance, best.staff),
    }
    saved = _whole_cost(instance, step) - _whole_cost(instance, better)
    if rules.power(instance, best.staff) > rules.power(instance, yours.staff):
        return _(
            "you hired {staff}, for a power of {power}; {best} would have made it {best_power}.", **facts
        )
    if saved > 0:
        return _(
            "you hired {staff}, for a power of {power}; {best} would have made it {best_power}, "
            "and cost {saved} less with the settlement.",
            saved=saved,
            **facts,
        )
    if best.cash > yours.cash:
        return _(
            "you hired {staff}; {best} would have left {more} more in cash to trade with.",
            more=best.cash - yours.cash,
            **facts,
        )
    return _("you hired {staff}; {best} would have left better places to fill later.", **facts)


def _contrast_sales(instance: Management, step: Sell, better: Sell, yours: Sale, best: Sale) -> str:
    facts = {
        "product": step["product"],
        "region": instance.region_name(step["region"]),
        "sold": yours.sold,
        "ask": yours.ask,
    }
    facts |= {"best_sold": best.sold, "best_ask": best.ask}
    if best.market != yours.market:
        facts |= {
            "other": instance.region_name(better["region"]),
            "money": yours.money,
            "best_money": best.money,
        }
        if best.sold < yours.sold and best.money <= yours.money:
            return _(
                "you sold {sold} {product} in {region} for {money}; it was better to sell {best_sold} in "
                "{other} for {best_money}, and keep the rest for later.",
                **facts,
            )
        return _(
            "you sold {sold} {product} in {region} for {money}; {best_sold} in {other} would have "
            "brought {best_money}.",
            **facts,
        )
    if best.flyers > yours.flyers:
        return _(
            "you sold {sold} {product} in {region} at {ask}; {more} more on flyers would have sold "
            "{best_sold} at {best_ask}.",
            more=best.flyer_cost - yours.flyer_cost,
            **facts,
        )
    if best.flyers < yours.flyers:
        return _(
            "you sold {sold} {product} in {region} at {ask}; with {less} less on flyers, {best_sold} would "
            "have sold at {best_ask}.",
            less=yours.flyer_cost - best.flyer_cost,
            **facts,
        )
    if best.sold > yours.sold and best.ask == yours.ask:
        return _("you sold {sold} {product} in {region}; {best_sold} would have sold.", **facts)
    if best.sold > yours.sold:
        return _(
            "you sold {sold} {product} in {region} at {ask}; {best_sold} would have sold at {best_ask}.",
            **facts,
        )
    if best.sold == yours.sold:
        return _("you asked {ask} for {product} in {region}; as many would have sold at {best_ask}.", **facts)
    return _(
        "you sold {sold} {product} in {region} at {ask}; it was better to sell {best_sold} at {best_ask} "
        "and keep the rest for later.",
        **facts,
    )


def _weakness(instance: Management, state: State, yours: Turn, best: Turn) -> str:
    step = yours.step
    if step["do"] == "hire":
        return _hire_weakness(instance, state, step)
    if step["do"] == "buy":
        return _purchase_weakness(instance, yours.after, step, best)
    if step["do"] == "sell":
        assert yours.sale
        return _sale_weakness(instance, state, step, yours.sale)
    if step["do"] == "wait":
        return _("you waited.")
    if any(demand.rivals for day in instance.calendar[state.turn + 1 :] for demand in day.demand):
        return _("you spent the turn and {cost} on research.", cost=-yours.money)
    return _("you spent the turn and {cost} on research, with no rival left to beat.", cost=-yours.money)


def _hire_weakness(instance: Management, state: State, step: Hire) -> str:
    facts = {"staff": recruits(step), "cost": _whole_cost(instance, step)}
    if _next_open_turn(instance, state.turn + 1) is None:
        return _("you hired {staff}, with no turn left for them to work.", **facts)
    if instance.storage is not None and rules.power(instance, state.staff) >= instance.storage:
        return _("you hired {staff}, though your power already covered all that you can store.", **facts)
    return _("you spent the turn hiring {staff}, who cost {cost} with the settlement.", **facts)


def _purchase_weakness(instance: Management, after: State, step: Buy, best: Turn) -> str:
    open_turn = _next_open_turn(instance, after.turn)
    if open_turn is None:
        return _("you bought {units} {product}, with no turn left to sell in.", **step)
    product = instance.product_index[step["product"]]
    spoiled = sum(day.spoil[product] for day in instance.calendar[after.turn : open_turn + 1])
    if spoiled:
        lost = min(spoiled, after.stock[product])
        return _(
            "you bought {units} {product}, and would lose {lost} before your next sale.", lost=lost, **step
        )
    future = _best_future_sale(instance, after, step["product"])
    if future is None:
        return _("you bought {units} {product}, which no market would soon take above cost.", **step)
    if best.sale:
        return _("you bought {units} {product} while you had stock waiting to be sold.", **step)
    other = (
        _best_future_sale(instance, best.after, best.step["product"]) if best.step["do"] == "buy" else None
    )
    if other and other.margin > future.margin:
        return _(
            "you bought {units} {product}, whose best sale soon after makes only {margin}.",
            margin=future.margin,
            **step,
        )
    cost = step["units"] * instance.cost_of(step["product"])
    return _("you spent the turn and {cost} on {units} {product}.", cost=cost, **step)


def _sale_weakness(instance: Management, state: State, step: Sell, sale: Sale) -> str:
    cost = instance.cost_of(step["product"])
    facts = {"product": step["product"], "region": instance.region_name(step["region"]), **sale._asdict()}
    if sale.sold < sale.offered:
        return _("you offered {offered} {product} in {region} at {ask}, and {sold} sold.", **facts)
    future = _best_future_sale(instance, rules.play(instance, state, WAIT).after, step["product"])
    if future and future.ask > sale.ask and future.margin > sale.money - sale.sold * cost:
        return _(
            "you sold {sold} {product} at {ask}, though {later_region} would take {units} at {later_ask} "
            "on turn {turn}.",
            later_region=future.region,
            units=future.units,
            later_ask=future.ask,
            turn=future.turn,
            **facts,
        )
    if sale.ask <= cost:
        return _(
            "you sold {sold} {product} in {region} at {ask}, having paid {cost} each.", cost=cost, **facts
        )
    margin = sale.money - sale.sold * cost
    return _("you sold {sold} {product} in {region}, for a margin of {margin}.", margin=margin, **facts)


def _advantage(instance: Management, state: State, best: Turn, yours: Turn) -> str:
    step = best.step
    if step["do"] == "hire":
        return _(
            "Hiring {staff} was better: it takes your power from {power} to {more}.",
            staff=recruits(step),
            power=rules.power(instance, state.staff),
            more=rules.power(instance, best.after.staff),
        )
    if step["do"] == "buy":
        return _purchase_advantage(instance, best.after, step)
    if step["do"] == "sell":
        assert best.sale
        return _sale_advantage(instance, best.after, step, best.sale)
    if step["do"] == "research":
        edge = (instance.research or NO_AID).edge
        return _(
            "Research was better: a chip lets you ask {edge} more against every rival to come.", edge=edge
        )
    if yours.sale:
        return _("Waiting was better: it keeps the stock for a later sale.")
    return _("Waiting was better: it costs nothing.")


def _purchase_advantage(instance: Management, after: State, step: Buy) -> str:
    future = _best_future_sale(instance, after, step["product"])
    if future is None:
        return _("Buying {units} {product} was better, to have it in stock for later.", **step)
    return _(
        "Buying {bought} {product} was better: {region} takes {units} at {ask} on turn {turn}, "
        "for a margin of {margin}.",
        bought=step["units"],
        product=step["product"],
        **future._asdict(),
    )


def _sale_advantage(instance: Management, after: State, step: Sell, sale: Sale) -> str:
    facts = {
        "sold": sale.sold,
        "product": step["product"],
        "region": instance.region_name(step["region"]),
        "money": sale.money,
    }
    open_turn = _next_open_turn(instance, after.turn)
    if open_turn is None:
        return _(
            "Selling {sold} {product} in {region} for {money} was better: unsold stock ends up worthless.",
            **facts,
        )
    if instance.calendar[after.turn].spoil[instance.product_index[step["product"]]]:
        return _(
            "Selling {sold} {product} in {region} for {money} was better: some spoils next turn.", **facts
        )
    rise = instance.calendar[after.turn - 1].demand[sale.market].price - instance.markets[sale.market].price
    if rise > 0 and sale.ask > instance.markets[sale.market].price:
        return _(
            "Selling {sold} {product} in {region} for {money} was better: the price is up {rise} this turn.",
            rise=rise,
            **facts,
        )
    margin = sale.money - sale.sold * instance.cost_of(step["product"])
    if margin <= 0:
        return _(
            "Selling {sold} {product} in {region} was better: it turns stock into {money} in cash.", **facts
        )
    return _(
        "Selling {sold} {product} in {region} was better, for a margin of {margin}.", margin=margin, **facts
    )


def _whole_cost(instance: Management, step: Hire) -> int:
    return rules.hiring_cost(instance, rules.hired(step)) + rules.settlement(instance, rules.hired(step))


def _next_open_turn(instance: Management, first: int) -> int | None:
    return next((turn for turn in range(first, instance.turns) if not instance.calendar[turn].closed), None)


def _best_future_sale(instance: Management, state: State, product: str) -> FutureSale | None:
    """The sale of this stock with the largest margin in the next few turns, without flyers, if any."""
    cost, total_edge, futures = instance.cost_of(product), rules.edge(instance, state.chips, 0), []
    for day in instance.calendar[state.turn : state.turn + LOOK_AHEAD]:
        state = rules.play(instance, state, WAIT).after
        most = 0 if day.closed else offers.most_to_sell(instance, state, product)
        for market, demand in zip(instance.markets, day.demand, strict=True):
            units, ask = (
                offers.best_units_and_ask(demand, most, total_edge, cost)
                if market.product == product
                else (0, 0)
            )
            if ask > cost:
                futures.append(
                    FutureSale(
                        units * (ask - cost), units, ask, instance.region_name(market.region), state.turn
                    )
                )
    return max(futures, key=lambda future: future.margin, default=None)
