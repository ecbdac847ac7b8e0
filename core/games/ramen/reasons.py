"""Why one placement is worse than another, told from what each leaves for the other shops.

The player's lot may have more shops than `before`, and each reason holds for that lot too.
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations

from core.games.ramen.fitting import Fitter, OutOfWork, unplaced
from core.games.ramen.free_space import free_space
from core.games.ramen.instance import Ramen, Step
from core.games.ramen.rules import survey
from core.i18n import _

FEWER = 0.75  # a smaller fall in the number of places explains little
REASON_WORK = 20_000  # for each search; about a hundredth of a second


def why_worse(instance: Ramen, before: Sequence[Step], step: Step, better: Step) -> str:
    """The first fact that tells the two steps apart. If none does, it says nothing."""
    yours, best = [*before, step], [*before, better]
    for find in (_shut_out, _longer_path, _more_waste, _fewer_places):
        with suppress(OutOfWork):
            if why := find(instance, yours, best, instance.shop_name(step["shop"])):
                return why
    return ""


def _shut_out(instance: Ramen, yours: list[Step], best: list[Step], shop: str) -> str | None:
    fitter, others = Fitter(instance, REASON_WORK), unplaced(instance, yours)
    your_floor, best_floor = fitter.floor_after(yours), fitter.floor_after(best)
    for shops in (*combinations(others, 1), *combinations(others, 2)):
        to_add = [other for other in shops if other != best[-1]["shop"]]
        if fitter.fit(your_floor, shops) is None and fitter.fit(best_floor, to_add) is not None:
            names = [instance.shop_name(other) for other in shops]
            if len(names) == 1:
                return _("With {shop} there, {other} no longer fits anywhere.", shop=shop, other=names[0])
            text = _("With {shop} there, {first} and {second} no longer both fit.")
            return text.format(shop=shop, first=names[0], second=names[1])
    return None


def _longer_path(instance: Ramen, yours: list[Step], best: list[Step], shop: str) -> str | None:
    your_path, best_path = (len(survey(instance, plan)[-1].path) for plan in (yours, best))
    if your_path <= best_path + 1:  # one cell more explains little
        return None
    return _("The door of {shop} needs a path of at least {count} cells.", shop=shop, count=your_path)


def _more_waste(instance: Ramen, yours: list[Step], best: list[Step], shop: str) -> str | None:
    your_waste, best_waste = (free_space(instance, plan).wasted for plan in (yours, best))
    if your_waste <= best_waste:
        return None
    text = _("With {shop} there, no other shop can stand on {count} of the free cells.")
    return text.format(shop=shop, count=your_waste)


def _fewer_places(instance: Ramen, yours: list[Step], best: list[Step], shop: str) -> str | None:
    fitter = Fitter(instance, REASON_WORK)
    floors = fitter.floor_after(yours), fitter.floor_after(best)
    for other in unplaced(instance, [*yours, best[-1]]):
        your_places, best_places = (len(list(fitter.places(floor, other))) for floor in floors)
        if your_places < FEWER * best_places:
            return _(
                "With {shop} there, the number of places for {other} falls to {count} at most.",
                shop=shop,
                other=instance.shop_name(other),
                count=your_places,
            )
    return None
