"""From a newcomer's first tap to a friend's challenge, on a small phone."""

import re

from playwright.sync_api import expect

from core.i18n import catalogue
from tests.browser.driver import BUY, HIRE, SELL, SMALL_PHONE, WAIT
from tests.browser.test_every_page import check


def test_the_first_level_its_stars_and_the_next(visit):
    player = visit("", SMALL_PHONE)
    check(player)
    player.page.locator(".card").first.tap()
    player.sees("Level 1")
    for tile in (HIRE, BUY, SELL, BUY, SELL, WAIT):
        player.tap(tile).settle()
    next_level = player.page.get_by_role("link", name="Next level")
    expect(next_level).to_be_in_viewport(ratio=1)
    assert next_level.bounding_box()["height"] < 50
    check(player.sees("You made par!"))
    check(player.press("Next level").sees("Level 2").press("Puzzles"))
    expect(player.page.get_by_role("img", name="3 of 3 stars")).to_have_count(1)
    player.go("").sees("Continue: level 2").sees("Stars: 3 of 36")


def test_the_phone_s_menu_closes_when_a_page_is_chosen(visit):
    iphone = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_0 like Mac OS X) Mobile/15E148 Safari/604.1"
    player = visit("queens", SMALL_PHONE, user_agent=iphone)  # Streamlit knows a phone by this
    for name in ("Geodes", "Parlour"):
        player.page.get_by_role("button", name="Expand sidebar").tap()
        link = player.page.get_by_role("region", name="Sidebar").get_by_role("link", name=name, exact=True)
        link.tap()
        expect(link).not_to_be_in_viewport()
        expect(player.page.get_by_role("heading", name=name, level=1)).to_be_visible()


def test_the_outlook_s_turns_each_have_their_own_column(visit):
    turns = visit("management?preset=shifting", SMALL_PHONE).page.locator(".outlook .turns > button")
    lefts = turns.evaluate_all("buttons => buttons.map((button) => button.getBoundingClientRect().left)")
    assert len(lefts) == 20 and lefts == sorted(set(lefts))


def test_the_review_s_first_screen_holds_the_share_the_lesson_and_the_next_action(visit):
    player = visit("management?preset=shifting", SMALL_PHONE).tap(HIRE).settle().press("Optimize")
    for part in (player.figure("share"), player.page.get_by_role("button", name="Try another like it")):
        expect(part).to_be_in_viewport(ratio=1)
    expect(player.page.locator(".overlay .js-plotly-plot").first).to_be_in_viewport()
    player.press("Try another like it").sees(", deal ").tap(WAIT).settle().press("Optimize").sees("last time")


def test_the_daily_is_posted_and_a_friend_takes_up_the_challenge(visit):
    player = visit("geodes?daily", permissions=["clipboard-read", "clipboard-write"], color_scheme="dark")
    check(
        player.tap(".mine > .clay button")
        .settle()
        .press("Optimize")
        .press("Count it now")
        .sees("Your first result counts")
    )
    player.press("Share your result").fill("Your name, for your friend", "Al").settle()
    expect(player.page.locator(".post")).to_contain_text(re.compile("[🟩🟨🟧🟥]"))
    check(player.press("Send or copy").sees("Paste it in a chat"))
    lines = player.page.evaluate("navigator.clipboard.readText()").splitlines()
    assert len(lines) == 4 and "Puzzle of the day" in lines[0]
    assert 'og:title" content="Puzzle of the day' in player.page.request.get(lines[-1]).text()
    friend = visit(lines[-1], SMALL_PHONE, locale="ja").sees(
        catalogue("ja")["{name} challenges you."].format(name="Al")
    )
    friend.press(catalogue("ja")["Optimize"]).press(catalogue("ja")["Count it now"]).sees(
        catalogue("ja")["Friend"]
    )
    expect(friend.page.locator(".verdict .friend")).to_contain_text("Al")
    check(friend)


def test_a_phone_s_share_sheet_gets_the_lines(visit):
    player = visit("queens?level=1&show=share", SMALL_PHONE)
    player.page.evaluate("() => { navigator.share = async ({ text }) => (window.shared = text) }")
    visit(player.press("Send or copy").page.evaluate("window.shared").splitlines()[-1]).sees("Level 1")
