import csv
import os
import re

from playwright.sync_api import expect

from tests.browser.driver import BUY, HIRE, PHONE, SELL, WAIT
from tests.server import Server

ENABLED = '[aria-disabled="false"]'
MARKUP = "![x](//a.b) <b>"


def open_room(visit, *nicknames):
    host = visit("class").press("Make a room").sees("Next round")
    code = host.figure("code").inner_text()
    players = [visit(f"class?room={code}", PHONE) for _nickname in nicknames]
    for player, nickname in zip(players, nicknames, strict=True):
        player.fill("Your nickname", nickname).press("Join").sees("You are in")
    return host, code, players


def test_a_round_from_the_lobby_to_the_reveal_and_the_export(visit):
    host, code, players = open_room(visit, "山田", MARKUP, "=1+1")
    projector = visit(f"class?room={code}&view=projector").sees(MARKUP)
    host.press("Start the round")
    for player, tiles in zip(players, ([HIRE, WAIT], [HIRE, WAIT], [WAIT]), strict=True):
        player.sees("I am done")
        for tile in tiles:
            player.tap(tile).settle()
    expect(projector.page.locator(".ranking li > b")).to_have_text(["1", "2", "2"])
    players[2].press("I am done")
    host.sees("Done: 1")
    players[0].page.reload()
    expect(players[0].figure("turn")).to_have_text("3")

    host.press("End the round")
    players[0].sees("your work is handed in")
    assert players[2].has_heard("Done")
    for secret in ("Optimize", "Hint", "Download", "verdict", "seed"):
        assert not any(visitor.has_heard(secret) for visitor in (*players, projector))
    host.press("Reveal")
    players[0].sees("proven optimal").sees("What each step cost").choose("The class").sees(
        "What cost the class most"
    )
    projector.sees("Standings").choose("Any player").sees("proven optimal")

    with host.download("Results as CSV").open(encoding="utf-8-sig") as sheet:
        rows = {row["Player"]: row for row in csv.DictReader(sheet)}
    assert set(rows) == {"山田", MARKUP, "'=1+1"}
    assert rows["山田"]["Best"] == players[0].choose("My review").verdict("best").inner_text()


def test_a_player_sees_an_earlier_round_revealed_and_plays_on(visit):
    host, _code, [player] = open_room(visit, "Ann")
    host.press("Start the round")
    player.tap(HIRE).settle()
    host.press("End the round").press("Start the round").press("Reveal round 1")
    player.sees("Round 2").press("Earlier rounds").sees("proven optimal").tap(WAIT)
    expect(player.figure("turn")).to_have_text("2")


def test_a_refused_rename_is_said_where_the_host_is_looking(visit):
    host, _code, _players = open_room(visit, "Ann", "Bo")
    host.page.set_viewport_size({"width": 375, "height": 553})
    host.sees("Players: 2").tap(".roster li:last-child .who").fill("Nickname", "ann").press("Rename")
    expect(host.page.get_by_text("Another player has that nickname")).to_be_in_viewport(ratio=1)


def test_the_form_at_a_table_seals_the_ask_that_it_shows_after_the_turn_has_changed(visit):
    host, _code, [ann, bo] = open_room(visit, "Ann", "Bo")
    host.choose("Table").fill("Turns", "60").fill("Seconds a turn", "600").press("Start the round")

    def ann_plays(*tiles):
        turn = ann.figure("turn").inner_text()
        expect(bo.figure("turn")).to_have_text(turn)
        ann.tap(next(filter(ann.can_tap, tiles)) + ENABLED).settle()
        bo.tap(WAIT)
        expect(ann.figure("turn")).not_to_have_text(turn)

    ann_plays(HIRE)
    for _try in range(20):  # a card may close the company, or spoil its stock
        while not ann.can_tap(SELL):
            ann_plays(BUY, WAIT)
        ann.tap(SELL + ENABLED).fill("Ask", "7").settle()
        turn, other_tab = ann.figure("turn").inner_text(), ann.another_tab()
        other_tab.tap(WAIT).settle().page.close()
        expect(bo.figure("turn")).to_have_text(turn)
        bo.tap(WAIT)
        expect(ann.figure("turn")).not_to_have_text(turn)
        if ann.page.get_by_label("Ask", exact=True).count():
            break
    expect(ann.page.get_by_label("Ask", exact=True)).to_have_value("7")
    ann.press("Sell").sees(re.compile(r"Sealed: Sell .* at 7\b"))


def test_the_host_link_a_pass_and_removal(visit):
    host, code, [player] = open_room(visit, "Ann")
    visit(f"class?room={code}&view=host").sees("Only the host")
    host.page.get_by_text("Secret host link").click()
    helper = visit(host.page.get_by_label("Link", exact=True).input_value()).sees("Next round")
    assert "host=" not in helper.page.url
    helper.tap(".who").fill("Nickname", "Anna").press("Rename")
    player.sees("Anna")
    helper.press("Move to a new device")
    new_phone = visit(f"class?room={code}", PHONE)
    new_phone.page.get_by_text("Already had a seat").click()
    new_phone.fill("Pass from the host", helper.figure("pass").inner_text()).press("Take my seat").sees(
        "Anna"
    )
    player.sees("Your nickname")
    helper.press("Remove, with their results").press("Remove for good")
    new_phone.sees("The host has removed your seat")


def test_a_class_plays_a_table_and_each_gets_their_best_reply(visit):
    host, _code, players = open_room(visit, "Ann", "Bo")
    host.choose("Table").fill("Turns", "4").fill("Seconds a turn", "600").press("Start the round")
    for turn in range(1, 5):
        for player in players:
            expect(player.figure("turn")).to_have_text(str(turn))
        for player in players:
            if player.can_tap(SELL):
                player.tap(SELL + ENABLED).fill("Ask", "3").press("Sell")
            else:
                player.tap(next(filter(player.can_tap, (BUY, HIRE, WAIT))) + ENABLED)
            player.settle()
            if player is players[0]:
                player.sees("Sealed: ")
    players[0].sees("The game is over").sees("Bids on turn 4")
    host.sees("Done: 2").press("End the round").press("Reveal")
    players[1].sees("your best reply").sees("proven optimal")


def test_one_person_against_five_bots(visit):
    player = visit("").press("Take a seat").fill("Turns", "3").press("Take a seat").sees("Bot 6")
    for _turn in range(3):
        player.tap(WAIT).settle()
    player.press("Optimize").sees("your best reply").sees("proven optimal")
    player.go("my-games").sees("Steps: 3").press("Open").sees("The game is over")


def test_solo_solving_can_be_switched_off(visit, database):
    with Server(os.environ["PARLOUR_DATABASE_URL"], PARLOUR_SOLO="off") as server:
        player = visit("geodes", at=server).press("Optimize").sees("switched off")
        player.press("Hint").settle()
        assert not player.has_heard("verdict") and not player.has_heard("Hint: ")
