"""What each release saved must keep opening, whole. The files in released/ are never rewritten."""

import json
import shutil
from pathlib import Path

import pytest

from core.classroom.export import export
from core.classroom.overview import overview_of
from core.games import game_of
from core.play import attempts
from core.play.moves import make_moves
from core.puzzles import links
from core.puzzles.files import read_instance, read_plan
from tests.players import numbered


@pytest.fixture(params=sorted((Path(__file__).parent / "released").iterdir()), ids=lambda folder: folder.name)
def release(request, database):
    shutil.copy(request.param / "parlour.db", database)
    return request.param, json.loads((request.param / "expected.json").read_text(encoding="utf-8"))


def test_files_links_and_saved_games_open_as_the_same_game(release):
    folder, expected = release
    for name, game in expected["games"].items():
        instance = read_instance((folder / f"{name}-puzzle.json").read_bytes(), name)
        plan = list(read_plan(instance, (folder / f"{name}-plan.json").read_bytes()))
        assert game_of(instance).referee(instance, plan).score == game["score"]
        assert links.unpack(game["link"]) == (instance, plan)
        [attempt] = attempts.recent("device", 9, game=name)
        assert (attempt.instance, attempt.plan, attempt.score) == (instance, plan, game["score"])
        make_moves(attempt, numbered("undo", tab="later"))
        assert attempt.plan == plan[:-1]


def test_a_room_keeps_its_rounds_tables_and_results(release):
    _folder, expected = release
    room = overview_of(expected["room"])
    lines = export(room.rounds, room.seats).decode("utf-8-sig").splitlines()
    # Later releases may add columns at the end.
    assert all(f"{line},".startswith(f"{old},") for line, old in zip(lines, expected["results"], strict=True))
