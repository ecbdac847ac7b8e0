"""The queue that all solving shares, off the pages' threads.

Each job has a thread, but only one fewer than there are cores may work at once. Between slices a job
gives way to any that has had clearly less time, so a quick hint never waits for someone's long search.
Jobs with the same key are one job.
"""

import contextvars
import os
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from core.hosting.limits import TooMany
from core.i18n import _

T = TypeVar("T")

# A job calls this between slices with its progress, and winds up when it returns False.
Report = Callable[[Any], bool]

MAX_JOBS = 400
MAX_JOBS_EACH = 3
REMEMBERED = 256
SPARE_THREADS = 5  # each holds a search's memory while it waits for a core
LEAD_SECONDS = 0.03  # before a job gives way; changing threads at every slice would slow the server
CROWDED_SECONDS = 2.0  # what a job may use while others wait even for a thread


@dataclass(eq=False)
class Job(Generic[T]):
    future: Future[T] = field(default_factory=Future)
    owners: set[str] = field(default_factory=set)
    progress: Any = None
    seconds: float = 0.0
    patient: bool = False  # serves a whole class, so it is never cut short to make room
    cut_short: bool = False

    def done(self, patience: float = 0) -> bool:
        return bool(wait([self.future], patience).done)


class Queue:
    def __init__(self, cores: int) -> None:
        self._free_cores = cores
        self._thread_count = cores + SPARE_THREADS
        self._threads = ThreadPoolExecutor(self._thread_count, "solver")
        self._changed = threading.Condition()
        self._waiting: list[Job[Any]] = []
        self._unfinished: dict[Job[Any], None] = {}  # oldest first
        self._by_key: OrderedDict[Hashable, Job[Any]] = OrderedDict()

    def submit(self, owner: str, key: Hashable, work: Callable[[Report], T], patient: bool = False) -> Job[T]:
        with self._changed:
            job = self._by_key.get(key)
            if job is None or job.cut_short:
                job = self._by_key[key] = self._start(owner, work)
            job.owners.add(owner)
            job.patient = patient
            self._by_key.move_to_end(key)
            while len(self._by_key) > REMEMBERED + len(self._unfinished):
                self._by_key.popitem(last=False)
            return job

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

    def _start(self, owner: str, work: Callable[[Report], T]) -> Job[T]:
        if len(self._unfinished) >= MAX_JOBS:
            raise TooMany(_("The server is busy solving. Try again in a moment."))
        for older in [job for job in self._unfinished if owner in job.owners][: 1 - MAX_JOBS_EACH]:
            self.leave(owner, older)
        job: Job[T] = Job()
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


QUEUE = Queue(cores=max(1, (os.cpu_count() or 1) - 1))
