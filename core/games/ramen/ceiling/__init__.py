"""Upper bounds for lots of any size, from the floor that the doors' lanes must take."""

from collections.abc import Iterator

from core.contract.game import Plan
from core.games.ramen.ceiling.frontage import frontage_ceiling
from core.games.ramen.ceiling.outline import outline_ceilings
from core.games.ramen.instance import Ramen


def ceilings(instance: Ramen, keep: Plan = ()) -> Iterator[int]:
    """Scores that no layout exceeds which holds the kept steps. Each takes a few milliseconds."""
    yield frontage_ceiling(instance, keep)
    if len(keep) < len(instance.shops):
        yield from outline_ceilings(instance, keep)
