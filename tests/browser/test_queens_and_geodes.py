from playwright.sync_api import expect

from tests.browser.driver import PHONE


def test_queens_are_played_optimized_and_reviewed(visit):
    player = visit("queens?preset=empty-8", PHONE)
    for column, row in enumerate([0, 4, 7, 5, 2, 6, 1, 0]):
        player.place_queen(column, row)
    expect(player.figure("score")).to_have_text("−2")
    player.place_queen(7, 0)
    expect(player.figure("score")).to_have_text("–")
    player.place_queen(7, 0).press("Optimize").sees("proven optimal").sees("Queens to move: 1.").sees(
        "Mistake"
    )
    expect(player.page.locator(".arrow")).to_have_count(1)
    player.press("Retry my mistakes").sees("Mistake 1 of 1").place_queen(7, 3).sees("That step loses nothing")


def test_hints_lead_from_a_full_bad_board_to_a_solved_one(visit):
    player = visit("queens?preset=empty-8")
    for column, row in enumerate([0, 4, 7, 5, 2, 6, 0, 0]):
        player.place_queen(column, row)
    for _misplaced in range(2):
        player.press("Hint").sees("move a piece").press("Play it").settle()
    player.sees("Solved!").press("Hint").sees("Nothing more can be gained")


def test_queens_by_keyboard(visit):
    player = visit("queens?preset=empty-8")
    player.page.locator(".playing .squares").focus()
    for key in ["Enter", "ArrowRight", "ArrowDown", "ArrowDown", "Enter"]:
        player.page.keyboard.press(key)
    expect(player.figure("placed")).to_have_text("2")


def test_geodes_are_played_by_keyboard_optimized_and_reviewed(visit):
    player = visit("geodes?preset=classic")
    for robot in ["ore", "clay", "clay"]:
        player.page.locator(f".mine > .{robot} button").press("Enter")
        player.settle()
    expect(player.figure("minute")).to_have_text("8")
    player.tap(".mine > .geode button").sees("no robot gathers that yet")
    player.press("Optimize").sees("proven optimal").sees("Cost: ")
    expect(player.verdict("best")).to_have_text("9")
    expect(player.page.locator(".timeline li")).to_have_count(24)
