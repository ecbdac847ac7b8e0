"""Watch: a method's settings, and the playback of its run."""

import time
from functools import partial
from typing import Literal

from markupsafe import Markup
from pydantic import NonNegativeInt

from core.contract.errors import InvalidInput, TooMany
from core.i18n import _
from core.puzzles.puzzle import MAX_SEED
from core.solving.queue import Job
from core.solving.recording import BUDGET, Recording, record
from pages.boards import BOARDS
from pages.lab.lab import Lab
from pages.lab.methods.contract import Playback, RunSummary
from pages.lab.playhead import Playhead
from pages.review.comparison import overlay
from pages.web.templates import render
from pages.web.visit import TabState

MAX_EARLIER = 3
UNMEASURED_SIZE = 128  # of a large recording, until a visit measures it


class WatchState(TabState):
    run: str | None = None  # an id, new for each run that is asked for
    runs: tuple[RunSummary, ...] = ()  # newest first
    comparing: bool = False
    within: NonNegativeInt | None = None  # the frame of the run whose own frames are being played
    log_level: Literal["info", "debug", "trace"] = "debug"


def watch(lab: Lab) -> Markup:
    state, job, refusal = lab.visit.state(WatchState), None, None
    if state.run:
        work = partial(record, lab.instance, lab.method.solver, lab.settings, lab.seed)
        try:
            job = lab.job((state.run, lab.settings, lab.seed), work, UNMEASURED_SIZE)
        except (InvalidInput, TooMany) as fault:
            refusal = str(fault)
    if job is None:
        stage = BOARDS[lab.instance.game].picture(lab.instance, lab.yours)
    elif recording := lab.visit.result_of(job):
        job.size = recording.size
        stage = _playback(lab, state, job, recording)
    else:
        stage = render("review/progress.html", job=job, picture=None, limit=BUDGET.seconds)
    return render("lab/watch.html", lab=lab, job=job, refusal=refusal, stage=stage, max_seed=MAX_SEED)


def _playback(lab: Lab, state: WatchState, job: Job[Recording], recording: Recording) -> Markup:
    visit, method, result = lab.visit, lab.method, recording.result
    curve = recording.curve(method.compared_figure) if method.compared_figure else []
    this_run = RunSummary(job.key, lab.settings, lab.seed, result.score, result.seconds, curve)
    earlier = [run for run in state.runs if run.job != job.key][:MAX_EARLIER]
    visit.remembered["runs"] = [this_run, *earlier]
    playhead, playback = visit.state(Playhead), None
    if result.frames and not state.comparing:
        frames, pace = method.frames(recording), method.pace
        if state.within is not None and (
            within := method.frames_within(recording, frames[min(state.within, len(frames) - 1)])
        ):
            frames, pace = within, method.pace_within
        if seconds := playhead.advance(time.time(), pace, len(frames) - 1):
            visit.poll(seconds)
        visit.remembered |= playhead.model_dump()
        playback = Playback(recording, frames, int(playhead.position), earlier, state.log_level, state.within)
    return render(
        "lab/playback.html",
        lab=lab,
        job=job,
        result=result,
        earlier=earlier,
        playhead=playhead,
        playback=playback,
        ending=_ending(job, recording),
        overlay=state.comparing and overlay(visit, lab.instance, lab.yours, result.plan),
    )


def _ending(job: Job[Recording], recording: Recording) -> str | None:
    """Why the run did not reach its natural end."""
    if job.cut_short:
        return _("Stopped early: the server is busy.") if job.owners else _("Stopped early.")
    if recording.result.seconds >= BUDGET.seconds:
        return _("Stopped at the limit of {seconds:g} s.", seconds=BUDGET.seconds)
    return recording.result.note
