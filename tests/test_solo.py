"""Playing alone, through the commands and the views: opening, help, personal bests, sharing and deleting."""

import base64
import html
import json
import re
import time

import pytest

from core.commands.solo import OpenPlan, SeeCards, SetDeleted
from core.commands.solving import AskForHelp, Optimize, UseLab
from core.games import game_named
from core.play import attempts
from core.play.moves import Play, Restart
from core.puzzles import links
from core.store.settings import set_solo_solving
from pages.menu import PAGES
from tests.players import Solo
from tests.test_moves import WAIT, shop
from tests.wire import Refused, Tab, actions, text_of

pytestmark = pytest.mark.usefixtures("database")
FOOD_COURT = ("ramen", "food-court")
SECRET_FEE = {"face_down": True, "cards": [{"turn": 5, "kind": "fee", "amount": 7777}]}


def bests(tab):
    return list(attempts.personal_bests(tab.device).values())


def shared_link(solo, **state):
    [link] = re.findall(
        r'value="http://[^/]*/([^"]*)"', solo.page("&show=share", **{"with_plan": False} | state)
    )
    return html.unescape(link)


def with_a_secret(**options):
    return Solo(
        "management", instance=game_named("management").new("classic").to_json() | SECRET_FEE, **options
    )


def test_looking_saves_nothing_and_the_first_move_saves_the_game_once():
    tab, other_tab = Tab("a" * 48), Tab("a" * 48)
    for address in (
        *PAGES,
        "ramen?daily",
        "geodes?preset=long",
        "queens?show=share",
        "management?show=editor",
    ):
        assert 'notice fault" role="alert">' not in tab.open(address)
    assert attempts.recent(tab.device, 9) == []
    pages = [one.open("management?preset=classic") for one in (tab, other_tab)]
    [start], [frame] = actions(pages[0], "first"), actions(pages[0], "frame")
    assert actions(pages[1], "first") == [start]
    tab.do(start["command"], frame["command"] | {"move": WAIT.model_dump()})
    other_tab.do(start["command"])
    [saved] = attempts.recent(tab.device, 9)
    tab.open("management?preset=classic&show=rules")
    assert len(saved.plan) == 1 and tab.visit.link() == f"management?attempt={saved.id}&show=rules"


@pytest.mark.parametrize("page", ["ramen?attempt=", "lab?attempt=", "table?table="])
def test_another_browser_s_game_is_named_as_such_and_no_other_is_opened(page):
    solo = Solo(*FOOD_COURT)
    shown = Tab().open(page + solo.id)
    assert "not saved in this browser" in shown and "data-frame" not in shown
    with pytest.raises(Refused, match="not saved in this browser"):
        Tab().do(Optimize(attempt=solo.id))


def test_help_is_shown_only_to_an_attempt_that_is_marked_for_it():
    solo, asking = Solo("management", "classic"), {"question": "hint", "asked_at": 0}
    assert "Hint: " not in solo.page(**asking) and "2256" not in solo.page("&show=best")
    solo.do(AskForHelp)
    assert "Hint: " in solo.page(**asking) and solo.saved.assisted
    set_solo_solving(False)
    assert "switched off" in solo.page(**asking) and "Hint: " not in solo.page(**asking)


def test_optimize_saves_par_and_spoils_only_what_is_played_after_it():
    solo = Solo(*FOOD_COURT)
    solo.move(shop(1, 0, 0))
    solo.do(Optimize)
    assert "proven optimal" in solo.page("&show=best") and not solo.saved.assisted
    assert solo.move(Restart(), shop(0, 0, 0)).assisted and bests(solo.tab) == [12]
    deadline = time.monotonic() + 30
    while solo.saved.par != 61:
        assert time.monotonic() < deadline


@pytest.mark.parametrize("kind", [Optimize, AskForHelp, UseLab])
def test_an_answer_seen_in_one_attempt_is_a_help_in_every_other_at_that_puzzle(kind):
    already_open = Solo(*FOOD_COURT)
    tab, seen = already_open.tab, Solo(*FOOD_COURT, tab=already_open.tab)
    seen.do(kind)
    tab.do(SetDeleted(game=seen.id, deleted=True))
    renamed = Solo("ramen", tab=tab, instance=already_open.saved.instance.to_json() | {"name": "Mine"})
    for solo in (already_open, Solo(*FOOD_COURT, tab=tab), renamed):
        assert solo.move(shop(0, 0, 0)).assisted
    assert bests(tab) == []
    assert not Solo(*FOOD_COURT).move(shop(0, 0, 0)).assisted


def test_trying_again_without_help_is_not_assisted():
    first = Solo(*FOOD_COURT)
    first.move(shop(1, 0, 0))
    Solo(*FOOD_COURT, tab=first.tab).move(shop(0, 0, 0))
    assert bests(first.tab) == [20]


def test_face_down_deals_new_cards_and_cards_already_seen_are_a_help():
    face_up = Solo("management", "market")
    assert Solo("management", "market", face_down=True).saved.instance.cards != face_up.saved.instance.cards
    Solo("management", "market", tab=face_up.tab, seed=5)
    assert Solo("management", "market", tab=face_up.tab, seed=5, face_down=True).move(WAIT).assisted
    assert not Solo("management", "market", tab=face_up.tab, seed=6, face_down=True).move(WAIT).assisted


