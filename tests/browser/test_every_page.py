"""Accessibility, phone width and languages, over the whole product."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from core.games import NAMES
from core.i18n import catalogue
from tests.browser.driver import DESKTOP, HIRE, PHONE

OUR_MARKUP = {"include": [[".surface"]]}
ANIMATIONS_ENDED = """document.getAnimations().every((one) =>
    one.playState !== "running" || one.effect.getComputedTiming().endTime === Infinity)"""
MOVES = {"management": HIRE, "geodes": ".mine > .ore button"}


def check(player):
    player.settle().page.wait_for_function(ANIMATIONS_ENDED)  # a colour that is fading in has no contrast yet
    found = Axe().run(player.page, context=OUR_MARKUP).response["violations"]
    serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    assert [(fault["id"], fault["nodes"][0]["html"][:200]) for fault in serious] == []
    assert player.page.locator(".stMain").evaluate("main => main.scrollWidth - main.clientWidth") == 0


def make_a_move(player, game):
    if game == "ramen":
        player.drag_shop(0, 2.5, 4)
    elif game == "queens":
        player.place_queen(0, 0)
    else:
        player.tap(MOVES[game]).settle()


@pytest.mark.parametrize("game", NAMES)
@pytest.mark.parametrize(
    ("device", "scheme"), [(PHONE, "dark"), (DESKTOP, "light")], ids=["phone", "desktop"]
)
def test_a_game_is_accessible_and_fits(visit, game, device, scheme):
    player = visit(game, device, color_scheme=scheme)
    make_a_move(player, game)
    check(player.press("Hint").sees("Hint"))
    for screen in ("Puzzles", "Rules", "Share"):
        check(player.press(screen))
    check(player.press("Back to my game").press("Optimize").sees("What each step cost"))


def test_the_other_pages_are_accessible_and_fit_a_phone(visit):
    player = visit("", PHONE)
    check(player)
    check(player.press("Take a seat").sees("Turns").press("Take a seat").sees("Bot 6"))
    check(player.go("my-games"))
    check(player.go("class"))
    code = player.press("Make a room").figure("code").inner_text()
    check(player.go(f"class?room={code}"))
    check(player.fill("Your nickname", "W" * 24).press("Join").sees("You are in"))
    check(player.go(f"class?room={code}&view=projector"))
    check(player.go(f"class?room={code}&view=host").tap(".who"))
    check(player.press("Start the round").sees("End the round").go(f"class?room={code}"))


def test_the_language_follows_the_browser_until_it_is_switched(visit):
    player = visit("geodes", locale="ja-JP")
    player.tap(".mine > .geode button").sees(catalogue("ja")["Optimize"])
    assert not player.settle().page.locator(".toast").inner_text().isascii()
    player.choose("简体中文").sees(catalogue("zh")["This language is model-translated."])
    expect(player.page.locator("html")).to_have_attribute("lang", "zh")
    expect(player.page.get_by_role("link", name=catalogue("zh")["My games"])).to_be_visible()
    player.go("geodes").sees(catalogue("zh")["Optimize"])
