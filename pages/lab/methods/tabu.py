"""Tabu search: each step on the board, with every move's score, the tabu queens and the log."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from markupsafe import Markup

from core.contract.search import Frame
from core.games.queens.rules import attacking_pairs
from core.games.queens.tabu import Settings
from core.i18n import N_, _
from core.solving.recording import Recording
from core.solving.transcript import LEVELS, MAX_LINES
from pages.lab.charts import Curve, line_chart
from pages.lab.methods.contract import Method, Playback, Values
from pages.web.templates import render

LINES_SHOWN = 600


class TabuMethod(Method):
    solver = "tabu"
    settings_type = Settings
    title = N_("Tabu search")
    explanation = N_(
        "First place the queens one by one, each on the best cell for now. Then score every move of one queen and make the best, even if it is worse. A queen that has just moved is tabu for a few steps, so the search cannot simply walk back."
    )
    ready_made: ClassVar[Mapping[str, Values]] = {
        N_("Textbook"): {},
        N_("Nothing is tabu"): {"tabu_steps": 0},
    }
    pace = 1.25

    def frames(self, recording: Recording) -> Sequence[Frame]:
        """A frame is drawn as it stood before its move, so one more shows the result."""
        result = recording.result
        last = result.frames[-1]
        return [*result.frames, Frame(last.iteration + 1, last.plan if result.score is None else result.plan)]

    def draw(self, playback: Playback) -> Markup:
        recording, frame = playback.recording, playback.frame
        look, level = frame.detail, LEVELS[playback.log_level]
        rows = {step["column"]: step["row"] for step in frame.plan}
        if look:
            rows[look.column] = look.start
        rows = {column: row for column, row in rows.items() if row is not None}
        return render(
            "lab/methods/tabu.html",
            instance=recording.instance,
            frame=frame,
            look=look,
            rows=rows,
            pairs=attacking_pairs(
                recording.instance, [{"column": column, "row": row} for column, row in rows.items()]
            ),
            chart=line_chart(_("Score"), _("Step"), [Curve("", recording.curve("score"))], frame.iteration),
            levels=LEVELS,
            level=playback.log_level,
            lines=recording.transcript.until(frame.iteration, level)[-LINES_SHOWN:],
            cut_at=None if recording.transcript.has_room(level) else MAX_LINES[level],
        )


METHOD = TabuMethod()
