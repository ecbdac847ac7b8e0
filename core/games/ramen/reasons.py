"""Why one placement is worse than another, told from what each leaves for the other shops."""

from collections.abc import Sequence

from core.games.ramen.free_space import free_space
from core.games.ramen.instance import Ramen, Step
from core.games.ramen.rules import survey
from core.i18n import _

NOTABLE = 2  # cells; a smaller difference explains nothing


def why_worse(instance: Ramen, before: Sequence[Step], step: Step, better: Step) -> str:
    plans = [*before, step], [*before, better]
    yours, best = (free_space(instance, plan) for plan in plans)
    your_path, best_path = (len(survey(instance, plan)[-1].path) for plan in plans)
    shop = instance.shop_name(step["shop"])
    if shut_out := (best.fitting | {better["shop"]}) - yours.fitting - {step["shop"]}:
        other = instance.shop_name(max(shut_out, key=lambda index: instance.shops[index].worth))
        return _("With {shop} there, {other} no longer fits anywhere.", shop=shop, other=other)
    if step["shop"] not in best.fitting | {better["shop"]}:
        return _("{shop} takes room that other shops would use better.", shop=shop)
    if yours.wasted >= best.wasted + NOTABLE:
        return _("With {shop} there, {count} cells are of no use to any shop.", shop=shop, count=yours.wasted)
    if your_path >= best_path + NOTABLE:
        return _(
            "The door of {shop} needs a path of {count} cells to the street.", shop=shop, count=your_path
        )
    return _("With {shop} there, the other shops cannot be packed as well.", shop=shop)
