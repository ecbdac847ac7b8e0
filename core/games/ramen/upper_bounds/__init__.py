"""Upper bounds on the score, for lots of any size.

Every door needs a path to the street, and no shop can stand on a path. Both bounds estimate from below how
much floor the paths take: frontage.py from the shops' cells near each door, and outline.py from the
shape of the paths.
"""

from collections.abc import Iterator

from core.contract.game import Plan
from core.games.ramen.instance import Ramen
from core.games.ramen.upper_bounds.frontage import frontage_bound
from core.games.ramen.upper_bounds.outline import outline_bounds


def upper_bounds(instance: Ramen, keep: Plan = ()) -> Iterator[int]:
    """Upper bounds on the score of any layout with the kept steps. Each takes a few milliseconds."""
    yield frontage_bound(instance, keep)
    if len(keep) < len(instance.shops):
        yield from outline_bounds(instance, keep)
