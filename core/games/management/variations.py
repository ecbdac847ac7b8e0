"""Variations of a puzzle in which some of a player's choices are fixed, and a solver makes all the others.

Each function fixes one more choice. The player's plan is rewritten to fit, and keeps its score.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from core.games.management import rules
from core.games.management.instance import (
    MAX_MONEY,
    WAIT,
    Card,
    ClosedCard,
    FeeCard,
    Management,
    PriceCard,
    Step,
)

NO_PRICE = -2 * MAX_MONEY  # a change that leaves any price below 1, so that nothing can be sold


class Variation(NamedTuple):
    instance: Management
    plan: Sequence[Step]  # the player's; whole
    sunk: int = 0  # to take off every score

    def changed(self, cards: Iterable[Card] = (), **fields: Any) -> Management:
        return self.instance.model_copy(update={"cards": (*self.instance.cards, *cards), **fields})


def turns_of(plan: Sequence[Step], kind: str) -> list[int]:
    """The turns, from 1, with that kind of step."""
    return [turn for turn, step in enumerate(plan, 1) if step["do"] == kind]


def staff_of(plan: Sequence[Step]) -> rules.Staff:
    hires = [rules.hired(step) for step in plan if step["do"] == "hire"]
    return rules.Staff(*map(sum, zip(*hires, strict=True)))


def most_flyers(plan: Sequence[Step]) -> int:
    return max((step.get("flyers") or 0 for step in plan if step["do"] == "sell"), default=0)


def products_by_turn(plan: Sequence[Step]) -> list[set[str]]:
    """What a player was trading on each turn: the product last sold, and the next one once it is bought."""
    turns, sold = turns_of(plan, "sell"), [step["product"] for step in plan if step["do"] == "sell"]
    bought: set[str] = set()
    traded = []
    for turn, step in enumerate(plan, 1):
        place = bisect_left(turns, turn)
        last = sold[place - 1 : place] if place else sold[:1]
        traded.append({*last, *bought.intersection(sold[place : place + 1])})
        if step["do"] == "buy":
            bought.add(step["product"])
    return traded


def fix_products(free: Variation) -> Variation:
    """A product sells only while the player was trading it. So a late switch counts, like a wrong start."""
    if not turns_of(free.plan, "sell"):
        return free
    bought = {step["product"] for step in free.plan if step["do"] == "buy"}
    products = tuple(
        product if product.name in bought else product.model_copy(update={"supply": 0})
        for product in free.instance.products
    )
    cards = [
        PriceCard.model_construct(turn=turn, kind="price", product=product, change=NO_PRICE)
        for turn, traded in enumerate(products_by_turn(free.plan), 1)
        for product in sorted(bought - traded)
    ]
    return free._replace(instance=free.changed(cards, products=products))


def fix_research(free: Variation) -> Variation:
    """Research is on the player's turns, and no sale has more flyers than the player ever used.

    A chip does the same as raising every later rival's bid by its edge. Its cost becomes a fee, which
    makes the variation a little easier than the puzzle, because a fee may take the cash below 0.
    """
    instance, turns = free.instance, turns_of(free.plan, "research")
    cards = [
        card.model_copy(update={"bid": card.bid + rules.edge(instance, bisect_left(turns, card.turn), 0)})
        if card.kind == "rival" and turns
        else card
        for card in instance.cards
    ]
    if instance.research:
        cards += [card for turn in turns for card in (_closed(turn), _fee(turn, instance.research.cost))]
    flyers = instance.flyers and instance.flyers.model_copy(update={"max": most_flyers(free.plan)})
    fixed = instance.model_copy(update={"cards": tuple(cards), "research": None, "flyers": flyers})
    return Variation(fixed, [WAIT if step["do"] == "research" else step for step in free.plan], free.sunk)


def fix_staff(free: Variation) -> Variation:
    """The staff is the player's, and costs the same money and turns, whether or not it is needed.

    No rule can force a hire, so the costs become fees and everyone comes with the first hire. This makes
    the variation a little easier than the puzzle, and what a late hire lost is not counted as staff.
    """
    instance = free.instance
    hires = {turn: rules.hired(step) for turn, step in enumerate(free.plan, 1) if step["do"] == "hire"}
    staff, later = staff_of(free.plan), list(hires)[1:]
    cards = [_fee(turn, rules.hiring_cost(instance, new)) for turn, new in hires.items()]
    roles = {
        name: role.model_copy(update={"cost": 0, "settlement": 0, "max": count, "per_turn": count})
        for name, role, count in zip(rules.Staff._fields, instance.roles, staff, strict=True)
    }
    everyone: Step = {"do": "hire", "part_time": staff.part_time, "full_time": staff.full_time}
    plan = [
        WAIT if turn in later else everyone if turn in hires else step
        for turn, step in enumerate(free.plan, 1)
    ]
    fixed = free.changed([*cards, *map(_closed, later)], **roles)
    return Variation(fixed, plan, free.sunk + rules.settlement(instance, staff))


def fix_waits(free: Variation) -> Variation:
    return free._replace(instance=free.changed(map(_closed, idle_turns(free.instance, free.plan))))


def idle_turns(instance: Management, plan: Sequence[Step]) -> list[int]:
    """The turns on which a plan waits though the company is open."""
    return [turn for turn in turns_of(plan, "wait") if not instance.calendar[turn - 1].closed]


def _closed(turn: int) -> Card:
    return ClosedCard.model_construct(turn=turn, kind="closed")


def _fee(turn: int, amount: int) -> Card:
    return FeeCard.model_construct(turn=turn, kind="fee", amount=amount)
