"""Convert between a plan's steps and the exact solver's moves."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from core.contract.errors import IllegalStep
from core.games.management import rules
from core.games.management.exact.moves import BUY, HIRE, RESEARCH, SELL, WAIT, Move
from core.games.management.instance import Management, Step


def moves_of(instance: Management, near: Sequence[Step]) -> np.ndarray:
    """int64[turn, 4]: the kind, item, amount and market of the player's step; -1s if there is none."""
    player_moves = np.full((instance.turns, 4), -1, np.int64)
    for turn, step in enumerate(near[: instance.turns]):
        player_moves[turn] = _move_of(instance, step)
    return player_moves


def plan_of(
    instance: Management, start: rules.State, path: Sequence[Move], near: Sequence[Step]
) -> list[Step]:
    """The path as steps. Where the player's step has the same effect, it is kept as they wrote it."""
    plan, state = [_step_of(instance, move) for move in path], start
    for index, own_step in enumerate(near[start.turn : instance.turns]):
        after = rules.play(instance, state, plan[index]).after
        with suppress(IllegalStep):
            if own_step["do"] == plan[index]["do"] and rules.play(instance, state, own_step).after == after:
                plan[index] = own_step
        state = after
    return plan


def _move_of(instance: Management, step: Step) -> tuple[int, int, int, int]:
    if step["do"] == "hire":
        return HIRE, *rules.hired(step), 0
    if step["do"] == "buy":
        return BUY, instance.product_index.get(step["product"], -1), step["units"], 0
    if step["do"] == "sell":
        market = instance.market_index.get((step["region"], step["product"]), -1)
        return SELL, instance.product_index.get(step["product"], -1), step["units"], market
    return RESEARCH if step["do"] == "research" else WAIT, 0, 0, 0


def _step_of(instance: Management, move: Move) -> Any:
    kind, item, amount, market, flyers, _money = move
    if kind == HIRE:
        return {"do": "hire", "part_time": item, "full_time": amount}
    if kind == BUY:
        return {"do": "buy", "units": amount, "product": instance.products[item].name}
    if kind == SELL:
        place = instance.markets[market]
        sale = {"do": "sell", "units": amount, "product": place.product, "region": place.region}
        return sale | {"flyers": flyers} if flyers else sale
    return {"do": "research" if kind == RESEARCH else "wait"}
