"""Where the floor went.

First the shops that still fit are added to the player's layout. What is left of the gap comes from building
on fewer cells than Best, or from earning less on each. The cells not built on are paths or dead gaps, and
those two share their loss by how many more cells each takes than in Best.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from core.contract.causes import Cause, Hindsight
from core.games.ramen.fitting import smallest_change
from core.games.ramen.grid import grid_of
from core.games.ramen.instance import Cell, Ramen, Step
from core.games.ramen.rules import survey
from core.i18n import N_, _


class FloorUse(NamedTuple):
    plan: Sequence[Step]
    score: int
    built: int  # cells
    paths: list[Cell]  # on some door's shortest way to the street
    gaps: list[Cell]  # all other free cells


class Evidence(NamedTuple):
    yours: FloorUse  # with the shops that still fit
    best: FloorUse
    added: list[int]  # the shops that still fit
    swap: tuple[int, int] | None  # a shop of low value, and a better one that Best builds instead
    change: Sequence[Step] | None  # a better layout near the player's; Best, if there is no nearer


def causes(hindsight: Hindsight[Ramen]) -> list[Cause]:
    """They all have the same Evidence."""
    instance, plan = hindsight.instance, sorted(hindsight.plan, key=lambda step: step["shop"])
    own, best = floor_use(instance, plan), floor_use(instance, hindsight.best.plan)
    if own.score >= best.score:
        yours, change = own, None
    else:
        is_part_of_best = all(step in best.plan for step in plan)
        yours = best if is_part_of_best else floor_use(instance, hindsight.solve(instance, keep=plan).plan)
        change = smallest_change(instance, plan) or best.plan
    added = sorted(_shops(yours.plan) - _shops(plan), key=lambda shop: (-instance.shops[shop].worth, shop))
    rest = max(best.score - yours.score, 0)
    swap = _swap(instance, yours, best) if rest else None
    # What Best's cells would earn at the player's rate, rounded up.
    at_your_rate = -(-yours.score * best.built // yours.built) if swap else best.score
    low_value = min(max(best.score - at_your_rate, 0), rest)
    more_paths, more_gaps = (
        max(len(yours.paths) - len(best.paths), 0),
        max(len(yours.gaps) - len(best.gaps), 0),
    )
    paths = (rest - low_value) * more_paths // max(more_paths + more_gaps, 1)
    seen = Evidence(yours, best, added, swap if low_value else None, change)
    cause = partial(Cause, evidence=seen)
    return [
        cause(
            "unplaced",
            N_("Shops that still fit"),
            max(best.score - own.score, 0) - rest,
            partial(_unplaced_lesson, instance, added),
        ),
        cause("paths", N_("Paths"), paths, partial(_paths_lesson, seen), matters_in=_is_crowded),
        cause(
            "gaps",
            N_("Dead gaps"),
            rest - low_value - paths,
            partial(_gaps_lesson, seen),
            matters_in=_is_crowded,
        ),
        cause(
            "low_value",
            N_("Shops of low value"),
            low_value,
            partial(_value_lesson, instance, seen.swap),
            matters_in=lambda other: _is_crowded(other) and _has_rates(other),
        ),
    ]


def floor_use(instance: Ramen, plan: Sequence[Step]) -> FloorUse:
    grid, layout = grid_of(instance), survey(instance, plan)
    built = sum(grid.rectangle(placed.x, placed.y, placed.width, placed.height) for placed in layout)
    paths = sum({grid.cell(*cell) for placed in layout for cell in placed.path})
    gaps = grid.lot & ~(grid.blocked | built | paths)
    score = sum(instance.shops[placed.shop].worth for placed in layout)
    return FloorUse(plan, score, built.bit_count(), grid.listed(paths), grid.listed(gaps))


def _shops(plan: Sequence[Step]) -> set[int]:
    return {step["shop"] for step in plan}


def _rate(instance: Ramen, shop: int) -> Fraction:
    """What it earns on each cell."""
    return Fraction(instance.shops[shop].worth, instance.shops[shop].area)


def _swap(instance: Ramen, yours: FloorUse, best: FloorUse) -> tuple[int, int] | None:
    """The shop with the lowest rate that Best leaves out, and the one with the highest that it adds."""
    rate = partial(_rate, instance)
    dropped, new = _shops(yours.plan) - _shops(best.plan), _shops(best.plan) - _shops(yours.plan)
    if not dropped:
        return None
    poor, rich = min(dropped, key=rate), max(new, key=rate)
    return (poor, rich) if rate(poor) < rate(rich) else None


def _is_crowded(instance: Ramen) -> bool:
    """The shops and one door cell for each need more than the floor."""
    floor = instance.width * instance.height - len(set(instance.blocked))
    return sum(shop.area + 1 for shop in instance.shops) > floor


def _has_rates(instance: Ramen) -> bool:
    return len({_rate(instance, shop) for shop in range(len(instance.shops))}) > 1


def _unplaced_lesson(instance: Ramen, added: Sequence[int]) -> str:
    rule = _("Before you stop, try each shop that is left in the tray.")
    if not added:
        return rule
    if len(added) == 1:
        fact = _("{shop} still fits, with nothing moved.")
    else:
        fact = _("{count} more shops still fit with nothing moved, {shop} among them.")
    return f"{fact.format(shop=instance.shop_name(added[0]), count=len(added))} {rule}"


def _paths_lesson(seen: Evidence) -> str:
    fact = _("Paths take {yours} of your cells, and {best} of Best's")
    rule = _("Put doors at the edge of the lot, or let them share one path.")
    return _compared(seen, fact, len(seen.yours.paths), len(seen.best.paths), rule)


def _gaps_lesson(seen: Evidence) -> str:
    fact = _("Dead gaps take {yours} of your cells, and {best} of Best's")
    rule = _("Place the large shops first, tight against the edges and each other.")
    return _compared(seen, fact, len(seen.yours.gaps), len(seen.best.gaps), rule)


def _compared(seen: Evidence, fact: str, yours: int, best: int, rule: str) -> str:
    if yours <= best:
        return rule
    text = _("{fact}, counting the shops that still fit.") if seen.added else _("{fact}.")
    return f"{text.format(fact=fact.format(yours=yours, best=best))} {rule}"


def _value_lesson(instance: Ramen, swap: tuple[int, int] | None) -> str:
    rule = _("When not all fit, choose the shops that earn the most on each cell.")
    if swap is None:
        return rule
    poor, rich = (
        _(
            "{shop} ({worth} for an area of {area})",
            shop=instance.shop_name(shop),
            worth=instance.shops[shop].worth,
            area=instance.shops[shop].area,
        )
        for shop in swap
    )
    fact = _("Best leaves out {poor}, and builds {rich}.", poor=poor, rich=rich)
    return f"{fact} {rule}"
