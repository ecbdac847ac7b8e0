"""The geode mine's board."""

from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup

from core.contract.causes import Cause
from core.contract.game import Plan
from core.games.geodes import rules
from core.games.geodes.causes import timetable
from core.games.geodes.game import GAME
from core.games.geodes.instance import KINDS, Geodes, Step
from core.i18n import N_, _
from pages.boards.contract import Board, Scene
from pages.boards.geodes.blueprints import blueprints
from pages.boards.timeline import Cell, timeline
from pages.web import charts
from pages.web.templates import render
from pages.web.visit import Visit

MINERALS = {"ore": N_("Ore"), "clay": N_("Clay"), "obsidian": N_("Obsidian"), "geode": N_("Geodes")}
ICONS = {
    "ore": "landscape",
    "clay": "water_drop",
    "obsidian": "pentagon",
    "geode": "diamond",
    "wait": "hourglass_empty",
}


class GeodesBoard(Board[Geodes]):
    title = N_("Geodes")
    tagline = N_("Build robots in the right order, against the clock.")
    rules = (
        N_("Each minute, build one robot or wait. Every robot gathers one of its mineral a minute."),
        N_("Ore pays for all robots. Clay buys obsidian robots, and obsidian buys geode robots."),
        N_("Your score is the geodes that you hold after the last minute."),
    )
    fine_print = (
        N_("You pay for a robot at the start of a minute, and it starts gathering in the next one."),
        N_("Tap a robot that you cannot pay for yet, and the game waits until you can, then builds it."),
    )
    step_title = N_("Minute")

    def play(self, scene: Scene[Geodes]) -> Markup:
        return self._drawn("play", scene.instance, scene.plan, hint=scene.hint)

    def picture(self, instance: Geodes, plan: Plan) -> Markup:
        return self._drawn("picture", instance, plan)

    def cover(self) -> Markup:
        return render("boards/geodes/cover.html")

    def overlay(self, instance: Geodes, plans: Mapping[str, Plan]) -> Markup:
        states = {who: GAME.referee(instance, _whole(instance, plan)).states for who, plan in plans.items()}
        series = {
            _(MINERALS[kind]): {who: [getattr(state.stock, kind) for state in states[who]] for who in plans}
            for kind in reversed(KINDS)
        }
        return charts.curves(series, _("Minute"))

    def turn_by_turn(self, instance: Geodes, plans: Mapping[str, Plan]) -> Markup:
        return timeline(
            {who: [_cell(instance, step) for step in _whole(instance, plan)] for who, plan in plans.items()}
        )

    def evidence(self, instance: Geodes, plan: Plan, best: Plan, causes: Sequence[Cause]) -> Markup:
        return render(
            "boards/geodes/evidence.html",
            instance=instance,
            timetables={"you": timetable(plan), "best": timetable(best)},
            slip=max(causes, key=lambda cause: cause.amount).evidence,
            robots=rules.ROBOT_NAMES,
            minerals=MINERALS,
            icons=ICONS,
            names=charts.NAMES,
        )

    def curve(self, instance: Geodes, plan: Plan) -> Sequence[float]:
        return [rules.sure_geodes(instance, state) for state in GAME.referee(instance, plan).states]

    def guide(self, instance: Geodes, plan: Plan) -> str:
        state = rules.state_after(instance, plan)
        if state.minute == instance.minutes:
            return _("Time is up. Press Optimize to see the best build order beside yours.")
        if not state.robots.clay:
            return _(
                "Geodes need obsidian, and obsidian needs clay. Tap the clay robot: the game waits until you can pay."
            )
        if not state.robots.obsidian:
            return _("Next comes an obsidian robot. Would a second clay robot get you there sooner?")
        return _("Now geode robots: each cracks one geode in every minute that is left.")

    def extras(self, visit: Visit) -> Markup:
        return blueprints(visit)

    def _drawn(self, template: str, instance: Geodes, plan: Plan, **values: Any) -> Markup:
        state = rules.state_after(instance, plan)
        return render(
            f"boards/geodes/{template}.html",
            instance=instance,
            plan=plan,
            state=state,
            score=rules.sure_geodes(instance, state),
            soon=rules.how_soon(instance, state),
            describe=lambda step: GAME.describe(instance, step),
            minerals=MINERALS,
            icons=ICONS,
            **values,
        )


def _whole(instance: Geodes, plan: Plan) -> list[Step]:
    return [GAME.step_at(plan, minute) or "wait" for minute in range(instance.minutes)]


def _cell(instance: Geodes, step: Step) -> Cell:
    caption = "" if step == "wait" else _(MINERALS[step])
    return Cell(ICONS[step], caption, GAME.describe(instance, step), idle=step == "wait")


BOARD = GeodesBoard()
