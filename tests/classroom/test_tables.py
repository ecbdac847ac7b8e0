import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from core.classroom import results, tables
from core.commands.tables import SealStep
from core.games import game_named
from core.games.management.table_edition import Deal
from core.play.moves import Play
from tests.classroom.room import Classroom
from tests.classroom.test_rounds import rows
from tests.wire import Refused, Tab, text_of

HIRE, WAIT = {"do": "hire", "part_time": 1, "full_time": 0}, {"do": "wait"}


def seated(*nicknames, **options):
    room = Classroom(*nicknames)
    return room, room.start_tables(**options)


def turn_at(round_):
    return tables.game_at(tables.tables_of(round_)[0]).turn


@pytest.fixture
def run_out_the_clock(monkeypatch):
    def wait():
        later = time.time() + 5000
        monkeypatch.setattr(time, "time", lambda: later)

    return wait


def test_a_class_is_spread_evenly_and_a_latecomer_takes_over_from_a_bot(any_database):
    room, round_ = seated(*"abcdefg", chairs=4)
    assert [table.chairs.count(None) for table in tables.tables_of(round_)] == [0, 1]
    for late in "yz":
        room.join(late)
    assert room.table("y").number == 2 and room.table("z") is None


def test_a_turn_resolves_once_when_all_have_chosen_however_often_they_send(any_database):
    room, round_ = seated("ann", "bo")
    room.seal("ann", WAIT)
    assert turn_at(round_) == 1
    step = SealStep(table=room.table("bo").id, turn=1, move=Play(wish=HIRE))

    def send(nickname):
        with suppress(Refused):
            Tab(room.tabs[nickname].token).do(step)

    with ThreadPoolExecutor(6) as tabs:
        list(tabs.map(send, ["ann"] * 2 + ["bo"] * 6))
    table = room.table("bo")
    assert turn_at(round_) == 2 and table.sealed == {}
    assert tables.game_at(table).plan(table.chairs.index(room.seat("bo").id)) == [HIRE]
    with pytest.raises(Refused, match="That turn was over"):
        room.tabs["bo"].do(step)


def test_only_those_at_a_table_can_seal_a_step(database):
    room, _round = seated("ann")
    with pytest.raises(Refused, match="no longer yours"):
        Tab().do(SealStep(table=room.table("ann").id, turn=1, move=Play(wish=WAIT)))


def test_when_time_is_up_a_bot_moves_for_the_absent_and_only_once(any_database, run_out_the_clock):
    room, round_ = seated("ann", "bo")
    room.seal("ann", HIRE)
    run_out_the_clock()
    with ThreadPoolExecutor(4) as servers:
        list(servers.map(lambda _server: tables.resolve_overdue_turns(), range(4)))
    table = room.table("bo")
    assert turn_at(round_) == 2 and table.bot_turns == {str(table.chairs.index(room.seat("bo").id)): [1]}


def test_removing_the_last_undecided_player_resolves_the_turn_and_frees_the_chair(any_database):
    room, round_ = seated("ann", "bo", chairs=2)
    room.seal("ann", HIRE)
    room.remove("bo")
    assert turn_at(round_) == 2
    room.join("late")
    room.join("later")
    assert room.table("late") and not room.table("later")
    room.remove("late")
    assert room.table("later")


def test_the_ranks_are_the_referee_s_and_a_finished_table_seats_nobody(database):
    room, round_ = seated("ann")
    for wish in (HIRE, WAIT, WAIT, WAIT):
        room.seal("ann", wish)
    [work] = results.work_in(round_, room.now().seats)
    assert len(work.plan) == 4 and room.now().places[0].finished
    assert room.ranks() == [(1, "ann", work.score)]
    room.join("late")
    assert room.table("late") is None


def test_a_latecomer_neither_wins_with_a_bot_s_score_nor_is_blamed_for_its_steps(database):
    room, _round = seated("ann", turns=8)
    for _turn in range(7):
        room.seal("ann", WAIT)
    room.join("late")
    for nickname in ("ann", "late"):
        room.seal(nickname, WAIT)
    room.reveal()
    assert [(name, score is None) for _rank, name, score in room.ranks()] == [("ann", False), ("late", True)]
    page = text_of(room.page("late"))
    assert "does not count" in page and "not graded: 1, 2, 3, 4, 5, 6, 7" in page
    assert sum(map(int, re.findall(r"(?:Best step|Inaccuracy|Mistake|Blunder) × (\d+)", page))) == 1


def test_a_game_cut_short_is_judged_on_its_turns_and_says_so(database, run_out_the_clock):
    room, round_ = seated("ann", "absent")
    room.seal("ann", HIRE)
    run_out_the_clock()
    tables.resolve_overdue_turns()
    room.reveal()
    work = results.work_in(round_, [room.seat("ann")])[0]
    assert work.instance.turns == 1 and room.ranks() == [(1, "ann", work.score), (2, "absent", None)]
    assert "The round ended after turn 1" in room.page("ann")
    assert "proven optimal" in room.page("absent")
    row = rows(room)["ann"]
    assert (row["Game"], row["Proven"]) == ("table", "1")
    assert int(row["Best"]) == work.instance.funds and int(row["Gap"]) == work.instance.funds - work.score


def test_the_board_and_the_leaderboard_agree_on_stopping_now(database):
    room, _round = seated("ann", turns=100)  # long enough to have fees still to come
    room.seal("ann", HIRE)
    [shown] = re.findall(r'data-figure="score"[^>]*>([−\d]+)<', room.page("ann"))
    assert room.ranks() == [(1, "ann", int(shown.replace("−", "-")))]


def test_the_projector_shows_the_last_bids_and_never_a_sealed_one(database, monkeypatch):
    classic = game_named("management").new("classic")
    monkeypatch.setattr(tables, "deal_table", lambda *terms: Deal(companies=(classic, classic)))
    room, _round = seated("ann", "bo", chairs=2)
    market, address = classic.markets[0], f"class?room={room.code}&view=projector"
    sale = {"do": "sell", "product": market.product, "region": market.region, "units": 1, "ask": 3}
    for wish in (HIRE, {"do": "buy", "product": market.product}, sale):
        room.seal("ann", wish)
        assert "asked 3" not in room.host.open(address)
        room.seal("bo", WAIT)
    assert "ann : asked 3, sold 1 of 1" in text_of(room.host.open(address))
