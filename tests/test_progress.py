"""Levels, stars, the daily, short links and practice, through the commands and the views."""

import html
import re
import time
from copy import copy
from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.commands.solo import MakeShortLink, SeeCards
from core.commands.solving import AskForHelp, Optimize, ShowPar
from core.games import NAMES, game_named
from core.play import daily, progress
from core.play.moves import Play, Restart
from core.play.standing import Scale
from core.puzzles.ladders import ladder_of
from core.solving.review import review
from core.solving.solve import solve
from pages.menu import PAGES
from pages.play.sharing import SQUARES, strip
from pages.web.first_page import html_for
from tests.players import Solo
from tests.test_moves import WAIT, shop
from tests.test_solo import with_a_secret
from tests.wire import Refused, Tab, actions, text_of

pytestmark = pytest.mark.usefixtures("database")
TODAY = datetime.now(UTC).date()


def play(solo, plan):
    return solo.move(*(Play(wish=step) for step in plan))


def at_par(solo):
    return play(solo, solve(solo.saved.instance).plan)


def geodes_daily(day=TODAY, tab=None, plan=None):
    solo = Solo("geodes", tab=tab, day=day)
    play(solo, plan or ["wait"] * solo.saved.instance.minutes)
    return solo


def short_address(solo, **state):
    page = solo.page("&show=share", **state)
    solo.tab.do(
        next(
            one["command"] for one in actions(page) if one.get("command", {}).get("kind") == "make-short-link"
        )
    )
    return html.unescape(re.search(r"/(\w+\?s=\w+)</samp>", page)[1])


@given(st.integers(1, 5000), st.integers(0, 6000))
def test_only_par_is_a_hundred_percent_and_three_stars(distance, gap):
    standing = Scale(par=100, distance=distance).standing(100 - gap)
    share = max(0, distance - gap) * 100 / distance
    assert standing.percent <= share < standing.percent + 1
    assert standing.stars == (share >= 50) + (share >= 85) + (gap == 0)


@pytest.mark.parametrize("game", NAMES)
def test_a_newcomer_starts_at_level_one_and_par_leads_on_to_the_next(game):
    tab = Tab()
    assert f'href="{game}?level=1"' in tab.open("")
    solo = Solo(game, tab=tab, level=1)
    assert f"Par {ladder_of(game)[0].par}" in text_of(solo.page()) and "Next level" not in solo.page()
    at_par(solo)
    assert "You made par!" in solo.page() and f'href="{game}?level=2"' in solo.page()
    assert not solo.saved.assisted and f'href="{game}?level=2"' in tab.open("")
    assert [rung.stars for rung in progress.ladder(tab.device, game)][:2] == [3, 0]
    solo.move(Restart())
    assert progress.next_rung(progress.ladder(tab.device, game)).number == 2


def test_no_level_is_locked_and_skipped_ones_come_last():
    last = Solo("queens", level=len(ladder_of("queens")))
    at_par(last)
    assert (
        "Free play" in last.page()
        and progress.next_rung(progress.ladder(last.tab.device, "queens")).number == 1
    )
    assert "levels 1 to 6" in last.tab.open("queens?level=7")
    assert "Level " not in last.tab.open("queens?free=1")


def test_stars_won_with_help_are_marked_and_any_saved_game_of_that_puzzle_counts():
    helped = Solo("geodes", level=1)
    helped.do(AskForHelp)
    at_par(helped)
    assert progress.ladder(helped.tab.device, "geodes")[0][2:] == (3, True, True)
    by_file = Solo("geodes", instance=ladder_of("geodes")[0].data | {"name": "From a file"})
    at_par(by_file)
    assert progress.ladder(by_file.tab.device, "geodes")[0][2:] == (3, False, True)


def test_par_can_be_shown_without_help_except_with_cards_face_down():
    solo, secret = Solo("management", "classic"), with_a_secret()
    solo.do(ShowPar)
    assert "Par is 2256." in solo.page(panel={"target": True}) and not solo.move(WAIT).assisted
    with pytest.raises(Refused, match="face down"):
        secret.do(ShowPar)
    assert "Par " not in secret.page(panel={"target": True})


def test_my_games_shows_the_trend_and_the_costliest_cause():
    lazy = Solo("management", "classic")
    lazy.move(*[WAIT] * 35)
    at_par(Solo("geodes", "classic", tab=lazy.tab))
    trend = progress.trend(progress.recent_results(lazy.tab.device), lambda share: True)
    assert [standing.percent for _attempt, standing in trend.results] == [0, 100]
    largest = review(lazy.saved.instance, lazy.saved.plan).diagnosis.causes[0]
    assert trend.costliest == ("management", largest.title, Scale(2256, 1956).percent_lost(largest.amount))
    assert f"“{largest.title}” in Management" in lazy.tab.open("my-games")


@pytest.mark.usefixtures("any_database")
def test_the_daily_counts_each_player_s_first_result_without_help():
    first = geodes_daily()
    best = solve(first.saved.instance)
    first.move(Restart())
    at_par(first)
    geodes_daily(tab=first.tab, plan=best.plan)
    geodes_daily(plan=best.plan)
    helped = Solo("geodes", day=TODAY)
    helped.do(AskForHelp)
    at_par(helped)
    assert daily.daily(first.saved, UTC, TODAY) == (0, [0, best.score], 1)
    assert daily.daily(helped.saved, UTC, TODAY) == (None, [0, best.score], 0)
    first.do(Optimize)
    assert "Your first result counts: 0. Place 2 of 2." in text_of(first.page("&show=best"))
    assert "Not my first try" in first.page("&show=share")


