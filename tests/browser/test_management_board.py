"""The company board, by touch on small phones, and with the largest puzzles."""

import json

import pytest
from playwright.sync_api import expect

from core.games import game_named
from core.games.management.news import news
from tests.browser.driver import BUY, DESKTOP, HIRE, SELL, SMALL_PHONE, WAIT
from tests.browser.test_every_page import check
from tests.browser.test_phones import OUT_OF_SIGHT, on_both_phones

GAME = game_named("management")


def is_uncovered(player, selector):
    element = player.page.locator(selector).first
    return element.is_visible() and not element.evaluate_all(OUT_OF_SIGHT)


def touch(player, selector):
    assert is_uncovered(player, selector)
    box = player.page.locator(selector).first.bounding_box()
    player.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    player.page.wait_for_timeout(400)  # or the next touch could count as a double tap
    return player.settle()


def with_puzzle(player, fields):
    file = {"name": "deal.json", "mimeType": "application/json", "buffer": json.dumps(fields).encode()}
    player.press("Share").page.locator("input[type=file]").first.set_input_files(file)
    player.page.locator(".outlook").wait_for()
    return player.settle()


def tile_places(player):
    return [tile.bounding_box() for tile in player.page.locator(".tile").all()]


@on_both_phones
def test_the_lesson_is_played_by_touch_with_its_guide_in_sight(visit, phone):
    player = visit("management?preset=lesson", phone)
    places = tile_places(player)
    for tile in (HIRE, BUY, SELL, BUY, SELL):
        assert is_uncovered(player, ".guide") and tile_places(player) == places
        touch(player, tile)
    check_after_motion(player.sees("Final score").sees("Profit +70"))


def check_after_motion(player):
    player.page.evaluate("Promise.allSettled(document.getAnimations().map((motion) => motion.finished))")
    check(player)


@pytest.mark.parametrize("device", [SMALL_PHONE, DESKTOP], ids=["phone", "desktop"])
def test_no_tile_moves_in_a_whole_deal(visit, device):
    player = visit("management?preset=shifting&seed=3", device)
    player.sees(news(GAME.new("shifting", 3))[0])
    assert is_uncovered(player, ".outlook")
    places = tile_places(player)
    for _turn in range(19):
        legal = (f'{tile}[aria-disabled="false"]' for tile in (SELL, BUY, HIRE, WAIT))
        player.tap(next(tile for tile in legal if player.page.locator(tile).count())).settle()
        assert tile_places(player) == places
    expect(player.figure("turn")).to_have_text("20")


@on_both_phones
def test_a_hint_hides_neither_its_tile_nor_the_sell_button(visit, phone):
    player = visit("management?preset=classic", phone)
    with_puzzle(player, GAME.new("market").to_json() | {"turns": 3, "cards": []})
    player.tap(HIRE).settle().tap(f".product-2 {BUY}").settle().press("Hint").sees("Hint: Sell")
    assert is_uncovered(player, ".hinted")
    touch(player, ".hinted + .adjust").sees("Hint: Sell")
    touch(player, ".amounts .primary").sees("Final score")


def test_a_turn_is_opened_by_keyboard_and_shows_every_rival(visit):
    rival = {"turn": 2, "kind": "rival", "region": "Home", "product": "C"}
    cards = [rival | {"bid": 10 + units, "units": units} for units in range(1, 5)]
    player = with_puzzle(visit("management", SMALL_PHONE), GAME.new("classic").to_json() | {"cards": cards})
    player.page.get_by_title("Turn 2", exact=True).press("Enter")
    expect(player.page.locator(".peek .rival")).to_have_text(["1 at 11", "2 at 12", "3 at 13", "4 at 14"])
    assert is_uncovered(player, ".peek")
    check(player)
    expect(player.press("Next turn").page.locator(".peek .rival")).to_have_count(0)
    expect(player.press("Close").page.locator(".peek")).to_have_count(0)


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
def test_a_sale_plays_out_unless_motion_is_reduced(visit, motion, moves):
    player = visit("management?preset=lesson", reduced_motion=motion).tap(HIRE).settle().tap(BUY).settle()
    player.page.evaluate("addEventListener('animationstart', (event) => (window[event.animationName] = 1))")
    player.tap(SELL).sees("You sold 16 at 20").page.wait_for_timeout(500)
    assert player.page.evaluate("'crate-out' in window") == moves


@pytest.mark.parametrize(("device", "scheme"), [(SMALL_PHONE, "light"), (DESKTOP, "dark")])
def test_the_largest_puzzle_fits_and_is_accessible(visit, device, scheme):
    names = [f"{index}".rjust(80, "W") for index in range(10)]
    largest = GAME.new("classic").to_json() | {
        "turns": 500,
        "funds": 10**9,
        "products": [{"name": name, "cost": 10**6} for name in names],
        "markets": [
            {"region": region, "product": name, "price": 10**9} for name in names for region in names[:5]
        ],
    }
    player = with_puzzle(visit("management", device, color_scheme=scheme), largest)
    check_after_motion(player.tap(HIRE).settle().tap(BUY).settle())
    check(player.tap(".turns button").settle().press("Turn 41").sees("Turn 41"))
