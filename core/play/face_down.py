"""What a player may know of a puzzle whose cards are face down."""

from core.contract.game import Plan
from core.contract.schema import Instance
from core.games import game_of
from core.store.records import Attempt


def hides_cards(instance: Instance, plan: Plan = ()) -> bool:
    """Whether a player who has made these steps still has cards to see."""
    return game_of(instance).visible(instance, plan) is not instance


def has_secrets(attempt: Attempt) -> bool:
    return not attempt.saw_best and hides_cards(attempt.instance, attempt.legal_plan)


def seen(attempt: Attempt) -> Instance:
    """The puzzle as far as its player may know it."""
    if attempt.saw_best:
        return attempt.instance
    return game_of(attempt.instance).visible(attempt.instance, attempt.legal_plan)


def may_go_back(attempt: Attempt) -> bool:
    """In a round with cards face down, going back would be a way to read them."""
    return attempt.round_id is None or not hides_cards(attempt.instance)


def title_of(attempt: Attempt) -> str:
    """A seed would deal the cards face up."""
    return attempt.puzzle.title(with_seed=not has_secrets(attempt))
