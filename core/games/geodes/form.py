"""The geode mine's form: the minutes, and what each robot costs."""

from core.games.geodes.game import GAME
from core.games.geodes.text import MINERALS_OF
from core.i18n import N_
from core.sheets.columns import Column
from core.sheets.form import NAME, Form, Group

ROBOTS = {
    "ore": N_("Cost of an ore robot"),
    "clay": N_("Cost of a clay robot"),
    "obsidian": N_("Cost of an obsidian robot"),
    "geode": N_("Cost of a geode robot"),
}
MINERALS = {"ore": N_("Ore"), "clay": N_("Clay"), "obsidian": N_("Obsidian")}


def _costs(robot: str) -> Group:
    fields = (Column(f"costs.{robot}.{mineral}", MINERALS[mineral]) for mineral in MINERALS_OF[robot])
    return Group(ROBOTS[robot], tuple(fields))


class GeodesForm(Form):
    game = GAME
    groups = (Group(N_("Mine"), (NAME, Column("minutes", N_("Minutes")))), *map(_costs, ROBOTS))


FORM = GeodesForm()
