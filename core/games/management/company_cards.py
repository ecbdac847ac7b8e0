"""The cards that concern one company only: closures, fees and spoiled stock."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

Json = dict[str, Any]

# Changing one of these numbers would change the deal that a seed gives.
# One random number from 0 to 1 picks the card: closed (7%), a fee (5%), spoiled stock (10%) or none.
CLOSED_BELOW, FEE_BELOW, SPOIL_BELOW = 0.07, 0.12, 0.22
FEES = (10, 15, 30, -20)
SPOILED_UNITS = (2, 5)


def company_cards(random: Random, turn: int, perishable: Sequence[str]) -> Iterator[Json]:
    """At most one card. A product that is listed twice in `perishable` spoils twice as often."""
    draw = random.random()
    if draw < CLOSED_BELOW:
        yield {"turn": turn, "kind": "closed"}
    elif draw < FEE_BELOW:
        yield {"turn": turn, "kind": "fee", "amount": random.choice(FEES)}
    elif draw < SPOIL_BELOW:
        yield {
            "turn": turn,
            "kind": "spoil",
            "product": random.choice(perishable),
            "units": random.randint(*SPOILED_UNITS),
        }
