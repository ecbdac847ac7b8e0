"""Playing alone: the board with its tools, and the way to Optimize and back."""

import streamlit as st

from core.contract.errors import Gone, ParlourError
from core.games import game_of
from core.i18n import _
from core.play import attempts
from core.play import solver_jobs as coach
from core.play.moves import EDITS, Move, has_secrets, make_moves, seen
from core.solving.solve import Budget, Result
from core.store.database import StorageFault
from core.store.records import Attempt
from pages.parts import visitor
from pages.parts.boards import BOARDS
from pages.parts.boards.contract import Scene
from pages.parts.play import questions
from pages.parts.play.comparison import Comparison, show_comparison
from pages.parts.play.desk import Desk, desk_for
from pages.parts.play.solving import POLL_SECONDS, Waiting, solver_user
from pages.parts.web.surface import receiving, surface
from pages.parts.web.templates import number, render


def play_alone(attempt_id: str) -> None:
    desk, key = desk_for(attempt_id), f"board-{attempt_id}"
    with receiving(key) as moves:
        attempt = _take(moves, attempt_id, desk)
    if isinstance(desk.screen, Waiting) and (best := desk.screen.best_so_far()):
        desk.screen = _compare(attempt, best)
    if isinstance(desk.screen, Comparison):
        show_comparison(desk.screen, key, lab=True, back=_("Back to my game"))
    elif isinstance(desk.screen, Waiting):
        _show_progress(desk.screen, attempt, key)
    else:
        _show_board(desk, attempt, key)


def _take(moves: list[Move], attempt_id: str, desk: Desk) -> Attempt:
    desk.look(moves)
    if edits := [move for move in moves if move.kind in EDITS]:
        with attempts.changing(visitor.device(), attempt_id) as attempt:
            desk.refusal = make_moves(attempt, edits)
    elif not (attempt := attempts.find(visitor.device(), attempt_id)):  # type: ignore[assignment]
        raise Gone(_("This game has been deleted."))
    if desk.question and desk.question.plan != attempt.plan:
        desk.question.waiting.stop()
        desk.question = None
    try:
        for move in moves[-1:]:
            _obey(move.kind, attempt, desk)
    except StorageFault:
        raise
    except ParlourError as fault:
        desk.refusal = str(fault)
    return attempt


def _obey(command: str, attempt: Attempt, desk: Desk) -> None:
    if command in questions.JOBS:
        desk.view, desk.question = {}, questions.ask(command, attempt)
    elif command == "optimize" and has_secrets(attempt):
        desk.view = {"confirming": True}
    elif command in ("optimize", "turn-over"):
        desk.view = {}
        desk.screen = Waiting(coach.best_plan(solver_user(), attempt.instance, near=attempt.plan))
    elif command == "stop" and isinstance(desk.screen, Waiting):
        desk.screen.stop()
    elif command == "stop" and desk.question:
        desk.question.waiting.stop()
    elif command == "back":
        desk.screen = None
    elif command == "lab":
        st.switch_page("pages/lab.py", query_params={"attempt": attempt.id})


def _compare(attempt: Attempt, best: Result) -> Comparison:
    with attempts.changing(visitor.device(), attempt.id) as attempt:
        attempt.saw_best = True
        attempt.score = game_of(attempt.instance).referee(attempt.instance, attempt.legal_plan).score
        attempt.par = best.score if best.proven else attempt.par
    remarks = [_("Assisted")] if attempt.assisted else []
    if challenge := _challenge(attempt):
        remarks.append(challenge)
    if attempt.last_legal is not None:
        remarks.append(_("Your layout breaks a rule just now, so the last legal one is used."))
    return Comparison(attempt.instance, attempt.legal_plan, best, remarks)


def _show_progress(waiting: Waiting[Result], attempt: Attempt, key: str) -> None:
    board, so_far = BOARDS[attempt.game], waiting.job.progress
    if so_far and not attempt.saw_best:
        with attempts.changing(visitor.device(), attempt.id) as changed:
            changed.saw_best = True
    picture = so_far and board.picture(attempt.instance, so_far.plan)
    html = render("play/progress.html", so_far=so_far, picture=picture, limit=Budget.seconds)
    surface(key, html, board.script, POLL_SECONDS)


def _show_board(desk: Desk, attempt: Attempt, key: str) -> None:
    if desk.question and not desk.question.answer:
        attempt = questions.follow_up(desk.question, attempt)
    board, instance, question = BOARDS[attempt.game], seen(attempt), desk.question
    html = render(
        "play/solo.html",
        board=board,
        drawing=board.play(Scene(instance, attempt.plan, desk.view, question and question.hint)),
        attempt=attempt,
        desk=desk,
        to_beat=_challenge(attempt),
        coaching=board.coach(instance, attempt.plan) if attempt.puzzle.is_lesson else None,
    )
    surface(key, html, board.script, POLL_SECONDS if question and not question.answer else None)


def _challenge(attempt: Attempt) -> str | None:
    """How the attempt stands against the plan that its link came with."""
    plan = attempt.plan_to_beat
    if not plan or (target := game_of(attempt.instance).referee(attempt.instance, plan).score) is None:
        return None
    beaten = attempt.plan and attempt.score is not None and attempt.score > target
    text = _("You are ahead of the score to beat, {score}!") if beaten else _("The score to beat is {score}.")
    return text.format(score=number(target))
