"""A crew of robots gathers geodes for the village museum."""

from typing import Any

from core.i18n import N_
from core.puzzles.ladders.level import Level


def _mine(
    minutes: int, *, ore: int, clay: int, obsidian: tuple[int, int], geode: tuple[int, int]
) -> dict[str, Any]:
    costs = {
        "ore": {"ore": ore},
        "clay": {"ore": clay},
        "obsidian": {"ore": obsidian[0], "clay": obsidian[1]},
        "geode": {"ore": geode[0], "obsidian": geode[1]},
    }
    return {"game": "geodes", "minutes": minutes, "costs": costs}


LEVELS = (
    Level(
        N_("The empty museum"),
        N_("The village museum needs geodes. Tap the clay robot, then obsidian, then geode."),
        N_("Each geode robot gathers a geode every minute, so keep building them."),
        6,
        _mine(11, ore=3, clay=2, obsidian=(3, 2), geode=(1, 1)),
    ),
    Level(
        N_("Down by the river"),
        N_("The river bank is full of clay. That is a lot of digging for one little robot."),
        N_("Build more of what you wait for. A second clay robot brings the obsidian robot sooner."),
        6,
        _mine(10, ore=2, clay=1, obsidian=(2, 3), geode=(1, 1)),
    ),
    Level(
        N_("Black glass"),
        N_("The rock is harder here. Each geode robot needs 3 obsidian for its drill."),
        N_("Geode robots use up obsidian. A second obsidian robot keeps them coming."),
        7,
        _mine(11, ore=3, clay=1, obsidian=(1, 1), geode=(2, 3)),
    ),
    Level(
        N_("The hungry workshop"),
        N_("Every new robot needs ore, and your old ore robot is doing its best."),
        N_("A cheap ore robot, built first, pays for itself and speeds up all that follows."),
        6,
        _mine(13, ore=2, clay=3, obsidian=(2, 2), geode=(4, 1)),
    ),
    Level(
        N_("The salesman"),
        N_("A salesman offers a shiny ore robot for 4 ore. It worked last time, he says."),
        N_("An ore robot needs time to pay for itself. In this short shift, it only delays the others."),
        15,
        _mine(12, ore=4, clay=1, obsidian=(2, 2), geode=(1, 1)),
    ),
    Level(
        N_("Opening night"),
        N_("The museum opens tonight, with one shelf to fill. Clay robots are on sale for 1 ore!"),
        N_("Do not build a robot just because you can. Waiting saves ore for the one that you need."),
        8,
        _mine(14, ore=3, clay=1, obsidian=(2, 6), geode=(4, 1)),
    ),
)