def test_a_personal_best_needs_a_legal_layout_or_a_finished_game():
    ramen, geodes = Solo(*FOOD_COURT), Solo("geodes", "classic")
    assert ramen.move(shop(0, -2, 0)).last_legal == [] and bests(ramen.tab) == []
    assert geodes.move(*[Play(wish="wait")] * 23).unassisted_best is None
    assert geodes.move(Play(wish="wait")).unassisted_best == 0


def test_a_link_keeps_the_title_and_says_if_its_plan_had_help():
    solo, friend = Solo("management", "gentle", seed=7), Tab()
    solo.move(WAIT)
    page = text_of(friend.open(shared_link(solo, with_plan=True)))
    assert "A gentle market, deal 7" in page and "score to beat" in page and "with help" not in page
    solo.do(AskForHelp)
    assert "made with help" in friend.open(shared_link(solo, with_plan=True))
    assert "Custom puzzle" in friend.open(shared_link(solo).replace("seed=7", "seed=8"))


def test_nobody_is_ahead_with_an_illegal_layout():
    hall = game_named("ramen").new("food-court")
    solo = Solo("ramen", link=links.pack(hall, [shop(1, 0, 0).wish]))
    solo.move(shop(0, 0, 0))
    assert "You are ahead" in solo.page()
    solo.move(shop(2, 0, 0))
    assert "You are ahead" not in solo.page()


def test_an_empty_hall_does_not_make_par():
    too_large = {"width": 9, "height": 9, "door": [0, 9]}
    solo = Solo(
        "ramen", instance={"game": "ramen", "width": 3, "height": 3, "rotations": 1, "shops": [too_large]}
    )
    solo.do(Optimize)
    page = solo.page("&show=best")
    assert "nothing to gain" in page and "made par" not in page


def test_a_face_down_puzzle_can_be_shared_unfinished_and_that_counts_as_help():
    solo = with_a_secret()
    for query in ("", "&show=share", "&show=editor", "&show=share&file=puzzle"):
        page = solo.page(query, sees_cards=True)
        assert "7777" not in page and "p=1" not in page
    solo.do(SeeCards)
    assert b"7777" in solo.page("&show=share&file=puzzle", sees_cards=True).content and solo.saved.assisted
    friend_s_page = Tab().open(shared_link(solo, sees_cards=True))
    assert "data-frame" in friend_s_page and "7777" not in friend_s_page


def test_a_plan_for_a_face_down_puzzle_opens_in_another_browser():
    first, second = with_a_secret(), with_a_secret()
    first.move(WAIT, WAIT)
    content = base64.b64encode(first.page("&show=share&file=plan").content)
    second.tab.do(
        {"kind": "open-plan", "attempt": second.id, "file": {"name": "a", "content": content.decode()}}
    )
    assert second.saved.plan == first.saved.plan and second.saved.assisted
    with pytest.raises(Refused, match="Choose a file"):
        second.do(OpenPlan)
    assert json.loads(base64.b64decode(content)) == second.saved.plan


def test_a_deleted_game_comes_back_whole_until_it_is_purged(monkeypatch):
    solo = Solo(*FOOD_COURT)
    solo.move(shop(0, 0, 0))
    with pytest.raises(Refused):
        Tab().do(SetDeleted(game=solo.id, deleted=True))
    solo.tab.do(SetDeleted(game=solo.id, deleted=True))
    assert "Nothing here yet" in solo.tab.open("my-games") and bests(solo.tab) == []
    assert "has been deleted" in solo.page()
    attempts.purge_deleted()
    solo.tab.do(SetDeleted(game=solo.id, deleted=False))
    assert solo.saved.score == 20 and bests(solo.tab) == [20]
    kept = Solo(*FOOD_COURT, tab=solo.tab)
    solo.tab.do(SetDeleted(game=solo.id, deleted=True))
    later = time.time() + attempts.KEEP_DELETED_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    attempts.purge_deleted()
    with pytest.raises(Refused, match="deleted"):
        solo.tab.do(SetDeleted(game=solo.id, deleted=False))
    assert kept.saved


@pytest.mark.usefixtures("any_database")
def test_my_games_finds_played_and_custom_games_behind_many_untouched_ones():
    played = Solo("geodes", "classic")
    played.move(Play(wish="wait"))
    Solo("queens", tab=played.tab, instance={"game": "queens", "size": 5, "name": "Five"})
    for seed in range(35):
        Solo("geodes", "short", tab=played.tab, seed=seed)
    page = text_of(played.tab.open("my-games"))
    assert "Classic blueprint" in page and "Five" in page and page.count("Steps: ") == 2


def test_another_try_is_saved_with_its_lesson_only_at_its_first_command(database):
    tab, address = Tab(), "management?new=a&preset=gentle&face_down=1&cause=idle&percent=12"
    [start] = actions(tab.open(address), on="first")
    assert actions(tab.open(address), on="first") == [start] and attempts.recent(tab.device, 9) == []
    tab.do(start["command"])
    tab.open(address)
    saved = attempts.get(tab.device, tab.visit.query.pop("attempt"))
    assert (saved.practice, saved.instance.face_down) == ({"cause": "idle", "percent": 12}, True)
    assert tab.visit.query == {}
