import base64
import json
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.contract.errors import InvalidInput, ParlourError
from core.games import NAMES, game_named, game_of
from core.puzzles import links
from core.puzzles.files import read_instance, read_plan, to_text
from core.solving.solve import Budget, solve
from tests.junk import mangled
from tests.players import small_deal

HALL = game_named("ramen").new().to_json() | {"name": "ラーメン横丁 «Ω»"}
TEXT = to_text(HALL)


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),  # as PowerShell redirects it
        TEXT.replace("\n", "\r\n").encode(),
        ("\n\n \t" + TEXT.replace(": ", " :\t") + "\n\n").encode(),
        TEXT.replace('"width": 9,', '"width": 9.0,').encode(),
        json.dumps(HALL | {"blocked": None}).encode(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(content):
    assert read_instance(content).to_json() == HALL


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b'{"game": "queens", "size": 8,}', "Line 1, column 30"),
        (b'{"game": "queens", "sise": 8}', "sise: there is no such field; did you mean 'size'"),
        (b'{"game": "queens", "size": 8, "fixd": null}', "fixd: there is no such field"),
        (b'{"game": "queens", "size": 8, "size": 9}', "'size' is given twice"),
        (b'{"game": "queens", "size": "8"}', "size: must be a whole number"),
        (b'{"game": "queens", "size": true}', "size: must be a whole number"),
        (b'{"game": "queens", "size": 8.5}', "size: must be a whole number"),
        (b'{"game": "queens", "size": NaN}', "size: must be a whole number"),
        (b'{"game": "queens", "size": 1000001}', "size: must be at most 1000000"),
        (b'{"game": "queens", "size": ' + b"9" * 9999 + b"}", "too many digits"),
        (b'{"game": "chess"}', "game: must be one of management, ramen"),
        (b"[" * 200_000, "nested too deeply"),
        (b'["wait"]', "like a plan"),
        ('{"name": "店"}'.encode("shift_jis"), "not UTF-8"),
        (b"Dear diary", "neither"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_file_is_refused_with_its_cause(content, message):
    with pytest.raises(InvalidInput, match=message):
        read_instance(content)


def test_a_file_for_another_game_says_so():
    with pytest.raises(InvalidInput, match=r"ramen.*not.*queens"):
        read_instance(TEXT.encode(), "queens")


def test_a_bad_step_is_named_by_number_and_field():
    with pytest.raises(InvalidInput, match="Step 2: shp: there is no such field"):
        read_plan(read_instance(TEXT.encode()), b'[{"shop": 0, "x": 0, "y": 0}, {"shp": 1, "x": 0, "y": 0}]')


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=120)
@given(st.data())
def test_a_mangled_instance_is_refused_or_else_solvable(name, data):
    try:
        instance = read_instance(json.dumps(data.draw(mangled(small_deal(name, 1).to_json()))).encode())
    except InvalidInput as fault:
        assert 0 < len(str(fault)) < 300
    else:
        best = solve(instance, budget=Budget(0.01))
        assert game_of(instance).referee(instance, best.plan).score == best.score <= best.bound


@pytest.mark.parametrize("name", NAMES)
@given(st.data())
def test_a_mangled_plan_is_refused_or_else_describable(name, data):
    game, instance = game_named(name), small_deal(name, 1)
    content = json.dumps(data.draw(mangled(list(solve(instance).plan)))).encode()
    try:
        plan = read_plan(instance, content)
        game.referee(instance, plan)
    except ParlourError as fault:
        assert 0 < len(str(fault)) < 300
    else:
        assert all(game.describe(instance, step) for step in plan)


def token_of(content):
    return "1" + base64.urlsafe_b64encode(zlib.compress(content)).decode()


LINK = links.pack(read_instance(TEXT.encode()))


@pytest.mark.parametrize(
    "token",
    [
        "",
        "1",
        "1é",
        LINK[:-3],
        "2" + LINK[1:],
        "1" + "A" * 40_000,
        token_of(b"7"),
        token_of(b" " * 20_000_000),
    ],
    ids=lambda token: token[:12],
)
def test_a_damaged_or_oversized_link_is_refused(token):
    with pytest.raises(InvalidInput, match="link"):
        links.unpack(token)


def test_a_plan_for_another_game_says_so():
    with pytest.raises(InvalidInput, match="for the game “management”, not “queens”"):
        read_plan(game_named("queens").new("empty-8"), b'[{"do": "wait"}]')
    with pytest.raises(InvalidInput, match="Step 2"):
        read_plan(game_named("management").new("classic"), b'[{"do": "wait"}, "wait"]')
