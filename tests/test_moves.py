import threading
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.games import NAMES, game_named
from core.play import attempts
from core.play.moves import EDITS, has_secrets, make_moves, seen
from core.puzzles.puzzle import Puzzle, preset_puzzle
from pages.boards import BOARDS
from pages.boards.contract import Scene
from tests.junk import junk, mangled
from tests.players import numbered, random_wish, small_deal

WAIT = ("play", {"do": "wait"})


def shop(index, x, y):
    return "play", {"shop": index, "x": x, "y": y, "turn": 0}


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=15)
@given(st.randoms(use_true_random=False))
def test_undo_and_redo_walk_the_whole_history(name, random):
    attempt, history = attempts.blank(Puzzle(small_deal(name, 1))), [[]]
    for number in range(1, 25):
        move = random.choice([("play", random_wish(attempt.instance, random))] * 5 + [("take", 1), "restart"])
        make_moves(attempt, numbered(move, first=number))
        history += [attempt.plan] if attempt.plan != history[-1] else []
    for number, plan in enumerate(history[-2::-1] + history[1:]):
        make_moves(attempt, numbered("undo" if number < len(history) - 1 else "redo", first=100 + number))
        assert attempt.plan == plan


@pytest.mark.parametrize("name", NAMES)
@given(st.data())
def test_no_message_from_a_board_breaks_an_attempt(name, data):
    attempt, random = attempts.blank(Puzzle(small_deal(name, 1))), Random(1)
    values = (
        junk | mangled(random_wish(attempt.instance, random)) | mangled(random_wish(attempt.instance, random))
    )
    make_moves(attempt, numbered(*data.draw(st.lists(st.tuples(st.sampled_from(EDITS), values), max_size=6))))
    assert game_named(name).referee(attempt.instance, attempt.legal_plan).score == attempt.score
    view = data.draw(mangled({"adjust": {"do": "hire"}, "part_time": 1, "full_time": 2, "peek": 3}))
    assert BOARDS[name].play(Scene(attempt.instance, attempt.plan, view if isinstance(view, dict) else {}))


def test_a_resent_move_counts_once_and_each_tab_counts_for_itself():
    attempt = attempts.blank(preset_puzzle("management", "classic"))
    for batch in (
        numbered(WAIT, WAIT),
        numbered(WAIT, WAIT, WAIT),
        numbered(WAIT, tab="other"),
        numbered(WAIT),
    ):
        make_moves(attempt, batch)
    assert len(attempt.plan) == 4


def test_a_refused_step_gives_the_reason_and_changes_nothing():
    attempt = attempts.blank(preset_puzzle("management", "classic"))
    assert "Hire staff first" in make_moves(attempt, numbered(("play", {"do": "buy", "product": "C"})))
    assert attempt.plan == attempt.undo == []


def test_an_illegal_layout_is_a_draft_and_a_moved_shop_goes_last():
    attempt = attempts.blank(preset_puzzle("ramen", "food-court"))
    make_moves(attempt, numbered(shop(0, 0, 0), shop(1, 6, 0), shop(0, 4, 0)))
    assert [step["shop"] for step in attempt.plan] == [1, 0]
    assert [step["x"] for step in attempt.legal_plan] == [0, 6] and attempt.score == 32


def test_face_down_cards_stay_out_of_the_view_and_the_score():
    deal = preset_puzzle("management", "classic")
    fee = {"turn": 3, "kind": "fee", "amount": 40}
    attempt = attempts.blank(deal.varied({"face_down": True, "cards": [fee]}))
    make_moves(attempt, numbered(WAIT))
    assert has_secrets(attempt) and seen(attempt).cards == () and attempt.score == 300
    make_moves(attempt, numbered(WAIT, first=2))
    assert len(seen(attempt).cards) == 1 and attempt.score == 260 and not attempt.assisted
    make_moves(attempt, numbered("undo", first=3))
    assert attempt.assisted


def test_two_tabs_at_once_lose_nothing(database):
    attempt = attempts.start("device", preset_puzzle("management", "classic"))

    def tab(name):
        for move in numbered(*[WAIT] * 15, tab=name):
            with attempts.changing("device", attempt.id) as saved:
                make_moves(saved, [move])

    tabs = [threading.Thread(target=tab, args=(name,)) for name in "ab"]
    for action in (threading.Thread.start, threading.Thread.join):
        for thread in tabs:
            action(thread)
    assert len(attempts.find("device", attempt.id).plan) == 30


def test_a_personal_best_is_unassisted_and_a_device_s_own(database):
    puzzle = preset_puzzle("ramen", "food-court")
    for placed, saw_best in ((shop(1, 0, 0), False), (shop(0, 0, 0), True)):
        with attempts.changing("device", attempts.start("device", puzzle).id) as attempt:
            attempt.saw_best = saw_best
            make_moves(attempt, numbered(placed))
    with attempts.changing("device", attempts.recent("device", 9)[1].id) as first:
        first.saw_best = True
        make_moves(first, numbered("restart", first=2))
    assert list(attempts.personal_bests("device").values()) == [12]
    assert attempts.find("stranger", attempt.id) is None
    attempts.remove("stranger", attempt.id)
    assert len(attempts.recent("device", 9)) == 2


def test_a_game_of_turns_sets_a_personal_best_only_at_its_end(database):
    puzzle = preset_puzzle("geodes", "classic")
    with attempts.changing("device", attempts.start("device", puzzle).id) as attempt:
        make_moves(attempt, numbered(*[("play", "wait")] * 23))
        assert attempt.unassisted_best is None
        make_moves(attempt, numbered(("play", "wait"), first=24))
        assert attempt.unassisted_best == 0
