"""Annealing: score and temperature, the spread of the restarts, and the plan as it changes."""

from collections.abc import Collection, Mapping
from typing import ClassVar

from markupsafe import Markup

from core.games.management import rules
from core.games.management.annealing import Settings
from core.i18n import N_, _
from pages.boards.management.overlay import turn_cell
from pages.lab.charts import Curve, bar_chart, line_chart
from pages.lab.methods.contract import Method, Playback, Values
from pages.web.templates import render


class AnnealingMethod(Method):
    solver = "annealing"
    settings_type = Settings
    title = N_("Simulated annealing")
    explanation = N_(
        "Change the plan a little, at random. Keep a better plan always, and a worse one sometimes: often while the temperature is high, hardly ever once it has cooled. Then start afresh, and keep the best of all the restarts. “The original” is a public program that plays Classic this way."
    )
    ready_made: ClassVar[Mapping[str, Values]] = {
        N_("A sound schedule"): {},
        N_("The original's settings"): {"schedule": "original"},
    }
    option_titles: ClassVar[Mapping[str, str]] = {
        "sound": N_("As set below"),
        "original": N_("The original's settings"),
    }
    pace = 8

    def draw(self, playback: Playback) -> Markup:
        recording, frame = playback.recording, playback.frame
        before, now = (
            [turn_cell(recording.instance, turn) for turn in rules.played_out(recording.instance, it.plan)]
            for it in (playback.frames[max(0, playback.at - 1)], frame)
        )
        scores = [
            Curve(_("Best so far"), recording.curve("best")),
            Curve(_("Current"), recording.curve("score"), "second"),
        ]
        heat = [Curve("", recording.curve("temperature"), "heat")]
        finals = [score for score, _count in playback.frames[-1].detail["spread"]] or [0]
        return render(
            "lab/methods/annealing.html",
            frame=frame,
            turns=[(old != new, [new]) for old, new in zip(before, now, strict=True)],
            names={"method": _("Current")},
            charts=[
                line_chart(_("Score"), _("Tries"), scores, frame.iteration),
                line_chart(_("Temperature"), _("Tries"), heat, frame.iteration, logarithmic=True),
                bar_chart(_("Where the restarts ended"), _("Score"), frame.detail["spread"], finals),
            ],
        )

    def footnote(self, settings: Values) -> Markup:
        """Only the ready-made temperatures and tries are known to be sound."""
        is_sound = self.filled({**settings, "schedule": "sound"}) == self.filled({})
        return render("lab/methods/schedules.html", settings=settings, is_sound=is_sound)

    def unused(self, settings: Values) -> Collection[str]:
        return self.fields.keys() - {"schedule"} if settings["schedule"] == "original" else ()


METHOD = AnnealingMethod()
