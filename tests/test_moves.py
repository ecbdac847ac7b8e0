from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.commands.solo import SoloMove
from core.contract.errors import ParlourError
from core.games import NAMES, game_named
from core.play import attempts
from core.play.face_down import has_secrets, seen
from core.play.moves import Play, Redo, Restart, Take, Undo
from core.puzzles.puzzle import Puzzle
from pages.boards import BOARDS
from pages.boards.contract import Scene
from tests.junk import junk, mangled
from tests.players import Solo, random_wish, small_deal
from tests.wire import Refused, Tab

WAIT = Play(wish={"do": "wait"})


def shop(index, x, y):
    return Play(wish={"shop": index, "x": x, "y": y, "turn": 0})


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=15)
@given(st.randoms(use_true_random=False))
def test_undo_and_redo_walk_the_whole_history(name, random):
    attempt, history = attempts.blank(Puzzle(small_deal(name, 1))), [[]]
    for _move in range(24):
        with suppress(ParlourError):
            moves = [Play(wish=random_wish(attempt.instance, random))] * 5 + [Take(piece=1), Restart()]
            random.choice(moves).make(attempt)
        history += [attempt.plan] if attempt.plan != history[-1] else []
    for number, plan in enumerate(history[-2::-1] + history[1:]):
        (Undo() if number < len(history) - 1 else Redo()).make(attempt)
        assert attempt.plan == plan


@pytest.mark.parametrize("name", NAMES)
@given(st.data())
def test_no_message_from_a_board_breaks_an_attempt(name, data):
    attempt, random = attempts.blank(Puzzle(small_deal(name, 1))), Random(1)
    wishes = (
        junk | mangled(random_wish(attempt.instance, random)) | mangled(random_wish(attempt.instance, random))
    )
    moves = (
        st.builds(Play, wish=wishes)
        | st.builds(Take, piece=st.integers())
        | st.sampled_from([Undo(), Redo()])
    )
    for move in data.draw(st.lists(moves, max_size=6)):
        with suppress(ParlourError):
            move.make(attempt)
    assert game_named(name).referee(attempt.instance, attempt.legal_plan).score == attempt.score
    panel = data.draw(mangled({"adjust": {"do": "hire"}, "part_time": 1, "full_time": 2, "peek": 3}))
    assert BOARDS[name].play(Scene(attempt.instance, attempt.plan, panel if isinstance(panel, dict) else {}))


def test_quick_taps_from_one_tab_all_arrive_and_a_stale_tab_s_does_not(any_database):
    solo = Solo("management", "classic")
    stale, tap = Tab(solo.tab.token), SoloMove(attempt=solo.id, position=0, move=WAIT)
    solo.tab.do(tap, tap)
    with pytest.raises(Refused, match="moved on"):
        stale.do(tap)
    stale.do(tap.model_copy(update={"position": 2}))
    with pytest.raises(Refused, match="moved on"):
        solo.do(SoloMove, position=2, move=WAIT)
    assert len(solo.saved.plan) == 3


def test_with_cards_face_down_a_tap_plays_only_the_turn_that_was_shown(database):
    solo = Solo("management", "gentle", face_down=True)
    tap = SoloMove(attempt=solo.id, position=0, move=WAIT)
    with pytest.raises(Refused, match="moved on"):
        solo.tab.do(tap, tap)
    assert len(solo.saved.plan) == 1


def test_of_tabs_that_tap_at_once_on_one_position_one_is_played(any_database):
    solo = Solo("management", "classic")

    def tap(_tab):
        with suppress(Refused):
            Tab(solo.tab.token).do(SoloMove(attempt=solo.id, position=0, move=WAIT))
            return "played"

    with ThreadPoolExecutor(6) as tabs:
        assert list(tabs.map(tap, range(6))).count("played") == len(solo.saved.plan) == 1


def test_a_refused_step_gives_the_reason_and_changes_nothing(database):
    solo = Solo("management", "classic")
    with pytest.raises(Refused, match="Hire staff first"):
        solo.move(Play(wish={"do": "buy", "product": "C"}))
    assert solo.saved.plan == solo.saved.undo == []


def test_an_illegal_layout_is_a_draft_and_a_moved_shop_goes_last(database):
    attempt = Solo("ramen", "food-court").move(shop(0, 0, 0), shop(1, 6, 0), shop(0, 4, 0))
    assert [step["shop"] for step in attempt.plan] == [1, 0]
    assert [step["x"] for step in attempt.legal_plan] == [0, 6] and attempt.score == 32


def test_face_down_cards_stay_out_of_the_view_and_the_score(database):
    hidden = {"face_down": True, "cards": [{"turn": 3, "kind": "fee", "amount": 40}]}
    solo = Solo("management", instance=game_named("management").new("classic").to_json() | hidden)
    attempt = solo.move(WAIT)
    assert has_secrets(attempt) and seen(attempt).cards == () and attempt.score == 300
    attempt = solo.move(WAIT)
    assert len(seen(attempt).cards) == 1 and attempt.score == 260 and not attempt.assisted
    assert solo.move(Undo()).assisted
