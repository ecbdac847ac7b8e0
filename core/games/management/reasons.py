"""Why one step is better than another, in words.

Two steps of the same kind are compared directly. Otherwise the reason has two parts: the main weakness of
the player's step, and what the better step would have done. Every statement is computed from the rules,
and a sale is always named with its ask and flyers, so that a player can make it.
"""

from typing import NamedTuple

from core.games.management import offers, rules
from core.games.management.describe import recruits
from core.games.management.instance import NO_AID, WAIT, Buy, Hire, Management, Step
from core.games.management.outlook import margin_of, whole_cost
from core.games.management.rules import Sale, State, Turn
from core.games.management.sales import good_sales, product_of, sale_in_words
from core.i18n import _

# How many turns ahead a reason looks for a sale. A much later sale would not explain this step.
LOOK_AHEAD = 4


class FutureSale(NamedTuple):
    """A sale of the present stock that a coming turn allows."""

    turn: int  # from 1
    sale: Sale
    margin: int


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
    if yours.sale and best.sale and product_of(instance, yours.sale) == product_of(instance, best.sale):
        return _contrast_sales(instance, best.after, yours.sale, best.sale)
    return None


def _contrast_hires(instance: Management, step: Hire, better: Hire, yours: State, best: State) -> str:
    facts = {
        "staff": recruits(step),
        "best": recruits(better),
        "power": rules.power(instance, yours.staff),
        "best_power": rules.power(instance, best.staff),
    }
    saved = whole_cost(instance, rules.hired(step)) - whole_cost(instance, rules.hired(better))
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
    return _("you hired {staff}; it was better to hire {best}.", **facts)


def _contrast_sales(instance: Management, after: State, yours: Sale, best: Sale) -> str:
    facts = {"yours": sale_in_words(instance, yours), "best": sale_in_words(instance, best)}
    money = {"money": yours.money, "best_money": best.money}
    if best.money > yours.money:
        return _(
            "you sold {yours}, which brought {money}; {best} would have brought {best_money}.",
            **facts,
            **money,
        )
    if best.sold < yours.sold and _can_sell_later(instance, after, product_of(instance, best)):
        return _("you sold {yours}; it was better to sell {best}, and keep the rest for later.", **facts)
    return _("you sold {yours}; it was better to sell {best}.", **facts)


def _weakness(instance: Management, state: State, yours: Turn, best: Turn) -> str:
    step = yours.step
    if step["do"] == "hire":
        return _hire_weakness(instance, state, step)
    if step["do"] == "buy":
        return _purchase_weakness(instance, yours.after, step, best)
    if yours.sale:
        return _sale_weakness(instance, state, yours.sale)
    if step["do"] == "wait":
        return _("you waited.")
    if any(demand.rivals for day in instance.calendar[state.turn + 1 :] for demand in day.demand):
        return _("you spent the turn and {cost} on research.", cost=-yours.money)
    return _("you spent the turn and {cost} on research, with no rival left to beat.", cost=-yours.money)


def _hire_weakness(instance: Management, state: State, step: Hire) -> str:
    facts = {"staff": recruits(step), "cost": whole_cost(instance, rules.hired(step))}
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
    # Stock from before this purchase would have spoiled anyway.
    if (lost := min(step["units"], spoiled - (after.stock[product] - step["units"]))) > 0:
        return _(
            "you bought {units} {product}, and would lose {lost} before your next sale.", lost=lost, **step
        )
    if best.sale:
        return _("you bought {units} {product} while you had stock waiting to be sold.", **step)
    future, last = (
        _best_future_sale(instance, after, step["product"]),
        min(instance.turns, after.turn + LOOK_AHEAD),
    )
    if future is None:
        return _(
            "you bought {units} {product}; as your company stood, no sale of that stock by turn {last} "
            "has a margin.",
            last=last,
            **step,
        )
    other = (
        _best_future_sale(instance, best.after, best.step["product"]) if best.step["do"] == "buy" else None
    )
    if other and other.margin > future.margin:
        return _(
            "you bought {units} {product}; as your company stood, that stock's best sale by turn {last} "
            "has a margin of {margin}.",
            last=last,
            margin=future.margin,
            **step,
        )
    cost = step["units"] * instance.cost_of(step["product"])
    return _("you spent the turn and {cost} on {units} {product}.", cost=cost, **step)


