"""The queue that all solving shares, off the pages' threads.

Each job has a thread, but only one fewer than there are cores may work at once. Between slices a job
gives way to any that has had clearly less time, so a quick hint never waits for someone's long search.
Jobs with the same key are one job.
"""

import contextvars
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from core.contract.errors import TooMany
from core.hosting.cores import lower_thread_priority, usable_cores
from core.i18n import _

T = TypeVar("T")

# A job calls this between slices with its progress, and winds up when it returns False.
Report = Callable[[Any], bool]

MAX_JOBS = 400
MAX_JOBS_EACH = 3
REMEMBERED_SIZE = 1024  # of all remembered jobs together; an ordinary job's size is 1
SPARE_THREADS = 5  # each holds a search's memory while it waits for a core
LEAD_SECONDS = 0.03  # before a job gives way; changing threads at every slice would slow the server
CROWDED_SECONDS = 2.0  # what a job may use while others wait even for a thread


@dataclass(eq=False)
class Job(Generic[T]):
    key: str
    size: int
    future: Future[T] = field(default_factory=Future)
    askers: set[str] = field(default_factory=set)
    owners: set[str] = field(default_factory=set)  # the askers who still wait for it
    progress: Any = None
    seconds: float = 0.0
    patient: bool = False  # serves a whole class, so it is never cut short to make room
    cut_short: bool = False
    is_run_once: bool = False  # what it found before it was stopped is its result for good


class Queue:
    def __init__(self, cores: int) -> None:
        self._free_cores = cores
        self._thread_count = cores + SPARE_THREADS
        self._threads = ThreadPoolExecutor(self._thread_count, "solver", lower_thread_priority)
        self._changed = threading.Condition()
        self._waiting: list[Job[Any]] = []
        self._unfinished: dict[Job[Any], None] = {}  # oldest first
        self._by_key: OrderedDict[str, Job[Any]] = OrderedDict()

    def submit(
        self, owner: str, key: str, work: Callable[[Report], T], patient: bool = False, size: int = 1
    ) -> Job[T]:
        """A job that was cut short starts again. `size` is how many ordinary results its own weighs."""
        with self._changed:
            job = self._by_key.get(key)
            if job is None or job.cut_short:
                job = self._by_key[key] = self._start(owner, Job(key, size, patient=patient), work)
            job.askers.add(owner)
            job.owners.add(owner)
            self._by_key.move_to_end(key)
            finished = [old for old in self._by_key.values() if old not in self._unfinished]
            excess = sum(old.size for old in finished) - REMEMBERED_SIZE
            for old in finished:
                if excess <= 0:
                    break
                excess -= self._by_key.pop(old.key).size
            return job

    def find(self, owner: str, key: str) -> Job[Any] | None:
        """The job that this owner has asked for, even if it was cut short."""
        with self._changed:
            job = self._by_key.get(key)
            if job is None or owner not in job.askers:
                return None
            self._by_key.move_to_end(key)
            return job

    def is_running(self, key: str) -> bool:
        job = self._by_key.get(key)
        return job in self._unfinished

    @property
    def backlog(self) -> int:
        return len(self._unfinished)

    def forget_stopped(self, owner: str) -> None:
        with self._changed:
            for job in self._by_key.values():
                if (job.cut_short or owner not in job.owners) and not job.is_run_once:
                    job.askers.discard(owner)

    def leave(self, owner: str, job: Job[Any]) -> None:
        """A job stops once nobody is waiting for it."""
        with self._changed:
            job.owners.discard(owner)
            job.cut_short |= job in self._unfinished and not job.owners
            self._changed.notify_all()

    def stop_all(self) -> None:
        with self._changed:
            for job in self._unfinished:
                job.cut_short = True

    def _start(self, owner: str, job: Job[T], work: Callable[[Report], T]) -> Job[T]:
        if len(self._unfinished) >= MAX_JOBS:
            raise TooMany(_("The server is busy solving. Try again in a moment."))
        for older in [job for job in self._unfinished if owner in job.owners][: 1 - MAX_JOBS_EACH]:
            self.leave(owner, older)
        self._unfinished[job] = None
        job.future = self._threads.submit(contextvars.copy_context().run, self._run, job, work)
        return job

    def _run(self, job: Job[T], work: Callable[[Report], T]) -> T:
        with self._changed:
            self._take_core(job)
        resumed = time.perf_counter()

        def report(progress: Any) -> bool:
            nonlocal resumed
            job.progress = progress
            job.seconds += time.perf_counter() - resumed
            with self._changed:
                crowded = len(self._unfinished) > self._thread_count
                job.cut_short |= crowded and job.seconds > CROWDED_SECONDS and not job.patient
                if any(
                    other.cut_short or other.seconds < job.seconds - LEAD_SECONDS for other in self._waiting
                ):
                    self._give_core()
                    self._take_core(job)
            resumed = time.perf_counter()
            return not job.cut_short

        try:
            return work(report)
        except BaseException:
            job.cut_short = True  # so that asking again tries again
            raise
        finally:
            with self._changed:
                del self._unfinished[job]
                self._give_core()

    def _take_core(self, job: Job[Any]) -> None:
        def next_in_line() -> Job[Any]:
            return min(self._waiting, key=lambda waiting: (not waiting.cut_short, waiting.seconds))

        self._waiting.append(job)
        self._changed.wait_for(lambda: self._free_cores > 0 and next_in_line() is job)
        self._waiting.remove(job)
        self._free_cores -= 1
        self._changed.notify_all()

    def _give_core(self) -> None:
        self._free_cores += 1
        self._changed.notify_all()


QUEUE = Queue(cores=max(1, usable_cores() - 1))