def test_a_layout_s_daily_result_is_the_one_that_is_optimized():
    solo = Solo("ramen", day=TODAY)
    plan = solve(solo.saved.instance).plan
    assert play(solo, plan[:2]).first_result is None
    solo.do(Optimize)
    counted = solo.saved.score
    assert play(solo, plan[2:]).first_result == counted < solo.saved.score


def test_a_streak_is_days_in_a_row_each_played_on_time(monkeypatch):
    tab, monday = Tab(), date(2027, 3, 1)
    for day, played_on in ((0, 0), (1, 4), (2, 2), (3, 4), (4, 4)):
        moment = datetime.combine(monday + timedelta(played_on), datetime.min.time(), UTC).timestamp()
        monkeypatch.setattr(time, "time", lambda moment=moment: moment + 60)
        geodes_daily(monday + timedelta(day), tab)
    assert [daily.streak(tab.device, "geodes", UTC, monday + timedelta(day)) for day in (4, 5, 6)] == [
        3,
        3,
        0,
    ]


def test_the_lines_for_a_chat_name_no_step_and_wait_for_optimize():
    solo = geodes_daily()
    solo.do(ShowPar)
    solo.page(panel={"target": True})
    assert not set(SQUARES.values()) & set(solo.page("&show=share"))
    solo.do(Optimize)
    solo.page("&show=best")
    title, result, squares, link = re.search(r"<samp[^>]*>(.*)</samp>", solo.page("&show=share"), re.S)[
        1
    ].split("\n")
    assert (title, result) == (f"Parlour · Geodes · Puzzle of the day, {TODAY}", "☆☆☆ 0% of par")
    assert squares == strip(review(solo.saved.instance, solo.saved.plan)) and len(squares) == 10
    assert set(squares) <= set(SQUARES.values()) and len(link) < 50


def test_a_challenge_names_its_sender_and_shows_their_plan_only_after_optimize():
    solo, friend = Solo("ramen", "food-court"), Tab()
    solo.move(shop(0, 0, 0))
    page = friend.open(address := short_address(solo, sender="<b>Al"))
    assert "Food court" in page and "&lt;b&gt;Al challenges you. The score to beat is 20." in page
    [start] = actions(page, "first")
    friend.do(start["command"], Optimize(attempt=start["command"]["attempt"]))
    assert "side friend" not in page and "side friend" in friend.open(f"{address}&show=best")
    preview = html_for(PAGES["ramen"], {"s": address.partition("=")[2]})
    assert 'content="Food court · Ramen hall · Parlour"' in preview and "&lt;b&gt;Al challenges" in preview
    assert "<title>Streamlit" not in preview and "<b>" not in preview


def test_a_short_link_opens_the_same_page_as_the_long_one_and_no_card():
    solo = with_a_secret()
    solo.do(SeeCards)
    long = html.unescape(
        re.search(r'value="http://[^/]*/([^"]*)"', solo.page("&show=share", sees_cards=True))[1]
    )
    short, friend = short_address(solo, sees_cards=True), Tab()
    assert text_of(friend.open(short)) == text_of(friend.open(long))
    assert actions(friend.open(short), "first") == actions(friend.open(long), "first")
    assert "7777" not in friend.open(short) + html_for(PAGES["management"], {"s": short.partition("=")[2]})
    assert "no such link" in friend.open("management?s=000000000000")
    unmarked = with_a_secret()
    unmarked.do(MakeShortLink, position=0, with_plan=False)
    assert unmarked.saved.assisted


def test_another_deal_is_offered_for_the_leading_cause_and_says_whether_it_shrank():
    first = Solo("management", "shifting", seed=3)
    first.move(WAIT)
    first.do(Optimize)
    page, leading = first.page("&show=best"), review(first.saved.instance, [WAIT.wish]).diagnosis.leading
    [another] = [one["go"] for one in actions(page) if "cause=" in one.get("go", "")]
    [start] = actions(first.tab.open(another), on="first")
    first.tab.do(start["command"])
    second = copy(first)
    second.id = start["command"]["attempt"]
    assert leading.lesson() in html.unescape(page) and leading.matters_in(second.saved.instance)
    assert second.saved.origin["preset"] == "shifting" and second.saved.practice["cause"] == leading.name
    at_par(second)
    second.do(Optimize)
    before = second.saved.practice["percent"]
    assert f"“{leading.title}” shrank: it cost {before}% of par last time, and 0% now." in second.page(
        "&show=best"
    )


def test_trying_the_wrong_product_first_is_blamed_on_the_products():
    buy, sell = {"do": "buy", "units": 10}, {"do": "sell", "units": 10}
    apples, cabbages = {"product": "A", "region": "Sapporo"}, {"product": "C", "region": "Home"}
    plan = [
        {"do": "hire", "part_time": 10},
        buy | {"product": "A"},
        sell | apples,
        buy | {"product": "C"},
        sell | cabbages,
    ]
    assert review(ladder_of("management")[1].instance, plan).causes[0][:2] == ("products", 50)


def test_repeats_of_one_habit_are_grouped_and_lose_nothing_by_it():
    graded = review(game_named("management").new("classic"), [{"do": "wait"}] * 9)
    assert len(graded.habits) < len(graded.costliest) == sum(map(len, graded.habits))
    assert all(len({step.better["do"] for step in steps}) == 1 for steps in graded.habits)
