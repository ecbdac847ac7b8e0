"""The management game in CP-SAT, as a linear model: each turn chooses one of its possible steps.

Asks are worked out beforehand. A sale is a market, chips, flyers and the highest ask that sells a
range of units, and those that another sale beats are left out.
"""

from collections.abc import Iterator
from itertools import product as combinations
from typing import Any, NamedTuple

from ortools.sat.python import cp_model

from core.games.management import rules
from core.games.management.instance import NO_AID, WAIT, Day, Management


class Sale(NamedTuple):
    market: int
    chips: int
    flyers: int
    ask: int
    most: int


def best_plan(instance: Management, seconds: float) -> list[Any]:
    """The best plan found in time. The instance must limit its storage."""
    company = _Company(instance)
    choices = [company.play(day) for day in instance.calendar]
    owed = sum(role.settlement * count for role, count in zip(instance.roles, company.staff, strict=True))
    company.model.maximize(company.cash - owed)
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = seconds
    solver.parameters.num_workers = 8  # its portfolio and neighbourhood searches find far better plans
    if solver.solve(company.model) not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return []
    return [_chosen(solver, steps) for steps in choices]


class _Company:
    def __init__(self, instance: Management) -> None:
        self.instance, self.model = instance, cp_model.CpModel()
        self.cash: Any = instance.funds
        self.chips: Any = 0
        self.staff: list[Any] = [0, 0]
        self.stock: list[Any] = [0] * len(instance.products)
        self.steps: list[tuple[Any, dict[str, Any]]] = []  # this turn's, each with whether it is taken

    def play(self, day: Day) -> list[tuple[Any, dict[str, Any]]]:
        instance, model, self.steps = self.instance, self.model, []
        self.cash -= day.fee
        for index, lost in enumerate(day.spoil):
            if lost:
                left = model.new_int_var(0, instance.storage, "")
                model.add_max_equality(left, [0, self.stock[index] - lost])
                self.stock[index] = left
        if day.closed:
            return []
        power = sum(role.power * count for role, count in zip(instance.roles, self.staff, strict=True))
        model.add(sum(self._sell(sale) for sale in _sales(instance, day)) + self._buy() <= power)
        self._hire()
        self._research()
        model.add_at_most_one(taken for taken, _step in self.steps)
        self.stock = [self._number(held, 0, instance.storage) for held in self.stock]
        model.add(sum(self.stock) <= instance.storage)
        self.cash = self._number(self.cash, -(10**4), 10**6)
        for taken, step in self.steps:
            if step["do"] != "sell":
                model.add(self.cash >= 0).only_enforce_if(taken)
        return self.steps

    def _sell(self, sale: Sale) -> Any:
        market, flyers = self.instance.markets[sale.market], self.instance.flyers or NO_AID
        step = {"do": "sell", "product": market.product, "region": market.region, "flyers": sale.flyers}
        taken, units = self._trade(step | {"ask": sale.ask}, sale.most)
        self.model.add(self.chips >= sale.chips * taken)
        self.stock[self.instance.product_index[market.product]] -= units
        self.cash += units * sale.ask - sale.flyers * flyers.cost * taken
        return units

    def _buy(self) -> Any:
        bought = []
        for index, product in enumerate(self.instance.products):
            most = self.instance.storage if product.supply is None else product.supply
            bought.append(self._trade({"do": "buy", "product": product.name}, most)[1])
            self.stock[index] += bought[-1]
            self.cash -= bought[-1] * product.cost
        return sum(bought)

    def _hire(self) -> None:
        taken, hired = self.model.new_bool_var(""), []
        for index, role in enumerate(self.instance.roles):
            hired.append(self.model.new_int_var(0, role.per_turn, ""))
            self.model.add(hired[-1] <= role.per_turn * taken)
            self.staff[index] = self._number(self.staff[index] + hired[-1], 0, role.max)
            self.cash -= hired[-1] * role.cost
        self.model.add(sum(hired) >= taken)
        self.steps.append((taken, {"do": "hire", "part_time": hired[0], "full_time": hired[1]}))

    def _research(self) -> None:
        taken, research = self.model.new_bool_var(""), self.instance.research or NO_AID
        self.chips = self._number(self.chips + taken, 0, research.max)
        self.cash -= taken * research.cost
        self.steps.append((taken, {"do": "research"}))

    def _trade(self, step: dict[str, Any], most: int) -> tuple[Any, Any]:
        taken, units = self.model.new_bool_var(""), self.model.new_int_var(0, most, "")
        self.model.add(units <= most * taken)
        self.model.add(units >= taken)
        self.steps.append((taken, step | {"units": units}))
        return taken, units

    def _number(self, value: Any, least: int, most: int) -> Any:
        number = self.model.new_int_var(least, most, "")
        self.model.add(number == value)
        return number


def _sales(instance: Management, day: Day) -> Iterator[Sale]:
    aids = [range((aid or NO_AID).max + 1) for aid in (instance.research, instance.flyers)]
    for market, demand in enumerate(day.demand):
        kept: list[Sale] = []
        for chips, flyers, most in combinations(*aids, range(instance.storage, 0, -1)):
            ask = rules.highest_ask(demand, most, rules.edge(instance, chips, flyers))
            if ask and not any(
                sale.chips <= chips and sale.flyers <= flyers and sale.ask >= ask and sale.most >= most
                for sale in kept
            ):
                kept.append(Sale(market, chips, flyers, ask, most))
        yield from kept


def _chosen(solver: cp_model.CpSolver, steps: list[tuple[Any, dict[str, Any]]]) -> Any:
    for taken, step in steps:
        if solver.value(taken):
            return {
                key: value if isinstance(value, str) else solver.value(value) for key, value in step.items()
            }
    return WAIT
