"""A game's page: the heading, and below it the board or one of the other screens."""

from collections.abc import Mapping
from datetime import date
from functools import partial

from markupsafe import Markup

from core.classroom.fair_play import check_solo_solving
from core.contract.errors import ParlourError
from core.games import game_named
from core.i18n import _
from core.play import assistance, attempts, progress
from core.play.face_down import has_secrets, title_of
from core.play.practice import Practice
from core.puzzles.puzzle import MAX_SEED
from core.store.records import Attempt
from pages.boards import BOARDS
from pages.editor.page import EDIT, editor
from pages.play.daily import daily_results
from pages.play.opening import open_game, source_in
from pages.play.sharing import share
from pages.play.solo import board, challenge, shown_par
from pages.review.comparison import Friend, Subject, optimize
from pages.web.templates import render
from pages.web.visit import Download, Page, Preview, TabState, Visit


class CardsState(TabState):
    sees_cards: bool = False


def game_page(game: str) -> Page:
    return Page(BOARDS[game].title, partial(_view, game), preview=partial(_preview, game))


def _preview(game: str, query: Mapping[str, str]) -> Preview | None:
    """It tells no more than the first look at the page would."""
    try:
        if (source := source_in(query, game, date.today())) is None:
            return None
        blank = attempts.unsaved("", "", source)
    except ParlourError:
        return None
    return Preview(title_of(blank), challenge(blank) or _(BOARDS[blank.game].tagline))


def _view(game: str, visit: Visit) -> Markup | Download:
    attempt, start = open_game(visit, game)
    visit.page = attempt.game  # a link may hold another game's puzzle
    shown = visit.query.get("show")
    body = SCREENS.get(shown, board)(visit, attempt)
    if isinstance(body, Download):
        return body
    values = {
        "board": BOARDS[attempt.game],
        "title": title_of(attempt),
        "attempt": attempt,
        "level": progress.level_of(attempt),
        "par": None if shown else shown_par(attempt),
        "start": start,
        "shown": shown,
        "is_edited": shown == "editor" and any(key.startswith(EDIT) for key in visit.raw_state),
    }
    return render("play/page.html", visit=visit, body=body, **values)


def _puzzles(visit: Visit, attempt: Attempt) -> Markup:
    return render(
        "play/presets.html",
        game=game_named(attempt.game),
        max_seed=MAX_SEED,
        rungs=progress.ladder(visit.device, attempt.game),
        attempt=attempt,
    )


def _rules(visit: Visit, attempt: Attempt) -> Markup:
    return render("play/rules.html", board=BOARDS[attempt.game], game=game_named(attempt.game))


def _editor(visit: Visit, attempt: Attempt) -> Markup | Download:
    if _shows_cards(visit, attempt):
        return editor(visit, attempt)
    return render("play/cards.html", attempt=attempt)


def _share(visit: Visit, attempt: Attempt) -> Markup | Download:
    return share(visit, attempt, _shows_cards(visit, attempt))


def _shows_cards(visit: Visit, attempt: Attempt) -> bool:
    return not has_secrets(attempt) or (
        visit.state(CardsState).sees_cards and assistance.may_see_help(attempt)
    )


def _best(visit: Visit, attempt: Attempt) -> Markup:
    if not attempt.saw_best:
        del visit.query["show"]
        return board(visit, attempt)
    check_solo_solving(visit.device, attempt.instance)
    remarks = [
        _("Assisted") if attempt.assisted else None,
        challenge(attempt),
        _("Your layout breaks a rule just now, so the last legal one is used.")
        if attempt.last_legal is not None
        else None,
    ]
    subject = Subject(
        attempt.puzzle,
        attempt.legal_plan,
        [remark for remark in remarks if remark],
        practice=Practice(**attempt.practice) if attempt.practice else None,
        level=progress.level_of(attempt),
        friend=_friend(attempt),
        extra=daily_results(visit, attempt),
    )
    return optimize(visit, subject, near=attempt.plan, attempt_id=attempt.id)


def _friend(attempt: Attempt) -> Friend | None:
    return (
        Friend(attempt.plan_to_beat_sender or _("Friend"), attempt.plan_to_beat)
        if attempt.plan_to_beat
        else None
    )


SCREENS = {
    None: board,
    "puzzles": _puzzles,
    "rules": _rules,
    "editor": _editor,
    "share": _share,
    "best": _best,
}
