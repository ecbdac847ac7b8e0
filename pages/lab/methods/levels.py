"""The minute-by-minute search: surviving plans as the rules are switched, and those plans by geodes."""

from collections.abc import Collection, Mapping
from typing import ClassVar

from markupsafe import Markup

from core.games.geodes.levels import SURE_GEODES, SURVIVING_PLANS, Settings
from core.i18n import N_, _
from pages.boards import BOARDS
from pages.lab.charts import Curve, bar_chart, line_chart
from pages.lab.methods.contract import Method, Playback, Values
from pages.web.templates import render


class LevelsMethod(Method):
    solver = "levels"
    settings_type = Settings
    title = N_("Search with pruning")
    explanation = N_(
        "Grow every plan by every legal step, one minute at a time. The plans multiply fast, so five rules throw out those that look hopeless. Switch a rule off to see what it saves."
    )
    ready_made: ClassVar[Mapping[str, Values]] = {
        N_("The safe rules"): {},
        N_("Rules 1 to 3"): {"bound": False},
        N_("All five, with the shortcut"): {"deadlines": True},
    }
    compared_figure = SURVIVING_PLANS
    pace = 4

    def draw(self, playback: Playback) -> Markup:
        recording, frame = playback.recording, playback.frame
        runs = {self.name_of(recording.settings): recording.curve(SURVIVING_PLANS)}
        for run in playback.earlier:
            runs.setdefault(self.name_of(run.settings), run.curve)
        curves = [
            Curve(name, points, f"earlier-{age}" if age else "main")
            for age, (name, points) in enumerate(runs.items())
        ]
        by_geodes = list(enumerate(frame.detail))
        return render(
            "lab/methods/levels.html",
            frame=frame,
            survivors=frame.figures[SURVIVING_PLANS],
            sure=frame.figures[SURE_GEODES],
            shortcut=recording.settings["deadlines"],
            counts={curve.name: dict(curve.points) for curve in curves},
            picture=BOARDS["geodes"].picture(recording.instance, frame.plan),
            charts=[
                line_chart(_(SURVIVING_PLANS), _("Minute"), curves, frame.iteration, logarithmic=True),
                bar_chart(
                    _("Surviving plans by geodes"),
                    _("Geodes"),
                    by_geodes,
                    (0, max(1, len(by_geodes) - 1, recording.result.score or 0)),
                ),
            ],
        )

    def unused(self, settings: Values) -> Collection[str]:
        return ("seed",)

    def name_of(self, settings: Values) -> str:
        if self.ready_made_title(settings):
            return super().name_of(settings)
        numbers = [str(number) for number, name in enumerate(self.fields, 1) if settings[name]]
        return _("Rules {numbers}", numbers=", ".join(numbers)) if numbers else _("No rules")


METHOD = LevelsMethod()
