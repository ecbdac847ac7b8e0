import threading
import time

import pytest

from core.contract.errors import TooMany
from core.hosting.limits import Allowance
from core.solving import queue as jobs
from core.solving.queue import Queue


def endless(report):
    while report("so far"):
        time.sleep(0.001)
    return "stopped"


@pytest.fixture
def queue():
    running = Queue(cores=1)
    yield running
    running.stop_all()


def result(job):
    return job.future.result(timeout=30)


def test_identical_requests_share_one_job_until_the_last_owner_leaves(queue):
    job = queue.submit("ann", "key", endless)
    assert queue.submit("bo", "key", endless) is job
    queue.leave("ann", job)
    assert not job.cut_short
    queue.leave("bo", job)
    assert result(job) == "stopped"
    assert result(queue.submit("ann", "key", lambda report: "afresh")) == "afresh"
    assert result(queue.submit("bo", "key", lambda report: "again")) == "afresh"


def test_a_stopped_job_is_found_again_only_by_who_asked_and_until_they_ask_anew(queue):
    job = queue.submit("ann", "key", endless)
    queue.leave("ann", job)
    assert queue.find("ann", "key") is job and queue.find("bo", "key") is None
    queue.forget_stopped("ann")
    assert queue.find("ann", "key") is None


def test_the_least_used_results_are_forgotten_by_their_size(queue, monkeypatch):
    monkeypatch.setattr(jobs, "REMEMBERED_SIZE", 10)
    for key in "abcd":
        result(queue.submit("ann", key, lambda report: None, size=4))
        queue.find("ann", "a")
    assert [key for key in "abcd" if queue.find("ann", key)] == ["a", "c", "d"]


def test_a_quick_job_does_not_wait_for_a_long_one(queue):
    long = queue.submit("ann", "long", endless)
    assert result(queue.submit("bo", "quick", lambda report: "done")) == "done"
    assert not long.future.done()


def test_no_more_jobs_work_at_once_than_there_are_cores(queue):
    core = threading.Lock()

    def work(report):
        for _slice in range(20):
            assert core.acquire(blocking=False)
            time.sleep(0.001)
            core.release()
            report(None)
        return True

    assert all(result(job) for job in [queue.submit(f"owner {number}", number, work) for number in range(8)])


def test_a_crowd_cuts_long_jobs_short_but_not_a_class_s(queue, monkeypatch):
    monkeypatch.setattr(jobs, "CROWDED_SECONDS", 0.01)
    patient = queue.submit("room", "optimum", endless, patient=True)
    for number in range(12):
        queue.submit(f"owner {number}", number, endless)
    assert result(queue.submit("last", "quick", lambda report: "done")) == "done"
    assert not patient.future.done()


def test_one_owner_cannot_fill_the_queue_and_the_queue_is_bounded(queue, monkeypatch):
    mine = [queue.submit("ann", number, endless) for number in range(jobs.MAX_JOBS_EACH + 2)]
    assert [job.cut_short for job in mine] == [True] * 2 + [False] * jobs.MAX_JOBS_EACH
    monkeypatch.setattr(jobs, "MAX_JOBS", jobs.MAX_JOBS_EACH)
    with pytest.raises(TooMany):
        queue.submit("bo", "another", endless)


def test_an_allowance_runs_out_for_one_caller_and_refills(monkeypatch):
    allowance, now = Allowance(burst=2, per_minute=1), time.monotonic()
    for caller in ("ann", "ann", "bo"):
        allowance.spend(caller)
    with pytest.raises(TooMany):
        allowance.spend("ann")
    monkeypatch.setattr(time, "monotonic", lambda: now + 90)
    allowance.spend("ann")