def _sale_weakness(instance: Management, state: State, sale: Sale) -> str:
    product, words, margin = (
        product_of(instance, sale),
        sale_in_words(instance, sale),
        margin_of(instance, sale),
    )
    if sale.sold < sale.offered:
        return _(
            "you offered {offered} {product} in {region} at {ask}, and {sold} sold.",
            product=product,
            region=instance.region_name(instance.markets[sale.market].region),
            **sale._asdict(),
        )
    future = _best_future_sale(instance, rules.play(instance, state, WAIT).after, product)
    if future and future.sale.ask > sale.ask and future.margin > margin:
        return _(
            "you sold {sale}, though on turn {turn} you could have sold {later}.",
            sale=words,
            turn=future.turn,
            later=sale_in_words(instance, future.sale),
        )
    if sale.ask <= (cost := instance.cost_of(product)):
        return _("you sold {sale}, having paid {cost} each.", sale=words, cost=cost)
    return _("you sold {sale}, for a margin of {margin}.", sale=words, margin=margin)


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
    if best.sale:
        return _sale_advantage(instance, best.after, best.sale)
    if step["do"] == "research":
        edge = (instance.research or NO_AID).edge
        return _("Research was better: against rivals, a chip adds up to {edge} to your ask.", edge=edge)
    if yours.sale and _can_sell_later(instance, best.after, product_of(instance, yours.sale)):
        return _("Waiting was better: it keeps the stock for a later sale.")
    return _("Waiting was better: it costs nothing.")


def _purchase_advantage(instance: Management, after: State, step: Buy) -> str:
    if future := _best_future_sale(instance, after, step["product"]):
        return _(
            "Buying {units} {product} was better: on turn {turn} you could sell {sale}, "
            "for a margin of {margin}.",
            turn=future.turn,
            sale=sale_in_words(instance, future.sale),
            margin=future.margin,
            **step,
        )
    if _can_sell_later(instance, after, step["product"]):
        return _("Buying {units} {product} was better, to have it in stock for later.", **step)
    return _("Buying {units} {product} was better.", **step)


def _sale_advantage(instance: Management, after: State, sale: Sale) -> str:
    words, market = sale_in_words(instance, sale), instance.markets[sale.market]
    if _next_open_turn(instance, after.turn) is None:
        return _("Selling {sale} was better: unsold stock ends up worthless.", sale=words)
    if instance.calendar[after.turn].spoil[instance.product_index[market.product]]:
        return _("Selling {sale} was better: some spoils next turn.", sale=words)
    if sale.ask > market.price:
        rise = instance.calendar[after.turn - 1].demand[sale.market].price - market.price
        return _("Selling {sale} was better: the price is up {rise} this turn.", sale=words, rise=rise)
    if (margin := margin_of(instance, sale)) > 0:
        return _("Selling {sale} was better, for a margin of {margin}.", sale=words, margin=margin)
    return _("Selling {sale} was better: it turns stock into {money} in cash.", sale=words, money=sale.money)


def _next_open_turn(instance: Management, first: int) -> int | None:
    return next((turn for turn in range(first, instance.turns) if not instance.calendar[turn].closed), None)


def _can_sell_later(instance: Management, state: State, product: str) -> bool:
    """Whether another turn is open, and some of this stock lasts until then."""
    open_turn, index = _next_open_turn(instance, state.turn), instance.product_index[product]
    if open_turn is None:
        return False
    return state.stock[index] > sum(day.spoil[index] for day in instance.calendar[state.turn : open_turn + 1])


def _best_future_sale(instance: Management, state: State, product: str) -> FutureSale | None:
    """The sale of this stock with the widest margin in the next few turns, if any has a margin."""
    futures = []
    for _turn in instance.calendar[state.turn : state.turn + LOOK_AHEAD]:
        most = offers.most_to_sell(instance, rules.apply_cards(instance, state), product)
        for sale in good_sales(instance, state, product, most, (instance.flyers or NO_AID).max):
            if (margin := margin_of(instance, sale)) > 0:
                futures.append(FutureSale(state.turn + 1, sale, margin))
        state = rules.play(instance, state, WAIT).after
    return max(futures, key=lambda future: future.margin, default=None)
