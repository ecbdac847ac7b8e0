"""Watching one method: its settings, and the stage on which its run is played back."""

import time

import streamlit as st
from markupsafe import Markup

from core.i18n import _
from core.play.moves import Move
from pages.boards import BOARDS
from pages.lab.bench import Bench, Screening
from pages.lab.playhead import Playhead
from pages.lab.recording import BUDGET
from pages.lab.settings import choose_settings
from pages.lab.transcript import LEVELS
from pages.lab.views import Shot
from pages.play.comparison import show_overlay
from pages.play.solving import PATIENCE_SECONDS, POLL_SECONDS
from pages.web.guard import fragment, guarded
from pages.web.surface import received, surface
from pages.web.templates import render

STAGE = "lab-stage"


def show_method(bench: Bench) -> None:
    stage, side = st.columns([3, 1], gap="medium")
    with side, st.container(key="lab-settings"), guarded():
        before = bench.settings, bench.seed
        st.header(_("Settings"), anchor=False)
        choose_settings(bench, received("lab-method"))
        if bench.screening and (bench.settings, bench.seed) != before:
            bench.record()
    with stage:
        chosen = bench.view.recipe_of(bench.settings)
        surface("lab-method", render("lab/method.html", view=bench.view, chosen=chosen))
        fragment(_stage)(bench)


def _stage(bench: Bench) -> None:
    moves = received(STAGE)
    with st.container(), guarded():
        for move in moves:
            _obey(move, bench)
    screening = bench.screening
    if screening is None:
        picture = BOARDS[bench.instance.game].picture(bench.instance, bench.yours)
        _paint(bench, render("lab/ready.html", picture=picture))
    elif not screening.waiting.job.done(PATIENCE_SECONDS):
        so_far = screening.waiting.job.progress
        _paint(
            bench,
            render("play/progress.html", so_far=so_far, picture=None, limit=BUDGET.seconds),
            POLL_SECONDS,
        )
    else:
        screening.waiting.job.future.result()
        _play_back(bench, screening, moves)


def _obey(move: Move, bench: Bench) -> None:
    screening = bench.screening
    if move.kind == "run":
        bench.record()
    elif screening is None:
        return
    elif move.kind == "stop":
        screening.waiting.stop()
    elif move.kind == "compare":
        screening.comparing = move.value is True
    elif move.kind == "log" and move.value in list(LEVELS):
        screening.log_level = move.value
    elif move.kind == "closer" and screening.playheads:
        whole = screening.playheads[0]
        whole.playing, screening.playheads = False, [whole]
        if move.value and (frames := bench.view.closer(screening.recording, whole.frame)):
            screening.playheads.append(Playhead(frames, bench.view.closer_pace, whole.speed))


def _play_back(bench: Bench, screening: Screening, moves: list[Move]) -> None:
    view, recording = bench.view, screening.recording
    if recording.result.frames and not screening.playheads:
        screening.playheads = [Playhead(view.reel(recording), view.pace)]
    playhead = screening.playheads[-1] if screening.playheads and not screening.comparing else None
    if playhead:
        playhead.follow(moves, time.monotonic())
    html = render(
        "lab/playback.html",
        bench=bench,
        result=recording.result,
        ending=_ending(screening),
        playhead=playhead,
        drawing=playhead and view.draw(Shot(recording, playhead, bench.earlier, screening.log_level)),
    )
    _paint(bench, html, playhead.poll_seconds if playhead else None)
    if screening.comparing:
        show_overlay(bench.instance, bench.yours, recording.result.plan)


def _ending(screening: Screening) -> str | None:
    """Why the run did not reach its natural end."""
    result = screening.recording.result
    if screening.waiting.job.cut_short:
        return _("Stopped early.") if screening.waiting.stopped else _("Stopped early: the server is busy.")
    if result.seconds >= BUDGET.seconds:
        return _("Stopped at the limit of {seconds:g} s.", seconds=BUDGET.seconds)
    return result.note


def _paint(bench: Bench, body: Markup, poll_seconds: float | None = None) -> None:
    surface(STAGE, render("lab/stage.html", bench=bench, body=body), "lab/scrub.js", poll_seconds)
