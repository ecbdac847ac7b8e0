import pytest

from core.games import form_of, game_named
from core.sheets.edits import MAX_EDITS, replay

HALL = game_named("ramen").new()
FORM = form_of(HALL)
UNDO = {"do": "undo"}


def after(*edits):
    return replay(FORM, HALL, {str(number): edit for number, edit in enumerate(edits)})


def name(row, text, **more):
    return {"do": "write", "key": "shops", "row": row, "column": "name", "text": text, **more}


def test_undo_takes_back_one_edit_at_a_time_and_a_discard_too():
    edited = after(UNDO, name(0, "A"), name(1, "B"), {"do": "discard"}, UNDO, UNDO)
    assert list(edited.kept) == ["1"]
    assert [cells[0] for cells in edited.draft.tables["shops"][:2]] == ["A", HALL.shops[1].name]
    assert after(name(0, "A"), {"do": "discard"}).draft == FORM.draft(HALL)


def test_an_edit_made_before_the_rows_moved_does_not_land_in_another_row():
    remove = {"do": "remove", "key": "shops", "row": 0, "layout": ""}
    edited = after(remove, remove, name(3, "Late", layout=""), name(0, "Seen", layout="0"))
    assert "rows moved" in edited.refusal
    names = [cells[0] for cells in edited.draft.tables["shops"]]
    assert names == ["Seen", *(shop.name for shop in HALL.shops[2:])]


@pytest.mark.parametrize(
    ("point", "door"),
    [((0.2, -0.9), (0, -1)), ((4.8, 2.5), (5, 2)), ((-3, 1.2), (-1, 1)), ((2.5, 3.6), (2, 4))],
)
def test_a_tap_puts_the_door_on_the_nearest_side(point, door):
    assert (HALL.shops[0].width, HALL.shops[0].height) == (5, 4)
    instance, _faults = FORM.check(after({"do": "tap-row", "row": 0, "point": point}).draft)
    assert instance.shops[0].door == door


@pytest.mark.parametrize(
    "edit",
    [
        7,
        {"do": "write", "key": "depth", "text": "3"},
        {"do": "remove", "key": "shops", "row": 99},
        {"do": "mark", "point": [99, 0]},
        {"do": "replace", "key": "shops", "rows": [["too short"]]},
        {"do": "paste", "key": "shops", "row": 0, "column": "name", "text": "A\t1\t1\n" * 201},
        name(0, "x" * 3_000_000),
    ],
    ids=range(7),
)
def test_a_refused_edit_changes_nothing(edit):
    edited = after(edit)
    assert edited.refusal
    assert (edited.draft, edited.kept) == (FORM.draft(HALL), {})


def test_the_list_of_edits_has_an_end():
    edited = after(*[{"do": "write", "key": "name", "text": str(n)} for n in range(MAX_EDITS + 1)])
    assert "too much to keep" in edited.refusal
    assert edited.draft.fields["name"] == str(MAX_EDITS - 1)
