"""What a method needs in order to be watched."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, get_args

from markupsafe import Markup
from pydantic.fields import FieldInfo

from core.contract.schema import Model, validate
from core.contract.search import Frame
from core.i18n import _
from core.solving.recording import Recording

Values = Mapping[str, Any]  # of a method's Settings


class RunSummary(NamedTuple):
    """Enough of a run to compare a later one with."""

    job: str
    settings: Values
    seed: int
    score: int | None
    seconds: float
    curve: list[tuple[float, float]]  # of the method's `compared_figure`


class Playback(NamedTuple):
    recording: Recording
    frames: Sequence[Frame]
    at: int  # the index of the frame to draw
    earlier: Sequence[RunSummary] = ()  # newest first
    log_level: str = "debug"
    within: int | None = None  # the frame of the run that these frames lie within, if any

    @property
    def frame(self) -> Frame:
        return self.frames[self.at]


class Method(ABC):
    """Texts are marked with N_, and translated where they are shown."""

    solver: ClassVar[str]
    settings_type: ClassVar[type[Model]]
    title: ClassVar[str]
    explanation: ClassVar[str]
    ready_made: ClassVar[Mapping[str, Values]]  # up to three sets of settings, by title; the defaults first
    option_titles: ClassVar[Mapping[str, str]] = {}  # for the values of Literal settings
    compared_figure: ClassVar[str | None] = None  # whose curve is kept of earlier runs
    pace: ClassVar[float]  # frames a second
    pace_within: ClassVar[float] = 6

    @abstractmethod
    def draw(self, playback: Playback) -> Markup: ...

    def frames(self, recording: Recording) -> Sequence[Frame]:
        return recording.result.frames

    def frames_within(self, recording: Recording, frame: Frame) -> Sequence[Frame]:
        """What happened within one frame. It is played when the drawing sets the tab's `within`."""
        return ()

    def footnote(self, settings: Values) -> Markup:
        return Markup()

    def unused(self, settings: Values) -> Collection[str]:
        """The settings, or "seed", that make no difference beside the others."""
        return ()

    @property
    def fields(self) -> Mapping[str, FieldInfo]:
        return self.settings_type.model_fields

    def options(self, name: str) -> dict[str, str]:
        return {option: self._worded(option) for option in get_args(self.fields[name].annotation)}

    def limits(self, name: str) -> list[float]:
        rules = self.fields[name].metadata
        return [getattr(rule, side) for side in ("ge", "le") for rule in rules if hasattr(rule, side)]

    def filled(self, settings: Values) -> dict[str, Any]:
        return validate(self.settings_type, dict(settings)).model_dump()

    def ready_made_title(self, settings: Values) -> str | None:
        used = self.fields.keys() - set(self.unused(settings))
        for title, ready in self.ready_made.items():
            if all(ready.get(name, self.fields[name].default) == settings[name] for name in used):
                return title
        return None

    def name_of(self, settings: Values) -> str:
        if title := self.ready_made_title(settings):
            return _(title)
        return " · ".join(
            _("{setting}: {value}", setting=_(field.title or name), value=self._worded(settings[name]))
            for name, field in self.fields.items()
            if settings[name] != field.default
        )

    def _worded(self, value: Any) -> str:
        if isinstance(value, bool):
            return _("on") if value else _("off")
        return _(self.option_titles[value]) if isinstance(value, str) else f"{value:,.10g}"
