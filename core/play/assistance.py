"""The one place that decides when an attempt is assisted. An assisted attempt sets no personal best.

Seeing the best plan does not spoil the play that came before it, so it counts from the next change on.
"""

import time

from sqlalchemy import select
from sqlalchemy.orm import Session

from core.contract.game import Plan
from core.games import game_of
from core.play.face_down import has_secrets, hides_cards
from core.store.records import Attempt, Round, Seat


def note_help(attempt: Attempt) -> None:
    """A hint, a plan from elsewhere, or a look at cards that are face down."""
    attempt.assisted = True


def note_best_seen(attempt: Attempt) -> None:
    """This turns the cards over, so fees that were face down now count."""
    attempt.saw_best = True
    attempt.score = game_of(attempt.instance).referee(attempt.instance, attempt.legal_plan).score
    note_result(attempt)


def note_result(attempt: Attempt) -> None:
    """A game of turns gives its first result at its last turn, and any game does so at Optimize."""
    if attempt.first_result is None and attempt.legal_plan and not attempt.assisted:
        attempt.first_result, attempt.first_result_at = attempt.score, time.time()


def note_lab_run(attempt: Attempt) -> None:
    """The lab shows solutions, but never turns cards over."""
    (note_help if has_secrets(attempt) else note_best_seen)(attempt)


def note_change(attempt: Attempt, new_plan: Plan) -> None:
    goes_back_on_cards = len(new_plan) < len(attempt.plan) and hides_cards(attempt.instance)
    attempt.assisted |= attempt.saw_best or goes_back_on_cards


def recall_other_attempts(session: Session, attempt: Attempt) -> None:
    """What a player saw of the same deal, in another attempt or in a class, they still know."""
    if attempt.assisted:
        return
    same_deal = Attempt.deal_digest == attempt.deal_digest
    own = select(Attempt.assisted | Attempt.saw_best).where(
        same_deal, Attempt.device == attempt.device, Attempt.id != attempt.id
    )
    in_class = (
        select(Round.revealed)
        .join(Attempt, Attempt.round_id == Round.id)
        .join(Seat, Seat.id == Attempt.seat_id)
        .where(same_deal, Seat.device == attempt.device)
    )
    saw_an_answer = list(session.scalars(own.union(in_class)))
    attempt.assisted = any(saw_an_answer) or (bool(saw_an_answer) and hides_cards(attempt.instance))


def may_see_help(attempt: Attempt) -> bool:
    return attempt.assisted


def may_see_lab_run(attempt: Attempt) -> bool:
    return attempt.assisted or attempt.saw_best
