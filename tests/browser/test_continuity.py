"""Double taps, stale tabs, Back, reloads and restarts."""

import os

import pytest
from playwright.sync_api import expect

from core.classroom.rooms import rooms_of
from core.games.queens.presets import PRESETS
from core.i18n import catalogue
from core.puzzles.puzzle import digest
from tests.browser.driver import BUY, DESKTOP, HIRE, PHONE, WAIT
from tests.server import Server

WAITING = "Your move is waiting. It will be played when the server answers."


@pytest.fixture
def own_server(database):
    with Server(os.environ["PARLOUR_DATABASE_URL"]) as server:
        yield server


def restart(server):
    server.kill()
    server.start()


def tap_quickly(player, selector, times, device):
    """With 100 ms between taps by the browser's own clock, however busy the machine is."""
    control = player.page.locator(selector).first
    control.scroll_into_view_if_needed()
    box, screen = control.bounding_box(), player.context.new_cdp_session(player.page)
    point, now = (
        {"x": box["x"] + box["width"] / 4, "y": box["y"] + box["height"] / 2},
        player.page.evaluate("Date.now()") / 1000,
    )
    for count in range(1, times + 1):
        for offset, touch, mouse in ((0, "touchStart", "mousePressed"), (0.02, "touchEnd", "mouseReleased")):
            moment = {"timestamp": now + count / 10 + offset}
            if device is PHONE:
                screen.send(
                    "Input.dispatchTouchEvent",
                    {"type": touch, "touchPoints": [] if offset else [point], **moment},
                )
            else:
                screen.send(
                    "Input.dispatchMouseEvent",
                    {"type": mouse, "button": "left", "clickCount": count, **point, **moment},
                )
        player.page.wait_for_timeout(80)
    player.page.wait_for_timeout(400)
    return player.settle()


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["mouse", "finger"])
def test_a_double_tap_plays_one_turn_and_a_run_of_taps_all_count(visit, device):
    player = visit("management?preset=classic", device)
    expect(tap_quickly(player, WAIT, 2, device).figure("turn")).to_have_text("2")
    expect(tap_quickly(player, WAIT, 5, device).figure("turn")).to_have_text("7")
    player.go("geodes?preset=classic")
    expect(tap_quickly(player, ".mine > .clay button", 2, device).figure("minute")).to_have_text("3")
    tap_quickly(player.go("my-games"), '[aria-label="Delete"]', 2, device)
    expect(player.page.locator(".saved li")).to_have_count(1)
    expect(player.page.locator(".saved li")).to_contain_text("Classic")


def test_a_stale_tab_s_tap_is_refused_and_the_tab_catches_up(visit):
    player = visit("management?preset=classic").tap(HIRE).settle()
    stale = player.another_tab()
    player.tap(BUY).settle()
    stale.tap(WAIT).sees("The game had moved on")
    expect(stale.figure("turn")).to_have_text("3")


def test_back_and_forward_take_one_press_each(visit):
    player = visit("")
    player.page.get_by_role("link", name="Queens", exact=True).click()
    player.settle().place_queen(3, 3).press("Puzzles").press(f"New deal: {PRESETS['easy'].title}")
    player.sees(", deal ").press("Optimize").sees("proven optimal").back().sees("Hint").sees(", deal ")
    player.back().sees("Puzzle of the day").back().sees("Hint")
    expect(player.page.get_by_text(", deal ")).to_have_count(0)
    player.back().sees("Play by hand")
    player.page.go_forward()
    expect(player.sees("Conflicts").page).to_have_title("Queens · Parlour")


def test_the_comparison_and_a_retry_outlive_a_reload_and_a_restart(visit, own_server):
    player = visit("management?preset=gentle", at=own_server).tap(WAIT).tap(WAIT).tap(WAIT).settle()
    player.press("Optimize").choose("Best").sees("What each step cost").reload().sees("What each step cost")
    expect(player.page.get_by_role("button", name="Best", exact=True)).to_have_attribute(
        "aria-pressed", "true"
    )
    player.press("Retry my mistakes").press("Show the answer")
    restart(own_server)
    player.reload().sees("A better step").press("Back to the review").sees("proven optimal")


def test_a_move_waits_readably_while_the_server_is_away_and_is_then_played(visit, own_server):
    player = visit("management?preset=classic", at=own_server, locale="ja").tap(HIRE).settle()
    with player.page.expect_console_message(lambda message: "not responding" in message.text):
        own_server.kill()  # and Streamlit would now open its dialog
        player.tap(BUY).sees(catalogue("ja")[WAITING])
    expect(player.page.get_by_role("dialog")).to_have_count(0)
    player.page.locator(WAIT).click()
    own_server.start()
    expect(player.figure("turn")).to_have_text("4")
    expect(player.page.locator(".toast")).to_be_empty()


def test_a_move_that_could_not_be_sent_outlives_a_reload(visit):
    player = visit("management?preset=classic")
    player.page.route("**/exchange", lambda route: route.abort())
    player.tap(HIRE).sees(WAITING).page.reload()
    player.page.unroute("**/exchange")
    expect(player.figure("turn")).to_have_text("2")


def test_a_page_that_was_only_looked_at_still_works_after_a_restart(visit, own_server):
    player = visit("management?preset=classic", at=own_server)
    restart(own_server)
    expect(player.tap(HIRE).figure("turn")).to_have_text("2")


def test_a_removed_player_stays_removed_and_no_room_makes_itself_across_a_restart(visit, own_server):
    host = visit("class", at=own_server).press("Make a room")
    code = host.figure("code").inner_text()
    player = visit(f"class?room={code}", PHONE, at=own_server)

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    player.page.route("**/exchange", lose_the_answer)  # so the Join stays in its outbox
    player.fill("Your nickname", "Ann").page.keyboard.press("Enter")
    host.sees("Players: 1")
    player.page.unroute_all(behavior="ignoreErrors")
    player.page.route("**/exchange", lambda route: route.abort())
    restart(own_server)
    host.tap(".who").press("Remove, with their results").press("Remove for good").sees("Players: 0")
    with player.page.expect_response(lambda response: "Ann" in (response.request.post_data or "")):
        player.page.unroute("**/exchange")
    player.settle().sees("Your nickname")
    for page in ("My games", "Class"):
        host.page.get_by_role("link", name=page, exact=True).click()
        host.settle()
    host.press(code).sees("Players: 0")
    assert rooms_of(digest(host.page.evaluate("localStorage['parlour-token']"))) == ([code], [])
