"""On a small phone, a board, its pieces and the words about them are on one screen, and a finger can play."""

import time

import pytest
from playwright.sync_api import expect

from core.games import game_named
from tests.browser.driver import DESKTOP, PHONE, SMALL_PHONE

PHONES = {"375x553": SMALL_PHONE, "390x664": PHONE | {"viewport": {"width": 390, "height": 664}}}
PIECES = {
    "ramen": ".playing .lot, .tray button, .ramen .standing > *, .fault-line",
    "queens": ".playing .squares, .queens .figures",
    "geodes": ".mine > section, .geodes > *",
}
WORDS = (
    ".guide:not([hidden]), .retry > p, .round-line, .play-heading :is(h1, a), .messages > *, .tools > button"
)
on_both_phones = pytest.mark.parametrize("phone", PHONES.values(), ids=PHONES)
in_every_game = pytest.mark.parametrize("game", PIECES)

# Those that are off the screen, or under something else, at the middle of any of their four sides.
OUT_OF_SIGHT = """(elements) => elements.filter((element) => {
    const { left, right, top, bottom, width, height } = element.getBoundingClientRect();
    const [x, y] = [left + width / 2, top + height / 2];
    const points = [[x, top + 2], [x, bottom - 2], [left + 2, y], [right - 2, y]];
    const isSeen = (point) => element.contains(document.elementFromPoint(...point));
    return width && !points.every(isSeen);
}).map((element) => element.outerHTML.slice(0, 120))"""
SMALL_TEXT = """(elements) => elements.filter((element) => {
    const hasText = [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
    const isShown = element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    if (!hasText || !isShown) return false;
    const { a, b } = element.getScreenCTM?.() ?? { a: 1, b: 0 };
    return parseFloat(getComputedStyle(element).fontSize) * Math.hypot(a, b) < 10.99;
}).map((element) => element.outerHTML.slice(0, 120))"""
SPILLING = "(elements) => elements.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.innerText)"


def scrolled(player, selector=".stMain"):
    return player.page.locator(selector).evaluate("(element) => element.scrollTop")


def check_one_screen(player, game):
    page = player.page
    expect(page.locator(PIECES[game]).first).to_be_visible()
    assert scrolled(player) == 0
    assert page.locator(f"{PIECES[game]}, {WORDS}").evaluate_all(OUT_OF_SIGHT) == []
    assert page.locator(".page *").evaluate_all(SMALL_TEXT) == []
    assert page.locator(".tools > button, .mine button, .figures > div").evaluate_all(SPILLING) == []


def middle(player, selector):
    box = player.page.locator(selector).first.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def touch(player, selector):
    """Where the element is now. Playwright's own tap would first scroll to it."""
    player.page.touchscreen.tap(*middle(player, selector))
    return player.settle()


def swipe(player, start, across, down, rest=0):
    """A finger that rests, and then moves. The events state their times, so a slow machine agrees."""
    screen, began = player.context.new_cdp_session(player.page), time.time()

    def send(kind, seconds, *points):
        event = {"type": kind, "touchPoints": points, "timestamp": began + seconds}
        screen.send("Input.dispatchTouchEvent", event)

    send("touchStart", 0, {"x": start[0], "y": start[1]})
    for step in range(1, 7):
        send(
            "touchMove",
            rest + step / 50,
            {"x": start[0] + across * step / 6, "y": start[1] + down * step / 6},
        )
    send("touchEnd", rest + 0.5)
    return player.settle()


def play_badly(player, game):
    """One move by touch. In each game's first preset, it loses points."""
    if game == "ramen":
        player.drag(middle(player, '.tray [data-shop="2"]'), player.cell(2, 2), touch=True)
        expect(player.page.locator(".playing .paths path")).to_have_count(1)
    elif game == "queens":
        box = player.page.locator(".playing .squares").bounding_box()
        player.page.touchscreen.tap(box["x"] + box["width"] - 9, box["y"] + box["height"] - 9)
        expect(player.page.locator(".playing [data-row]")).to_have_count(1)
    else:
        touch(player, ".mine > .ore button")
        expect(player.figure("minute")).not_to_have_text("0")
    return player.settle()


def first_preset(game):
    return f"{game}?preset={next(iter(game_named(game).presets))}"


@on_both_phones
@in_every_game
@pytest.mark.parametrize("is_guided", [True, False], ids=["guided", "default"])
def test_a_game_is_one_screen_even_with_a_hint(visit, phone, game, is_guided):
    player = visit(first_preset(game) if is_guided else game, phone)
    expect(player.page.locator(".guide")).to_be_visible(visible=is_guided)
    check_one_screen(player, game)
    touch(player, '[title="Hint"]').sees("Play it").sees("Assisted")
    check_one_screen(player, game)
    assert player.page.locator(".heading .badge").evaluate_all(OUT_OF_SIGHT) == []
    check_one_screen(play_badly(player, game), game)


