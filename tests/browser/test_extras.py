"""What the boards offer below them: a million queens, and pasted blueprints."""

from playwright.sync_api import expect

from tests.test_cli import BLUEPRINT

TWO = BLUEPRINT.format(1, 4, 2, 3, 14, 2, 7) + BLUEPRINT.format(2, 2, 3, 3, 8, 3, 12)


def blueprints_page(visit):
    player = visit("geodes")
    player.page.get_by_text("Solve your own blueprints").click()
    return player


def totals(player):
    return player.page.locator('[data-key="totals"] dd')


def test_a_million_queens(visit):
    player = visit("queens?preset=empty-8")
    player.page.get_by_text("How large can it go?").click()
    player.press("Solve").sees("1,000,000 queens solved").sees("proven optimal").sees("picked at random")
    player.page.locator("select[name=size]").select_option("10")
    player.press("Solve").reload().sees("10 queens solved").sees("Every queen")
    expect(player.page.locator(".scatterlayer .point")).to_have_count(10)


def test_pasted_blueprints_give_totals_and_can_be_played(visit):
    player = blueprints_page(visit)
    player.fill("Blueprint text", TWO.replace("8 clay", "8 ore")).press("Solve").sees("Line 2")
    player.fill("Blueprint text", TWO.upper()).press("Solve").sees("In 24 minutes")
    expect(totals(player.reload())).to_have_text(["33", "108"])
    player.press("Play this puzzle")
    expect(player.page.locator(".heading")).to_contain_text("Blueprint 1")
    expect(totals(player.back())).to_have_text(["33", "108"])
    player.tap(".mine > .clay button").settle()
    expect(totals(player)).to_have_count(0)
    expect(player.page.get_by_label("Blueprint text")).to_have_value(TWO.upper())


def test_a_file_is_solved_again_for_other_minutes(visit):
    player = blueprints_page(visit)
    player.upload("Or upload a file", {"name": "input.txt", "mimeType": "text/plain", "buffer": TWO.encode()})
    player.sees("In 24 minutes").fill("Minutes", "32").press("Solve").sees("In 32 minutes")
    expect(totals(player)).to_have_text(["180", "3472"])


def test_a_blueprint_is_found_by_its_id(visit):
    text = "".join(BLUEPRINT.format(number, 4, 2, 3, 14, 2, 7) for number in range(1, 41))
    player = blueprints_page(visit).fill("Blueprint text", text).press("Solve")
    player.press("Next page").sees("Blueprint 40").fill("Find by id", "12")
    expect(player.page.get_by_role("button", name="Play this puzzle")).to_have_count(1)
    expect(player.press("Play this puzzle").page.locator(".heading")).to_contain_text("Blueprint 12")
