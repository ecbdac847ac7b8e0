"""A Geodes puzzle: what each robot costs, and how many minutes there are."""

from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from core.contract.schema import Instance, Model, Whole

MAX_MINUTES = 64
MAX_COST = 1_000_000
MAX_BLUEPRINTS = 20_000  # in one text
MAX_BLUEPRINT_ID = 1_000_000_000
USUAL_MINUTES = 24

Kind = Literal["ore", "clay", "obsidian", "geode"]  # of mineral, and of the robot that gathers it
Step = Literal["ore", "clay", "obsidian", "geode", "wait"]
KINDS: tuple[Kind, ...] = ("ore", "clay", "obsidian", "geode")
STEPS: tuple[Step, ...] = (*KINDS, "wait")

Cost = Annotated[Whole, Field(ge=1, le=MAX_COST)]


class Minerals(NamedTuple):
    """An amount of each mineral, or a count of each kind of robot."""

    ore: int = 0
    clay: int = 0
    obsidian: int = 0
    geode: int = 0


class Blueprint(NamedTuple):
    """The six costs in a row, each named for its robot and then its mineral."""

    ore_ore: int
    clay_ore: int
    obsidian_ore: int
    obsidian_clay: int
    geode_ore: int
    geode_obsidian: int


class OreCost(Model):
    ore: Cost


class OreAndClayCost(Model):
    ore: Cost
    clay: Cost


class OreAndObsidianCost(Model):
    ore: Cost
    obsidian: Cost


class Costs(Model):
    ore: OreCost
    clay: OreCost
    obsidian: OreAndClayCost
    geode: OreAndObsidianCost


class Geodes(Instance):
    game: Literal["geodes"] = "geodes"
    minutes: Annotated[Whole, Field(ge=1, le=MAX_MINUTES)]
    costs: Costs

    @classmethod
    def of(cls, blueprint: Blueprint, minutes: int, name: str | None = None) -> "Geodes":
        costs = {
            "ore": {"ore": blueprint.ore_ore},
            "clay": {"ore": blueprint.clay_ore},
            "obsidian": {"ore": blueprint.obsidian_ore, "clay": blueprint.obsidian_clay},
            "geode": {"ore": blueprint.geode_ore, "obsidian": blueprint.geode_obsidian},
        }
        return cls.model_validate({"name": name, "minutes": minutes, "costs": costs})

    @property
    def blueprint(self) -> Blueprint:
        costs = self.costs
        obsidian, geode = costs.obsidian, costs.geode
        return Blueprint(
            costs.ore.ore, costs.clay.ore, obsidian.ore, obsidian.clay, geode.ore, geode.obsidian
        )

    @property
    def prices(self) -> dict[Kind, Minerals]:
        costs = self.costs
        return {
            "ore": Minerals(costs.ore.ore),
            "clay": Minerals(costs.clay.ore),
            "obsidian": Minerals(costs.obsidian.ore, costs.obsidian.clay),
            "geode": Minerals(costs.geode.ore, 0, costs.geode.obsidian),
        }
