"""What a method needs in order to be watched."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from markupsafe import Markup
from pydantic.fields import FieldInfo

from core.contract.schema import Model
from core.contract.search import Frame
from core.i18n import _
from pages.lab.playhead import Playhead
from pages.lab.recording import Recording

Values = Mapping[str, Any]  # of a method's Settings


class Shot(NamedTuple):
    """A moment of a playback."""

    recording: Recording
    playhead: Playhead
    earlier: Sequence[Recording]  # outlines of the runs before it, newest first
    log_level: str


class View(ABC):
    """Texts are marked with N_, and translated where they are shown."""

    solver: ClassVar[str]
    settings_type: ClassVar[type[Model]]
    title: ClassVar[str]
    explanation: ClassVar[str]
    recipes: ClassVar[Mapping[str, Values]]  # up to three sets of settings, by title; the defaults first
    option_titles: ClassVar[Mapping[str, str]] = {}  # for the values of Literal settings
    pace: ClassVar[float]  # frames a second
    closer_pace: ClassVar[float] = 5

    @abstractmethod
    def draw(self, shot: Shot) -> Markup: ...

    def reel(self, recording: Recording) -> Sequence[Frame]:
        """The frames to play."""
        return recording.result.frames

    def closer(self, recording: Recording, frame: Frame) -> Sequence[Frame]:
        """What happened within one frame, played when the drawing sends the move "closer"."""
        return ()

    def footnote(self, settings: Values) -> Markup:
        return Markup()

    def unused(self, settings: Values) -> Collection[str]:
        """The settings, or "seed", that make no difference beside the others."""
        return ()

    @property
    def fields(self) -> Mapping[str, FieldInfo]:
        return self.settings_type.model_fields

    def filled(self, settings: Values) -> dict[str, Any]:
        return {name: settings.get(name, field.default) for name, field in self.fields.items()}

    def recipe_of(self, settings: Values) -> str | None:
        used = settings.keys() - set(self.unused(settings))
        for title, recipe in self.recipes.items():
            if all(self.filled(recipe)[name] == settings[name] for name in used):
                return title
        return None

    def name_of(self, settings: Values) -> str:
        if title := self.recipe_of(settings):
            return _(title)
        return " · ".join(
            _("{setting}: {value}", setting=_(field.title or name), value=self.worded(settings[name]))
            for name, field in self.fields.items()
            if settings[name] != field.default
        )

    def worded(self, value: Any) -> str:
        if isinstance(value, bool):
            return _("on") if value else _("off")
        return _(self.option_titles[value]) if isinstance(value, str) else f"{value:,.10g}"
