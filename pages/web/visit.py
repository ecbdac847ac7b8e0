"""What a view is given: who is asking, at which address, and what their tab remembers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlencode, urlsplit

from markupsafe import Markup
from pydantic import BaseModel, ValidationError

from core.classroom.rooms import address_for
from core.hosting.limits import Caller
from core.hosting.public import public_url
from core.i18n import language
from core.puzzles.puzzle import digest
from core.solving.queue import QUEUE, Job
from pages.web import shell

T = TypeVar("T")
StateT = TypeVar("StateT", bound="TabState")

LOOPBACK = ("localhost", "127.0.0.1", "::1")
JOB_POLL_SECONDS = 0.1
BACKGROUND_POLL_SECONDS = 0.5
JOB_POLLS_A_SECOND = 100  # at most, from all who wait


class TabState(BaseModel):
    """What a tab remembers about one address, such as an open form. The browser keeps it across reloads."""


class Download(NamedTuple):
    name: str
    content: bytes


class Unchanged(Exception):
    """The tab already shows what the view would draw."""


@dataclass
class Visit:
    caller: Caller
    site: str  # the address of the home page, as the browser has it
    page: str
    query: dict[str, str]  # a view may tidy it, and the address bar then follows
    raw_state: dict[str, Any] = field(default_factory=dict)
    shown_version: str | None = None
    token: str = field(default="", repr=False)

    # What the view asks of the tab.
    poll_seconds: float | None = None
    remembered: dict[str, Any] = field(default_factory=dict)
    version: str | None = None
    awaited: Job[Any] | None = None

    @property
    def device(self) -> str:
        return self.caller.device

    def state(self, shape: type[StateT]) -> StateT:
        """A field that does not fit the shape has its default."""
        try:
            return shape.model_validate(self.raw_state)
        except ValidationError as failure:
            unfit = {fault["loc"][0] for fault in failure.errors()}
            return shape.model_validate(
                {name: self.raw_state[name] for name in self.raw_state.keys() - unfit}
            )

    def link(self, **changes: object) -> str:
        """This address with some of its query changed. None leaves a part out."""
        return address(self.page, **(self.query | changes))

    def poll(self, seconds: float) -> None:
        self.poll_seconds = min(seconds, self.poll_seconds or seconds)

    def result_of(self, job: Job[T], is_urgent: bool = True) -> T | None:
        """None while it runs, and the tab then keeps asking. The answer waits a moment for an urgent job."""
        if job.future.done():
            return job.future.result()
        self.awaited = job if is_urgent else self.awaited
        self.version = self.version and f"{self.version} {job.key}"
        self._poll_for_job(JOB_POLL_SECONDS if is_urgent else BACKGROUND_POLL_SECONDS)
        return None

    def best_of(self, job: Job[T]) -> T | None:
        """For a job whose progress is its result so far. Others may keep it running after our Stop."""
        return (self.device not in job.owners and job.progress) or self.result_of(job)

    def depends_only_on(self, *facts: object) -> None:
        """Spares a costly view from being drawn again until these change, or a job that it waits for ends."""
        self.version = digest(repr((facts, self.query, self.raw_state, language.get())))
        shown, *jobs = (self.shown_version or "").split(" ")
        if shown == self.version and all(map(QUEUE.is_running, jobs)):
            self.version = self.shown_version
            if jobs:
                self._poll_for_job(BACKGROUND_POLL_SECONDS)
            raise Unchanged

    def _poll_for_job(self, seconds: float) -> None:
        self.poll(max(seconds, QUEUE.backlog / JOB_POLLS_A_SECOND))

    def local_time(self, moment: float) -> str:
        return datetime.fromtimestamp(moment, self.caller.zone).strftime("%Y-%m-%d %H:%M")

    @property
    def today(self) -> date:
        return datetime.now(self.caller.zone).date()

    @property
    def is_private(self) -> bool:
        """Whether no other device can reach this server, neither directly nor through a proxy."""
        return self._is_at_loopback and shell.listening_address() in LOOPBACK

    @property
    def network_address(self) -> str | None:
        """What links use in place of `localhost`, when this computer serves the local network."""
        return address_for(self.device) if self._is_at_loopback and not self.is_private else None

    def public_link(self, page: str, **query: object) -> str:
        """A page's address as other devices should use it."""
        site = urlsplit(public_url() or self.site)
        if host := self.network_address:
            site = site._replace(netloc=f"{host}:{site.port or 80}")
        return site.geturl() + address(page, **query)

    @property
    def _is_at_loopback(self) -> bool:
        return not public_url() and urlsplit(self.site).hostname in LOOPBACK


View = Callable[[Visit], Markup | Download]


class Preview(NamedTuple):
    """What a chat shows for a link."""

    title: str
    description: str


class Page(NamedTuple):
    title: str  # marked with N_
    view: View
    in_menu: bool = True
    preview: Callable[[Mapping[str, str]], Preview | None] = lambda query: None


def address(page: str, /, **query: object) -> str:
    """Relative to the home page, so that it also works under a proxy's prefix."""
    given = urlencode({name: value for name, value in query.items() if value is not None})
    return (page or "./") + (f"?{given}" if given else "")
