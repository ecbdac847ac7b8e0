"""What each release saved must keep opening, whole. The files in released/ are never rewritten."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from core.classroom import export, results, tables
from core.classroom.overview import forget, overview_of
from core.commands.rooms import BecomeHost
from core.commands.rounds import RoundMove
from core.commands.tables import SealStep
from core.games import game_of
from core.play import attempts, progress
from core.play.moves import Play, Undo
from core.puzzles import links
from core.puzzles.files import read_instance, read_plan
from core.puzzles.puzzle import digest
from core.solving.solve import solve
from core.store.records import Attempt
from tests.wire import Tab


@pytest.fixture(params=sorted((Path(__file__).parent / "released").iterdir()), ids=lambda folder: folder.name)
def release(request, database):
    forget(json.loads((request.param / "expected.json").read_bytes())["room"])
    shutil.copy(request.param / "parlour.db", database)
    return request.param, json.loads((request.param / "expected.json").read_text(encoding="utf-8"))


def test_files_links_and_saved_games_open_as_the_same_game(release):
    folder, expected = release
    for name, game in expected["games"].items():
        instance = read_instance((folder / f"{name}-puzzle.json").read_bytes(), name)
        plan = list(read_plan(instance, (folder / f"{name}-plan.json").read_bytes()))
        assert game_of(instance).referee(instance, plan).score == game["score"]
        assert links.unpack(game["link"]) == (instance, plan)
        device = digest(expected["tokens"]["device"]) if "tokens" in expected else "device"
        [attempt] = attempts.recent(device, 9, Attempt.game == name)
        assert (attempt.instance, attempt.plan, attempt.score) == (instance, plan, game["score"])
        assert attempt.deal_digest == attempt.puzzle.deal_digest
        assert attempt.id in [played.id for played in attempts.played(device, 9)]
        Undo().make(attempt)
        assert attempt.plan == plan[:-1]


def test_games_saved_by_a_release_count_towards_progress(release):
    _folder, expected = release
    device = digest(expected["tokens"]["device"]) if "tokens" in expected else "device"
    [queens] = attempts.recent(device, 9, Attempt.game == "queens")
    trend = progress.trend(progress.recent_results(device), lambda share: True)
    counted = {attempt.id: standing for attempt, standing in trend.results}
    assert counted[queens.id].stars == (3 if queens.score == solve(queens.instance).score else 0)
    assert queens.first_result == queens.unassisted_best


def test_a_room_keeps_its_rounds_tables_and_results(release):
    _folder, expected = release
    room = overview_of(expected["room"])
    headings, *rows = export.rows(room)
    for row, old in zip(rows, csv.DictReader(expected["results"]), strict=True):
        new = {
            heading: "" if cell is None else str(cell) for heading, cell in zip(headings, row, strict=True)
        }
        round_ = room.rounds[int(old["Round"]) - 1]
        # These three cells were wrong in the first release's export.
        old |= {"Game": "table"} if round_.at_tables else {}
        old |= {"Points": ""} if round_.is_open else {}
        old |= {"Rank": ""} if not old["Score"] else {}
        assert old.items() <= new.items()


@pytest.mark.parametrize(
    "release", [Path(__file__).parent / "released" / "0.1-migration-0002"], indirect=True
)
def test_the_same_browsers_play_on_where_they_were(release):
    _folder, expected = release
    tabs, code = {name: Tab(token) for name, token in expected["tokens"].items()}, expected["room"]
    room = overview_of(code)
    works = results.work_in(room.rounds[1], room.seats)
    assert {work.seat.nickname: list(work.bot_turns) for work in works} == expected["bot_turns"]
    assert "proven optimal" in tabs["山田"].open(f"class?room={code}&round=1")
    assert "End the round" in tabs["host"].open(f"class?room={code}&view=host")
    Tab().do(BecomeHost(room=code, secret=expected["host_link"]))
    tabs["Bo"].do(RoundMove(round=room.round.id, position=1, move=Play(wish="wait")))
    tabs["device"].do(SealStep(table=expected["table"]["id"], turn=3, move=Play(wish={"do": "wait"})))
    [table] = tables.recent_alone(tabs["device"].device, 9)
    assert tables.game_at(table).steps[:-1] == expected["table"]["steps"]
