import time
from concurrent.futures import ThreadPoolExecutor

from core.classroom import results, rooms, rounds, tables
from tests.classroom.room import Classroom

HIRE = {"do": "hire", "part_time": 1, "full_time": 0}


def seated(*nicknames, seats=3):
    room = Classroom(*nicknames)
    round_ = rounds.start_at_tables(room.host, tables.Terms(4, "sharp", seats, turn_seconds=600))
    return room, round_, tables.tables_of(round_)[0]


def turn_at(round_):
    return tables.game_at(tables.tables_of(round_)[0]).turn


def test_a_class_is_spread_evenly_and_a_latecomer_takes_over_from_a_bot(any_database):
    room, round_, _table = seated(*"abcdefg", seats=4)
    assert [table.chairs.count(None) for table in tables.tables_of(round_)] == [0, 1]
    for late in "yz":
        rooms.join(late, room.code, late)
    assert tables.table_for(round_, room.seat("y")).number == 2
    assert tables.table_for(round_, room.seat("z")) is None


def test_a_turn_resolves_once_when_all_have_chosen_however_often_they_send(any_database):
    room, round_, table = seated("ann", "bo")
    ann, bo = room.seat("ann").id, room.seat("bo").id
    tables.choose(table.id, ann, "1", {"do": "wait"})
    assert turn_at(round_) == 1
    with ThreadPoolExecutor(6) as tabs:
        list(tabs.map(lambda player: tables.choose(table.id, player, "1", HIRE), [ann, ann] + [bo] * 6))
    [table] = tables.tables_of(round_)
    assert turn_at(round_) == 2 and table.sealed == {}
    assert tables.game_at(table).plan(table.chairs.index(bo)) == [HIRE]


def test_when_time_is_up_a_bot_moves_for_the_absent_and_only_once(any_database, monkeypatch):
    room, round_, table = seated("ann", "bo")
    tables.choose(table.id, room.seat("ann").id, "1", HIRE)
    later = time.time() + 5000
    monkeypatch.setattr(time, "time", lambda: later)
    with ThreadPoolExecutor(4) as servers:
        list(servers.map(tables.keep_time, [table] * 4))
    assert turn_at(round_) == 2
    assert tables.tables_of(round_)[0].bot_turns == {str(table.chairs.index(room.seat("bo").id)): [1]}


def test_nobody_waits_for_a_removed_player_and_the_ranks_are_the_referee_s(database):
    room, round_, table = seated("ann", "bo")
    rooms.remove(room.host, room.seat("bo").id)
    for turn in range(1, 5):
        tables.choose(table.id, room.seat("ann").id, str(turn), HIRE if turn == 1 else {"do": "wait"})
    [work] = results.work_in(round_, room.now().seats)
    assert len(work.plan) == 4 and room.now().places[0].finished
    assert room.ranks() == [(1, "ann", work.score)]
    rooms.join("late", room.code, "late")
    assert tables.table_for(round_, room.seat("late")) is None


def test_a_game_cut_short_is_judged_on_its_turns_and_only_those_who_played_score(database, monkeypatch):
    room, round_, table = seated("ann", "absent")
    tables.choose(table.id, room.seat("ann").id, "1", HIRE)
    later = time.time() + 5000
    monkeypatch.setattr(time, "time", lambda: later)
    tables.keep_time(table)
    rounds.end(room.host)
    [work] = results.work_in(round_, room.now().seats)
    assert (work.instance.turns, work.score) == (1, 290)
    assert room.ranks() == [(1, "ann", 290), (2, "absent", None)]
