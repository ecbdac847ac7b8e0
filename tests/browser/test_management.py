import json
import re

from playwright.sync_api import expect

from core.games import game_named
from core.puzzles import links
from core.solving.review import review
from tests.browser.driver import BUY, HIRE, PHONE, SELL, WAIT

GAME = game_named("management")


def test_classic_by_hand_then_optimize(visit):
    player = visit("management?preset=classic")
    for tile in [HIRE, HIRE, *[BUY, SELL] * 16, WAIT]:
        player.page.locator(tile).first.click()
        player.settle()
    player.sees("Final score").press("Optimize").sees("proven optimal")
    expect(player.verdict("best")).to_have_text("2256")
    expect(player.verdict("you")).to_have_text("2244")
    expect(player.verdict("gap")).to_have_text("12")
    player.sees("Net worth").sees("MQ accounting")
    expect(player.page.locator(".timeline li")).to_have_count(35)
    player.press("Back to my game").sees("Final score")


def test_twenty_steps_30_ms_apart_all_arrive_and_outlive_a_reload(visit):
    player = visit("management?preset=classic")
    player.page.evaluate(
        """async (tiles) => {
            for (const tile of tiles) {
                document.querySelector(tile).click();
                await new Promise((done) => setTimeout(done, 30));
            }
        }""",
        [HIRE, HIRE, *[BUY, SELL] * 9],
    )
    expect(player.figure("turn")).to_have_text("21")
    cash = player.figure("cash").inner_text()
    player.page.reload()
    expect(player.figure("turn")).to_have_text("21")
    expect(player.figure("cash")).to_have_text(cash)


def test_a_market_deal_is_reviewed_and_a_mistake_retried(visit):
    player = visit("management?preset=gentle", PHONE)
    player.tap(HIRE).tap(BUY).settle().tap(".tile.sell .adjust").fill("Units", "1").fill("Ask", "1")
    player.sees("1 of 1 sell at 1").press("Sell").settle()
    player.press("Optimize").sees("What each step cost").sees("Cost: ")
    sale = {"do": "sell", "product": "A", "region": "Sapporo", "units": 1, "ask": 1}
    plan = [{"do": "hire", "part_time": 3, "full_time": 9}, {"do": "buy", "product": "A", "units": 8}, sale]
    mistakes = review(GAME.new("gentle"), plan).mistakes
    player.press("Retry my mistakes").sees(f"Mistake 1 of {len(mistakes)}.")
    for _earlier in mistakes[:-1]:
        player.page.locator(".stMain").evaluate("main => main.scrollTo(0, 999)")
        expect(player.press("Skip").page.get_by_text("Find a step that loses nothing")).to_be_in_viewport()
    player.tap(WAIT).sees("Try again")
    better = mistakes[-1].better
    player.page.locator(".tile.sell", has_text=better["region"]).locator(".adjust").click()
    player.fill("Units", str(better["units"])).press("Sell").sees("That step loses nothing")
    player.press("Next").sees(f"You put 1 of {len(mistakes)} right")


def test_help_during_play_marks_the_attempt_and_restart_can_be_undone(visit):
    player = visit("management?preset=classic").tap(SELL).sees("You have no C in stock")
    player.press("More help").press("Can I still reach par?").sees("Yes. Par is 2256").sees("Assisted")
    player.press("Hint").press("Play it").settle()
    player.press("More help").press("Finish from here").sees("Final score")
    expect(player.figure("score")).to_have_text("2256")
    player.press("Restart")
    expect(player.figure("turn")).to_have_text("1")
    player.press("Undo").sees("Final score").go("my-games").sees("Assisted").press("Delete")
    player.sees("Nothing here yet").reload().press("Undo").sees("Assisted")


def test_face_down_cards_reach_the_browser_only_once_turned_over(visit):
    fee = {"turn": 5, "kind": "fee", "amount": 7777}
    puzzle = GAME.instance_type.model_validate(
        GAME.new("classic").to_json() | {"face_down": True, "cards": [fee]}
    )
    player = visit("management").press("Share")
    player.upload(
        "Open a puzzle file",
        {
            "name": "deal.json",
            "mimeType": "application/json",
            "buffer": json.dumps(puzzle.to_json()).encode(),
        },
    )
    player.sees("Custom puzzle").press("Hint").sees("Hint: ")
    player.press("More help").press("Can I still reach par?").sees("waits until the game ends")
    player.press("Edit").sees("cards that are face down").press("Share").sees(
        "cards that are face down"
    ).press("Back to my game")
    player.press("Optimize").sees("Optimize turns the cards over")
    assert not player.has_heard("7777") and not player.has_heard("7477")
    player.press("Turn them over").sees("Best in hindsight").sees("7777")


def test_the_tile_that_a_hint_marks_plays_the_hint(visit):
    player = visit("management?preset=gentle").press("Hint").sees("Hint: ")
    best = review(GAME.new("gentle"), []).best.plan[0]
    assert best != GAME.steps_for(GAME.new("gentle"), [], {"do": "hire"})[0]
    player.tap(".hinted").settle()
    expect(player.page.locator("td", has_text=GAME.describe(GAME.new("gentle"), best))).to_be_visible()


def test_a_plan_is_downloaded_shared_and_uploaded_and_a_bad_one_changes_nothing(visit):
    player = visit("management?preset=classic").tap(HIRE).tap(BUY).tap(SELL).settle().press("Share")
    file = player.download("Download my plan")
    plan = json.loads(file.read_text())
    link = player.page.get_by_label("Link", exact=True)
    expect(link).to_have_value(re.compile(f"{links.pack(GAME.new('classic'), plan)}$"))
    player.press("Copy").sees("Copied")

    friend = visit(link.input_value()).sees("The score to beat is 126").press("Share")
    upload = friend.page.get_by_label("Open a plan for this puzzle")
    upload.set_input_files(
        {"name": "*bad*.json", "mimeType": "application/json", "buffer": json.dumps(plan[1:]).encode()}
    )
    friend.sees("*bad*.json: Step 1: Your power is 0")
    upload.set_input_files(file)
    expect(friend.figure("turn")).to_have_text("4")
    friend.sees("Assisted").tap(BUY).tap(SELL).sees("You are ahead of the score to beat, 126").press("Undo")
    friend.press("Undo").settle().go(link.input_value())
    expect(friend.figure("turn")).to_have_text("4")
    friend.go("management?p=1broken").sees("incomplete or damaged").go("management")
    expect(friend.figure("turn")).to_have_text("4")
