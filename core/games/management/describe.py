"""Steps in a few words."""

from core.games.management import rules
from core.games.management.instance import Hire, Management, Sell, Step
from core.i18n import _


def describe(instance: Management, step: Step) -> str:
    if step["do"] == "hire":
        return _("Hire {staff}", staff=recruits(step))
    if step["do"] == "buy":
        return _("Buy {units} {product}", **step)
    if step["do"] == "sell":
        sale, flyers = _sale(step | {"region": instance.region_name(step["region"])}), step.get("flyers")
        return _("{sale} (flyers: {flyers})", sale=sale, flyers=flyers) if flyers else sale
    return _("Research") if step["do"] == "research" else _("Wait")


def recruits(step: Hire) -> str:
    new = rules.hired(step)
    if all(new):
        return _("{part_time} part-time and {full_time} full-time", **new._asdict())
    if new.part_time:
        return _("{count} part-time", count=new.part_time)
    return _("{count} full-time", count=new.full_time)


def _sale(step: Sell) -> str:
    if step.get("ask") is None:
        return _("Sell {units} {product} in {region}", **step)
    return _("Sell {units} {product} in {region} at {ask}", **step)
