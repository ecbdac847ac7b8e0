"""Where the floor went, and a change that gains, played on the lot."""

from functools import reduce
from typing import NamedTuple

from markupsafe import Markup

from core.contract.game import Plan
from core.games.ramen.causes import Evidence
from core.games.ramen.fitting import MAX_LIFTED
from core.games.ramen.instance import Ramen
from core.games.ramen.rules import Placed, survey
from core.i18n import _
from pages.web.templates import render


class Change(NamedTuple):
    kept: list[Placed]
    moved: list[tuple[Placed, Placed]]  # from, to
    dropped: list[Placed]
    added: list[Placed]


def drawn(instance: Ramen, plan: Plan, seen: Evidence) -> Markup:
    change = seen.change and change_between(instance, plan, seen.change)
    return render(
        "boards/ramen/evidence.html",
        instance=instance,
        seen=seen,
        sides=[
            (who, use, survey(instance, use.plan)) for who, use in (("you", seen.yours), ("best", seen.best))
        ],
        change=change,
        words=change and in_words(instance, change),
    )


def change_between(instance: Ramen, old: Plan, new: Plan) -> Change:
    before, after = (
        {placed.shop: placed._replace(path=()) for placed in sorted(survey(instance, plan))}
        for plan in (old, new)
    )
    return Change(
        [placed for shop, placed in before.items() if after.get(shop) == placed],
        [(placed, after[shop]) for shop, placed in before.items() if after.get(shop, placed) != placed],
        [placed for shop, placed in before.items() if shop not in after],
        [placed for shop, placed in after.items() if shop not in before],
    )


def in_words(instance: Ramen, change: Change) -> str:
    def worth(layout: list[Placed]) -> int:
        return sum(instance.shops[placed.shop].worth for placed in layout)

    def names(layout: list[Placed]) -> str:
        listed = [instance.shop_name(placed.shop) for placed in layout] or [""]
        return reduce(lambda first, second: _("{first} and {second}", first=first, second=second), listed)

    _kept, moved, dropped, added = change
    if len(added) != 1 or len(moved) + len(dropped) > MAX_LIFTED:
        text = _("Rearrange the lot as Best does: +{gain}.")
    elif moved and dropped:
        text = _("Take out {dropped} and move {moved}, and {added} fits: +{gain}.")
    elif dropped:
        text = _("Take out {dropped}, and {added} fits: +{gain}.")
    elif not moved:
        text = _("{added} still fits: +{gain}.")
    elif all(_is_turned_in_place(*move) for move in moved):
        text = _("Turn {moved}, and {added} fits: +{gain}.")
    elif all(start.turn != end.turn for start, end in moved):
        text = _("Move and turn {moved}, and {added} fits: +{gain}.")
    else:
        text = _("Move {moved}, and {added} fits: +{gain}.")
    return text.format(
        moved=names([start for start, _end in moved]),
        dropped=names(dropped),
        added=names(added),
        gain=worth(added) - worth(dropped),
    )


def _is_turned_in_place(start: Placed, end: Placed) -> bool:
    """One corner of the shop's place stays where it was."""
    same_side = start.x == end.x or start.x + start.width == end.x + end.width
    same_end = start.y == end.y or start.y + start.height == end.y + end.height
    return start.turn != end.turn and same_side and same_end
