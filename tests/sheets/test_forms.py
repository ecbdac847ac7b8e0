import pytest

from core.contract.errors import InvalidInput
from core.games import NAMES, form_of, game_named
from core.games.ramen.form import door_cells, set_door
from core.i18n import LANGUAGES, language
from core.sheets.form import Place
from core.sheets.writing import to_csv, to_xlsx


def opened(game, preset=None):
    instance = game_named(game).new(preset)
    return form_of(instance), form_of(instance).draft(instance)


def messages(form, draft):
    instance, faults = form.check(draft)
    assert (instance is None) == bool(faults)
    return [form.message(draft, fault) for fault in faults.values()]


@pytest.fixture(params=LANGUAGES)
def each_language(request):
    token = language.set(request.param)
    yield request.param
    language.reset(token)


@pytest.mark.parametrize("game", NAMES)
def test_every_preset_comes_back_from_its_form(game):
    for preset in game_named(game).presets:
        form, draft = opened(game, preset)
        assert form.check(draft) == (game_named(game).new(preset), {})


@pytest.mark.parametrize("write", [to_csv, to_xlsx])
@pytest.mark.parametrize("game", ["management", "ramen"])
def test_each_table_reads_its_own_download(game, write, each_language):
    form, draft = opened(game)
    for key, table in form.tables.items():
        rows = []
        notes = table.upload(rows, write(table.for_download(draft.tables[key])))
        assert rows == draft.tables[key]
        assert len(notes) == 1


@pytest.mark.parametrize(
    ("place", "text", "message"),
    [
        (Place("turns"), "12.7", "Turns: must be a whole number, not '12.7'"),
        (Place("funds"), "", "Starting funds: must not be empty"),
        (Place("flyers.max"), "", "Flyers, At most: must not be empty"),
        (Place("full_time.power"), "999999", "Part-timers, Power: a full staff's power must be at most"),
        (Place("products", 1, "cost"), "-1", "Products, row 2 (B), Cost: must be at least 0, not -1"),
        (Place("products", 1, "name"), "A", "Products, row 2 (A), Product: 'A' is listed twice"),
        (Place("markets", 4, "product"), "Z", "Markets, row 5 (Osaka Z), Product: there is no product 'Z'"),
        (Place("markets", 0, "price"), "1.200", "Markets, row 1 (Sapporo A), Price: '1.200' could mean"),
        (Place("cards", 0, "kind"), "gift", "Cards, row 1 (gift), Kind: must be one of Closed, Fee,"),
        (Place("cards", 0, "kind"), "", "Cards, row 1, Kind: must not be empty"),
        (Place("cards", 0, "amount"), "", "Cards, row 1 (Fee), Amount: must not be empty"),
        (Place("cards", 0, "bid"), "3", "Cards, row 1 (Fee), Bid: must be empty in this kind of row"),
    ],
)
def test_a_fault_is_named_as_its_author_sees_it(place, text, message):
    form, draft = opened("management")
    draft.tables["cards"] = [["2", "fee", "", "", "", "", "", "10"]]
    form.write(draft, place, text)
    [found] = messages(form, draft)
    assert found.startswith(message)


def test_empty_rows_are_skipped_but_counted():
    form, draft = opened("ramen")
    draft.tables["shops"] = [[""] * 6, ["Miso", "2", "2", "7", "7", ""]]
    assert list(form.check(draft)[1]) == [Place("shops", 1, "door_x")]
    draft.tables["shops"].pop()
    assert messages(form, draft) == ["Shops: needs at least one row"]


def test_a_message_is_in_the_users_language(each_language):
    form, draft = opened("ramen")
    draft.tables["shops"] = [["Miso", "0", "2", "", "", ""]]
    start = {
        "en": "Shops, row 1 (Miso), Width",
        "ja": "店, 1行目（Miso）, 幅",
        "zh": "店铺, 第1行（Miso）, 宽度",
    }
    assert messages(form, draft)[0].startswith(start[each_language])


def test_cards_past_the_last_turn_stay_until_the_author_removes_them():
    form, draft = opened("management")
    cards = game_named("management").new().cards
    form.write(draft, Place("turns"), "8")
    instance, faults = form.check(draft)
    assert instance is None
    assert [place.row for place in faults] == [row for row, card in enumerate(cards) if card.turn > 8]
    form.trim(draft)
    assert form.check(draft)[0].cards == tuple(card for card in cards if card.turn <= 8)


def test_marks_outside_a_smaller_board_stay_until_the_author_removes_them():
    form, draft = opened("queens", "empty-8")
    for cell in [(0, 0), (7, 1), (7, 1), (2, 2), (2, 2), (2, 2)]:
        form.mark(draft, cell)
    assert draft.marks == {"fixed": [(0, 0)], "blocked": [(7, 1)]}
    form.write(draft, Place("size"), "6")
    assert messages(form, draft) == ["Blocked cells: cells outside the grid: 1"]
    form.trim(draft)
    form.mark(draft, (0, 3))
    assert messages(form, draft) == ["Fixed queens: column 1 has more than one"]


def test_a_paste_goes_where_a_spreadsheet_would_put_it():
    form, draft = opened("management", "classic")
    markets = draft.tables["markets"]
    form.paste(draft, "markets", "North\tC\t20\t4\nSouth\tC\t21\t5\n", 1, 0)
    form.paste(draft, "markets", "1,200\n1,300\n", 0, 2)
    assert markets == [["Home", "C", "1200", ""], ["North", "C", "1300", "4"], ["South", "C", "21", "5"]]
    form.paste(draft, "markets", "Region, Product, Volume, Price\nHome, C, 8, 30", 1, 1)
    [market] = form.check(draft)[0].markets
    assert (market.price, market.volume) == (30, 8)
    with pytest.raises(InvalidInput, match="at most 50 rows"):
        form.paste(draft, "markets", "Far\tC\t3\n" * 50, 1, 0)
    assert len(markets) == 1


def test_shops_pasted_over_others_keep_nothing_of_them():
    form, draft = opened("ramen")
    form.paste(draft, "shops", "Tiny\t1\t1\nLong\t7\t1", 0, 0)
    shops = form.check(draft)[0].shops
    assert [(shop.name, shop.door) for shop in shops[:2]] == [("Tiny", (0, 1)), ("Long", (3, 1))]


def side(width, height, x, y):
    return x == -1, x == width, y == -1, y == height


@pytest.mark.parametrize("typed", [["1"], ["9"], ["", "2"], ["x", "6"]])
@pytest.mark.parametrize("column", ["width", "height"])
def test_a_door_stays_on_its_side_when_the_size_changes(column, typed):
    form, draft = opened("ramen")
    for door in door_cells(4, 3):
        draft.tables["shops"] = [["Miso", "4", "3", "", "", ""]]
        set_door(draft.tables["shops"][0], door)
        for text in typed:
            form.write(draft, Place("shops", 0, column), text)
        [shop] = form.check(draft)[0].shops
        assert side(*shop.turned(0)) == side(4, 3, *door)


def test_doors_follow_a_pasted_column_of_sizes():
    form, draft = opened("ramen")
    form.paste(draft, "shops", "1\t9\n" * len(draft.tables["shops"]), 0, 1)
    assert {(shop.width, shop.height) for shop in form.check(draft)[0].shops} == {(1, 9)}