@in_every_game
@pytest.mark.parametrize("locale", ["ja", "zh"])
def test_the_translations_fit_too(visit, game, locale):
    player = visit(first_preset(game), SMALL_PHONE, locale=locale)
    check_one_screen(play_badly(player, game), game)
    assert "Shoyu" not in player.page.locator(".page").inner_text()


@on_both_phones
@in_every_game
def test_retry_is_one_screen(visit, phone, game):
    player = play_badly(visit(first_preset(game), phone), game)
    if game == "geodes":  # one ore robot is no mistake yet
        for _robot in range(3):
            touch(player, ".mine > .ore button")
    if game == "queens":  # the review needs a full board
        player.place_queen(1, 0).place_queen(2, 0)
    player.press("Optimize").press("Retry my mistakes").sees("Mistake 1 of")
    check_one_screen(player, game)
    check_one_screen(player.press("Show the answer").sees("A better step"), game)


@pytest.mark.parametrize("game, title", [("ramen", "Ramen hall"), ("queens", "Queens"), ("geodes", "Geodes")])
def test_a_class_round_is_one_screen(visit, game, title):
    host = visit("class").press("Make a room").sees("Next round")
    players = [visit(f"class?room={host.figure('code').inner_text()}", phone) for phone in PHONES.values()]
    for player, nickname in zip(players, PHONES, strict=True):
        player.fill("Your nickname", nickname).press("Join").sees("You are in")
    host.choose(title).choose("Preset or seed").choose("Timer").press("Start the round")
    for player in players:
        check_one_screen(player.sees("I am done"), game)
        check_one_screen(play_badly(player, game), game)


def test_the_menus_still_open_beside_the_heading(visit):
    player = visit("ramen", SMALL_PHONE)
    touch(player, '.heading [title="Rules"]').sees("Learn with a guided puzzle")
    touch(player, ".stAppHeader button:visible").sees("My games")


@pytest.mark.parametrize("device", [SMALL_PHONE, DESKTOP], ids=["phone", "desktop"])
@pytest.mark.parametrize(
    "address, piece", [("management?preset=market", ".hinted"), ("queens?preset=lesson", ".playing .squares")]
)
def test_the_dock_never_covers_what_a_hint_points_at(visit, device, address, piece):
    player = visit(address, device)
    for _step in range(3):
        player.press("Hint").sees("Play it")
        player.page.wait_for_function(f"!({OUT_OF_SIGHT})([document.querySelector('{piece}')]).length")
        player.press("Play it")


@pytest.mark.parametrize("place", [".playing .lot", '.tray [data-shop="4"]'], ids=["lot", "tray"])
def test_a_swipe_scrolls_and_places_nothing(visit, place):
    player = touch(visit("ramen", SMALL_PHONE), '.tray [data-shop="0"]')
    swipe(player, middle(player, place), -25, -110)
    assert scrolled(player) > 40
    expect(player.page.locator(".lot [data-at]")).to_have_count(0)
    expect(player.page.locator(".tray .chosen")).to_have_attribute("data-shop", "0")


def test_a_long_tray_scrolls_and_a_held_shop_goes_any_way(visit):
    player = visit("ramen?preset=stadium", SMALL_PHONE)
    swipe(player, middle(player, '.tray [data-shop="8"]'), 0, -129)
    assert scrolled(player, ".tray") > 40
    expect(player.page.locator(".lot [data-at]")).to_have_count(0)
    x, y = middle(player, ".tray")
    swipe(player, (x - 25, y + 150), -45, -180, rest=0.4)
    expect(player.page.locator(".lot [data-at]")).to_have_count(1)
    assert scrolled(player) == 0
    assert player.page.locator(".page *").evaluate_all(SMALL_TEXT) == []


def test_a_small_shop_stays_on_top_and_every_fault_is_named(visit):
    player = visit("ramen?preset=hall", SMALL_PHONE)
    player.drag_shop(5, 3, 3.5, True).drag_shop(9, 3, 3.5, True).drag_shop(8, 10, 10.5, True)
    faults = player.page.locator(".fault-line > span")
    expect(faults).to_contain_text(["Menma opens outside the lot", "Naruto overlaps Tantanmen"])
    assert faults.count() == 2 and faults.evaluate_all(OUT_OF_SIGHT) == []
    player.drag(player.cell(3, 3.5), player.cell(10, 3.5), touch=True)
    expect(player.page.locator('.lot [data-shop="5"]')).to_have_attribute("data-at", "9 2 0")


def test_both_layouts_name_their_shops(visit):
    player = visit("ramen", SMALL_PHONE, reduced_motion="reduce")
    player.drag_shop(1, 1.5, 2, True).press("Optimize").sees("Added")
    player.page.locator(".compared figure").scroll_into_view_if_needed()
    expect(player.page.locator(".lot .label.you text")).to_have_text("Miso")
    expect(player.page.locator(".lot .label.you text")).to_have_css("opacity", "1")
    assert player.page.locator(".compared *").evaluate_all(SMALL_TEXT) == []
