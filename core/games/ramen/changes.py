"""How one layout differs from another."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from core.games.ramen.instance import Ramen, Step
from core.games.ramen.rules import place


class Changes(NamedTuple):
    """Shop indices, in order. A dropped shop is numbered as in the old layout, the others as in the new."""

    added: list[int]
    dropped: list[int]
    moved: list[int]


def changes(instance: Ramen, old: Sequence[Step], new: Sequence[Step]) -> Changes:
    """What the new layout does to the old. Shops that differ only in name stand in for each other."""
    came, went = _spots(instance, new), _spots(instance, old)
    _pair_off(came, went)
    # Where it can, a moved shop is paired with itself and not with its twin.
    moved = sorted(came.keys() & went.keys())
    came_kinds = {shop: _kind(instance, shop) for shop in came if shop not in moved}
    went_kinds = {shop: _kind(instance, shop) for shop in went if shop not in moved}
    moved += _pair_off(came_kinds, went_kinds)
    return Changes(sorted(came_kinds), sorted(went_kinds), sorted(moved))


def _kind(instance: Ramen, index: int) -> Hashable:
    shop = instance.shops[index]
    return shop.worth, frozenset(shop.turned(turn) for turn in range(instance.rotations))


def _spots(instance: Ramen, plan: Sequence[Step]) -> dict[int, Hashable]:
    layout = (place(instance, step, number) for number, step in enumerate(plan, 1))
    return {at.shop: (_kind(instance, at.shop), at.x, at.y, at.width, at.height, at.door) for at in layout}


def _pair_off(came: dict[int, Hashable], went: dict[int, Hashable]) -> list[int]:
    """Remove pairs of shops with equal keys from both sides, and return those of the first side."""
    paired = []
    for shop, key in list(came.items()):
        partner = next((other for other in went if went[other] == key), None)
        if partner is not None:
            del came[shop], went[partner]
            paired.append(shop)
    return paired
