"""The Classic edition (one product, one market, no cards) in didppy, solved by CABS.

Cash is a resource variable, so of two equal companies the poorer is dropped. Sales are always as
large as they can be, and the dual bound is the stock's price plus a full lot's margin every two turns.
"""

import didppy

from core.games.management.instance import Management


def best_score(instance: Management, seconds: float) -> tuple[int | None, bool]:
    """The best score found, and whether it is proven."""
    solution = didppy.CABS(_model(instance), time_limit=seconds, quiet=True).search()
    return None if solution.cost is None else instance.funds + int(solution.cost), solution.is_optimal


def _model(instance: Management) -> didppy.Model:
    (product,), (market,), (part, full) = instance.products, instance.markets, instance.roles
    model = didppy.Model(maximize=True)
    left, parts, fulls, stock = (model.add_int_var(target=start) for start in (instance.turns, 0, 0, 0))
    cash = model.add_int_resource_var(target=instance.funds, less_is_better=False)
    power = parts * part.power + fulls * full.power

    def add(name: str, money: object, effects: list, conditions: list, owed: int = 0) -> None:
        effects = [*effects, (left, left - 1), (cash, cash + money)]
        cost = didppy.IntExpr.state_cost() + money - owed
        model.add_transition(didppy.Transition(name, cost=cost, effects=effects, preconditions=conditions))

    for new_parts in range(part.per_turn + 1):
        for new_fulls in range(0 if new_parts else 1, full.per_turn + 1):
            outlay = new_parts * part.cost + new_fulls * full.cost
            add(
                f"hire {new_parts} {new_fulls}",
                -outlay,
                [(parts, parts + new_parts), (fulls, fulls + new_fulls)],
                [parts + new_parts <= part.max, fulls + new_fulls <= full.max, cash >= outlay],
                owed=new_parts * part.settlement + new_fulls * full.settlement,
            )
    for units in range(1, instance.full_power + 1):
        outlay = units * product.cost
        add(f"buy {units}", -outlay, [(stock, stock + units)], [power >= units, cash >= outlay])
    sold = didppy.min(stock, power)
    add("sell", sold * market.price, [(stock, stock - sold)], [sold > 0])
    add("wait", 0, [], [])
    model.add_base_case([left == 0])
    margin = max(0, market.price - product.cost)
    in_stock = didppy.min(stock, left * instance.full_power)
    model.add_dual_bound(in_stock * product.cost + (left * instance.full_power + in_stock) * margin // 2)
    return model
