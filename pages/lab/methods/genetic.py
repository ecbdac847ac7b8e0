"""The genetic algorithm: fitness by generation, the best individual's genes, and its shops sliding into place."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

from markupsafe import Markup

from core.contract.search import Frame
from core.games.ramen.genetic import Genes, Settings, slides
from core.games.ramen.instance import Cell
from core.i18n import N_, _
from core.solving.recording import Recording
from pages.boards import BOARDS
from pages.lab.charts import Curve, line_chart
from pages.lab.methods.contract import Method, Playback, Values
from pages.web.templates import render


class Sliding(NamedTuple):
    """The detail of a frame within a generation. The frame's plan holds the shops that are at rest."""

    genes: Genes
    place: int  # in the order, of the shop in hand
    path: Sequence[Cell]
    cells: int  # of the path, so far


class GeneticMethod(Method):
    solver = "genetic"
    settings_type = Settings
    title = N_("Genetic algorithm")
    explanation = N_(
        "An individual is an order of the shops and a turn for each. Bottom-Left makes a layout of it: each shop enters at the top right, then slides down and left as far as it legally can. The best layouts breed, and their children mix and mutate those genes."
    )
    ready_made: ClassVar[Mapping[str, Values]] = {
        N_("Enhanced Bottom-Left"): {},
        N_("Plain Bottom-Left"): {"placement": "bottom-left"},
    }
    option_titles: ClassVar[Mapping[str, str]] = {"bottom-left": N_("Plain"), "enhanced": N_("Enhanced")}
    pace = 10

    def frames_within(self, recording: Recording, frame: Frame) -> Sequence[Frame]:
        genes, frames = frame.detail, []
        at_rest: list[dict[str, int]] = []
        for place, (shop, turn, path) in enumerate(slides(recording.instance, genes)):
            for cells in range(1, max(1, len(path)) + 1):
                frames.append(
                    Frame(frame.iteration, at_rest, frame.figures, Sliding(genes, place, path, cells))
                )
            at_rest = at_rest + [{"shop": shop, "x": x, "y": y, "turn": turn} for x, y in path[-1:]]
        return frames

    def draw(self, playback: Playback) -> Markup:
        recording, frame = playback.recording, playback.frame
        sliding = frame.detail if isinstance(frame.detail, Sliding) else None
        genes, plan = sliding.genes if sliding else frame.detail, list(frame.plan)
        if sliding and sliding.path:
            shop, (x, y) = genes.order[sliding.place], sliding.path[sliding.cells - 1]
            plan.append({"shop": shop, "x": x, "y": y, "turn": genes.turns[shop]})
        curves = [
            Curve(_("Best"), recording.curve("best")),
            Curve(_("Mean"), recording.curve("mean"), "second"),
        ]
        return render(
            "lab/methods/genetic.html",
            instance=recording.instance,
            frame=frame,
            playback=playback,
            genes=genes,
            sliding=sliding,
            placed={step["shop"] for step in plan},
            picture=BOARDS["ramen"].picture(recording.instance, plan),
            chart=line_chart(_("Fitness"), _("Generation"), curves, frame.iteration),
        )


METHOD = GeneticMethod()
