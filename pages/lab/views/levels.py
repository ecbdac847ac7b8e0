"""The minute-by-minute search: surviving plans as the rules are switched, and those plans by geodes."""

from collections.abc import Collection, Mapping
from typing import ClassVar

from markupsafe import Markup

from core.games.geodes.levels import SURE_GEODES, SURVIVING_PLANS, Settings
from core.i18n import N_, _
from pages.boards import BOARDS
from pages.lab.charts import Curve, bar_chart, line_chart
from pages.lab.views.contract import Shot, Values, View
from pages.web.templates import render


class LevelsView(View):
    solver = "levels"
    settings_type = Settings
    title = N_("Search with pruning")
    explanation = N_(
        "Grow every plan by every legal step, one minute at a time. The plans multiply fast, so five rules throw out those that look hopeless. Switch a rule off to see what it saves."
    )
    recipes: ClassVar[Mapping[str, Values]] = {
        N_("The safe rules"): {},
        N_("Rules 1 to 3"): {"bound": False},
        N_("All five, with the shortcut"): {"deadlines": True},
    }
    pace = 4

    def draw(self, shot: Shot) -> Markup:
        recording, frame = shot.recording, shot.playhead.frame
        runs = {self.name_of(recording.settings): recording}
        for run in shot.earlier:
            runs.setdefault(self.name_of(run.settings), run)
        curves = [
            Curve(name, run.curve(SURVIVING_PLANS), f"earlier-{age}" if age else "main")
            for age, (name, run) in enumerate(runs.items())
        ]
        by_geodes = list(enumerate(frame.detail))
        return render(
            "lab/views/levels.html",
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
        if self.recipe_of(settings):
            return super().name_of(settings)
        numbers = [str(number) for number, name in enumerate(self.fields, 1) if settings[name]]
        return _("Rules {numbers}", numbers=", ".join(numbers)) if numbers else _("No rules")


VIEW = LevelsView()
