"""Paste or upload blueprint text, get every optimum and the two totals, and play any of them."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st

from core.compiled import clock
from core.contract.errors import InvalidInput
from core.games.geodes.game import GAME
from core.games.geodes.instance import MAX_MINUTES, USUAL_MINUTES, Geodes
from core.i18n import _
from core.puzzles.files import read_instances
from core.puzzles.puzzle import Puzzle
from core.solving.queue import QUEUE, Report
from pages.play.opening import open_puzzle
from pages.play.solving import POLL_SECONDS, Waiting, solver_user
from pages.web.guard import guarded, notice
from pages.web.surface import received, surface
from pages.web.templates import render

MAX_SECONDS = 60
EXAMPLE = (
    "Blueprint 1: Each ore robot costs 3 ore. Each clay robot costs 2 ore. Each obsidian robot costs 2 ore"
    " and 9 clay. Each geode robot costs 3 ore and 8 obsidian."
)


@dataclass
class Pasted:
    instances: Sequence[Geodes]
    waiting: Waiting[list[tuple[int | None, int]]]  # each one's score and bound


def blueprints() -> None:
    with st.expander(_("Solve your own blueprints"), icon=":material/content_paste:"):
        with st.form("blueprints-form", border=False):
            text = st.text_area(_("Blueprint text"), placeholder=EXAMPLE)
            file = st.file_uploader(_("Or upload a file"))
            with st.container(horizontal=True, vertical_alignment="bottom"):
                minutes = st.number_input(_("Minutes"), 1, MAX_MINUTES, USUAL_MINUTES, width=150)
                submitted = st.form_submit_button(_("Solve"))
        if submitted:
            st.session_state.pop("pasted", None)
            if bool(file) == bool(text.strip()):
                notice(_("Paste text or upload a file: one of the two."))
            else:
                with guarded(file.name if file else None):
                    st.session_state["pasted"] = _submit(file.getvalue() if file else text.encode(), minutes)
        if "pasted" in st.session_state:
            _show(st.session_state["pasted"])


def _submit(content: bytes, minutes: int) -> Pasted:
    if content.lstrip().startswith(b"{"):
        raise InvalidInput(_("This is JSON. Open puzzle files with Share, above the board."))
    instances = [instance for instance in read_instances(content, minutes) if isinstance(instance, Geodes)]
    job = QUEUE.submit(solver_user(), secrets.token_hex(), lambda report: _solve_all(instances, report))
    return Pasted(instances, Waiting(job))


def _solve_all(instances: Sequence[Geodes], report: Report) -> list[tuple[int | None, int]]:
    from core.games.geodes.exact.batch import Batch  # numba stays out of the first page

    batch = Batch([instance.blueprint for instance in instances], instances[0].minutes)
    deadline = clock.now() + MAX_SECONDS
    for _slice in batch.run():
        with clock.paused():
            go_on = report(batch.proven / len(instances))
        if not go_on or clock.now() > deadline:
            break
    scores = (outcome.score for outcome in map(GAME.referee, instances, batch.plans()))
    return list(zip(scores, batch.bounds.tolist(), strict=True))


def _show(pasted: Pasted) -> None:
    if received("blueprints"):
        pasted.waiting.stop()
    results = pasted.waiting.answer()
    if results is None:
        html = render("play/working.html", text=_("Thinking…"), share=pasted.waiting.job.progress or 0)
        surface("blueprints", html, poll_seconds=POLL_SECONDS)
        return
    scores, bounds = zip(*results, strict=True)
    totals = GAME.totals(pasted.instances, scores)
    surface("blueprints", render("boards/geodes/totals.html", totals=totals, proven=scores == bounds))
    names = [instance.name for instance in pasted.instances]
    columns = {_("Blueprint"): names, _("Best"): scores} | (
        {} if scores == bounds else {_("At most"): bounds}
    )
    st.dataframe(columns, hide_index=True, height="auto")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(
            _("Blueprint"), range(len(names)), format_func=lambda index: str(names[index]), width=220
        )
        if st.button(_("Play this puzzle")):
            open_puzzle(Puzzle(pasted.instances[chosen]))
