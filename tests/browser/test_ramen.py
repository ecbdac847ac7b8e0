import os

import pytest
from playwright.sync_api import expect

from core.games import game_named
from core.games.ramen.rules import place
from core.solving.solve import solve
from tests.browser.driver import DESKTOP, PHONE
from tests.server import Server


def spot(player, shop):
    return player.page.locator(f'.lot [data-shop="{shop}"]').last


@pytest.mark.parametrize("touch", [False, True], ids=["mouse", "finger"])
def test_drag_rotate_take_back_and_optimize(visit, touch):
    player = visit("ramen?preset=food-court", PHONE if touch else DESKTOP)
    player.drag_shop(0, 2.5, 2, touch).drag_shop(1, 4.5, 2, touch).sees("overlaps")
    expect(player.figure("score")).to_have_text("–")
    player.drag(player.cell(5.5, 1.5), player.cell(7.5, 1.5), touch)
    expect(player.figure("score")).to_have_text("32")
    (player.page.touchscreen.tap if touch else player.page.mouse.click)(*player.cell(6.5, 1.5))
    expect(spot(player, 1)).to_have_attribute("data-at", "5 0 1")
    player.sees("covers the door").drag(player.cell(6.5, 1.5), player.cell(6.5, 10), touch)
    expect(player.figure("score")).to_have_text("20")
    expect(player.page.locator(".paths path")).to_have_count(1)

    player.press("Optimize").sees("proven optimal").sees("Added")
    expect(player.verdict("you")).to_have_text("20")
    expect(player.verdict("best")).to_have_text("61")
    expect(player.page.locator(".outline.you")).to_have_count(1)
    player.choose("Best")
    expect(player.page.locator(".outline")).to_have_count(0)


def test_by_keyboard_and_then_keep_mine_and_fill_the_rest(visit):
    player = visit("ramen?preset=food-court")
    player.page.locator('.tray [data-shop="2"]').focus()
    for key in ["Enter", "ArrowRight", "ArrowRight", "ArrowDown", "r", "Enter"]:
        player.page.keyboard.press(key)
    expect(player.figure("score")).to_have_text("8")
    player.press("More help").press("Keep mine and fill the rest").sees("Finished for you")
    expect(spot(player, 2)).to_have_attribute("data-at", "1 2 1")
    assert int(player.figure("score").inner_text()) > 8


def test_a_hall_is_reviewed_and_a_mistake_retried(visit):
    player = visit("ramen?preset=first-shops").sees("Drag a shop onto the lot")
    player.drag_shop(2, 2, 2).press("Optimize").sees("Blunder").press("Retry my mistakes")
    player.sees("Mistake 1 of 1").press("Show the answer").sees("A better step")
    hall = game_named("ramen").new("first-shops")
    step = place(hall, solve(hall).plan[0], 1)
    for _tap in range(1 + step.turn):  # the first chooses it, and each further one turns it
        player.page.locator(f'.tray [data-shop="{step.shop}"]').click()
    player.page.mouse.click(*player.cell(step.x + step.width / 2, step.y + step.height / 2))
    player.sees("That step loses nothing")


def test_stop_gives_the_best_so_far_with_its_bound(visit):
    player = visit("ramen?preset=stadium").press("Optimize").sees("Best so far").press("Stop")
    player.sees("best found; at most")


def test_ctrl_c_stops_the_server_during_a_solve(visit, database):
    with Server(os.environ["PARLOUR_DATABASE_URL"]) as server:
        visit("ramen?preset=stadium", at=server).press("Optimize").sees("Best so far")
        server.interrupt()
        assert server.process.wait(60) == 0
