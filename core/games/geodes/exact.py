"""Depth-first branch and bound over the next robot to build."""

from collections.abc import Iterator

from core.games.geodes.instance import Geodes, Step
from core.games.geodes.rules import State, how_soon, referee, save_for, sure_geodes
from core.search import Progress, Request


def search(request: Request[Geodes]) -> Iterator[Progress]:
    instance = request.instance
    best = request.to_beat or 0
    pending: list[list[Step]] = [list(request.keep)]
    while pending:
        plan = pending.pop()
        state = referee(instance, plan).states[-1]
        if sure_geodes(instance, state) > best:
            best = sure_geodes(instance, state)
            yield Progress(plan + ["wait"] * (instance.minutes - len(plan)))
        if _bound(instance, state) > best:
            soon = how_soon(instance, state)
            pending += [plan + save_for(instance, state, kind) for kind in soon if soon[kind] is not None]
            yield Progress()
    yield Progress(bound=best)


def _bound(instance: Geodes, state: State) -> int:
    """Each kind of robot pays from its own copy of the stock."""
    prices = list(instance.prices.values())
    robots = list(state.robots)
    stocks = [list(state.stock) for price in prices]
    for _minute in range(state.minute, instance.minutes):
        built = [all(map(int.__ge__, stock, price)) for stock, price in zip(stocks, prices, strict=True)]
        for kind in range(4):
            for mineral in range(4):
                stocks[kind][mineral] += robots[mineral] - built[kind] * prices[kind][mineral]
        robots = [count + new for count, new in zip(robots, built, strict=True)]
    return stocks[3][3]
