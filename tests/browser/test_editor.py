import json

import pytest
from playwright.sync_api import expect

from core.games import game_named
from core.sheets.writing import to_xlsx
from tests.browser.driver import SMALL_PHONE

CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}
COPY = """([text, html]) => navigator.clipboard.write([new ClipboardItem({
    "text/plain": new Blob([text], { type: "text/plain" }),
    "text/html": new Blob([html], { type: "text/html" }),
})])"""


def table(author, title):
    return author.page.get_by_role("region", name=title, exact=True)


def cell(author, title, row, column):
    return table(author, title).get_by_label(f"row {row}, {column}", exact=True)


def paste(author, target, *rows):
    """With both the text and the HTML that a spreadsheet puts on the clipboard."""
    text = "".join("\t".join(row) + "\r\n" for row in rows)
    cells = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    target.click()
    author.page.evaluate(COPY, [text, f"<meta charset=utf-8><table><tbody>{cells}</tbody></table>"])
    author.page.keyboard.press("Control+V")
    return author.settle()


def tap_at(target, across, down):
    box = target.bounding_box()
    target.tap(position={"x": box["width"] * across, "y": box["height"] * down})


def played(author):
    """The puzzle that Play opens."""
    author.page.get_by_role("button", name="Play this puzzle").click()
    expect(author.page.locator(".editor")).to_have_count(0)
    return json.loads(author.settle().press("Share").download("Download the puzzle").read_text("utf-8"))


def test_a_paste_into_an_empty_table_and_into_a_full_one(visit):
    author = visit("management?preset=classic&show=editor", **CLIPBOARD)
    paste(
        author,
        cell(author, "Cards", 1, "Turn"),
        ["2", "Fee", *[""] * 5, "¥1,200"],
        ["3", "closed", *[""] * 6],
    )
    heading = ["Region", "Product", "Volume", "Price", "Notes"]
    paste(author, cell(author, "Markets", 1, "Region"), heading, ["Port", "C", "8", "30", "new"])
    author.sees("Column E ('Notes') is not one of this table's")
    paste(
        author, cell(author, "Markets", 2, "Region"), ["North", "C", "20", "4"], ["South", "C", "40 000", ""]
    )
    expect(author.page.locator(".market-table tbody tr").first).to_have_text(
        "C · Port 10 30 +20 8", use_inner_text=True
    )
    puzzle = played(author)
    assert puzzle["cards"] == [{"turn": 2, "kind": "fee", "amount": 1200}, {"turn": 3, "kind": "closed"}]
    assert [list(market.values()) for market in puzzle["markets"]] == [
        ["Port", "C", 30, 8],
        ["North", "C", 20, 4],
        ["South", "C", 40000],
    ]


def test_a_faulty_cell_is_marked_named_and_found_on_its_page(visit):
    author = visit("ramen?preset=stadium&show=editor", **CLIPBOARD)
    rows = [[f"<i>味噌</i>{row}", "TBD" if row == 45 else "2", "2"] for row in range(1, 51)]
    paste(author, cell(author, "Shops", 1, "Name"), *rows)
    author.press("Play this puzzle").sees(
        "Shops, row 45 (<i>味噌</i>45), Width: must be a whole number, not 'TBD'"
    )
    faulty = cell(author, "Shops", 45, "Width")
    expect(faulty).to_have_attribute("aria-invalid", "true")
    expect(faulty).to_be_in_viewport()
    author.press("日本語").sees("店, 45行目（<i>味噌</i>45）, 幅").press("English")
    faulty.fill("3")
    assert played(author)["shops"][44] == {"name": "<i>味噌</i>45", "width": 3, "height": 2, "door": [1, 2]}


@pytest.mark.parametrize("kind", [".xlsx", "CSV"])
def test_a_table_opens_from_a_file_and_downloads_as_one(visit, kind):
    author = visit("ramen?preset=first-shops&show=editor")
    original = author.download(f"Download as {kind}")
    workbook = to_xlsx([["Our hall"], [], ["高さ", "幅", "名前"], [2, 3, "=1+1"]])
    author.upload("Open CSV or .xlsx", {"name": "a.xlsx", "mimeType": "", "buffer": workbook})
    author.sees("Row 1 ('Our hall') is above the heading").settle().reload()
    expect(author.page.locator(".doors li")).to_have_text(["1 =1+1 3 × 2 · 6"])
    author.upload("Open CSV or .xlsx", {"name": "b.csv", "mimeType": "", "buffer": b"A,1,1\n" * 201})
    author.sees("at most 200 rows").upload("Open CSV or .xlsx", original).sees("The table now holds")
    assert played(author) == game_named("ramen").new("first-shops").to_json()


def test_a_finger_blocks_a_cell_and_sets_a_door_that_follows_the_size(visit):
    author = visit("ramen?preset=food-court&show=editor", SMALL_PHONE)
    tap_at(author.page.locator(".lot .tappable"), 2.5 / 9, 1.5 / 8)
    tap_at(author.page.locator(".doors .tappable").first, 0.9, 0.3)
    cell(author.settle(), "Shops", 1, "Width").fill("3")
    assert author.page.evaluate("document.querySelector('.stMain').scrollWidth") <= 375
    puzzle = played(author)
    assert (puzzle["blocked"], puzzle["shops"][0]["door"]) == ([[2, 1]], [3, 0])


def test_queens_are_fixed_by_a_tap_or_by_numbers(visit):
    author = (
        visit("queens?preset=empty-8&show=editor", SMALL_PHONE).fill("Size", "65").sees("boards up to 64")
    )
    author.fill("Size", "5").settle()
    for _tap in range(2):
        tap_at(author.settle().page.locator(".tappable"), 0.1, 0.3)
    author.page.get_by_text("Choose a cell by its numbers").click()
    author.fill("Column", "4").fill("Row", "2").press("Change this cell")
    assert played(author) == {"game": "queens", "size": 5, "fixed": [[3, 1]], "blocked": [[0, 1]]}


def test_edits_outlive_a_reload_a_lost_connection_a_hint_and_back(visit):
    author = visit("geodes?preset=classic").press("Edit").fill("Minutes", "20").reload()
    author.context.set_offline(True)
    author.fill("Name", "Mine").fill("Cost of a geode robot, Obsidian", "9").sees("does not answer")
    author.context.set_offline(False)
    author.settle().back().press("Hint").press("Edit").press("Discard changes")
    expect(author.page.get_by_label("Minutes")).to_have_value("24")
    puzzle = played(author.press("Undo"))
    assert (puzzle["name"], puzzle["minutes"], puzzle["costs"]["geode"]["obsidian"]) == ("Mine", 20, 9)
    expect(author.back().back().page.get_by_label("Minutes")).to_have_value("20")


def test_cards_after_the_last_turn_go_only_when_asked(visit):
    author = visit("management?preset=market&show=editor").fill("Turns", "20").press("Play this puzzle")
    author.sees("Turn: the last turn is 20, so there is no turn 21").press(
        "Remove the cards after the last turn"
    )
    cards = game_named("management").new("market").to_json()["cards"]
    assert played(author)["cards"] == [card for card in cards if card["turn"] <= 20]
