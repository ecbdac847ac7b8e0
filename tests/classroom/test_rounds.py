import csv
import io
import time
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from openpyxl import load_workbook

from core.classroom import debrief, results, timekeeper
from core.commands.rooms import Rename
from core.commands.rounds import AddTime, EndRound, Reveal, RoundMove, StartRound
from core.commands.solving import AskForHelp, Optimize, UseLab
from core.games import game_named
from core.play import attempts
from core.play.moves import Done, Play, Restart, Undo
from core.puzzles.puzzle import secret_puzzle
from core.solving.queue import QUEUE
from core.solving.solve import solve
from tests.classroom.room import Classroom
from tests.players import Solo
from tests.wire import Refused, text_of

FOOD_COURT = ("ramen", "food-court")
WAIT = Play(wish={"do": "wait"})
CLASSIC = game_named("management").new("classic")


def place(room, nickname, *shops):
    return room.move(nickname, *(Play(wish={"shop": shop, "x": 0, "y": 0, "turn": 0}) for shop in shops))


def exported(room, kind="csv"):
    return room.host.open(f"class?room={room.now().room.code}&view=host&file={kind}").content


def rows(room):
    return {row["Player"]: row for row in csv.DictReader(io.StringIO(exported(room).decode("utf-8-sig")))}


def test_ties_share_a_rank_and_a_draft_counts_as_its_last_legal_layout(any_database):
    room = Classroom("ann", "bo", "cy", "di", "ed")
    room.start(*FOOD_COURT)
    for nickname, shops in {"di": [1], "cy": [3, 0], "bo": [2], "ed": [0]}.items():
        place(room, nickname, *shops)
    room.end()
    assert room.ranks() == [(1, "ed", 20), (2, "cy", 12), (2, "di", 12), (4, "bo", 8), (5, "ann", None)]
    room.start(*FOOD_COURT)
    place(room, "bo", 0)
    room.end()
    standings = [(place.seat.nickname, place.score) for place in room.now().standings]
    assert standings == [("ed", 4), ("cy", 3), ("di", 3), ("bo", 2), ("ann", 0)]


def test_trying_again_keeps_the_best_finished_game_until_it_is_beaten(any_database):
    room, best = Classroom("ann"), solve(CLASSIC).plan
    round_ = room.start("management", "classic")
    room.move("ann", *(Play(wish=step) for step in [{"do": "wait"}] * 3 + list(best[:-3])))
    [(_rank, _name, first)] = room.ranks()
    room.move("ann", Restart(), Play(wish=best[0]))
    assert room.ranks() == [(1, "ann", first)] and rows(room)["ann"]["Score"] == str(first)
    assert [work.score for work in results.work_in(round_, room.now().seats)] == [first]
    assert f"Your earlier score, {first}, counts" in room.page("ann")
    room.move("ann", *(Play(wish=step) for step in best[1:]))
    assert first < 2256 and room.ranks() == [(1, "ann", 2256)] and "earlier score" not in room.page("ann")
    room.move("ann", Undo(), Undo(), Restart())
    assert room.ranks() == [(1, "ann", 2256)]


def test_a_finished_board_of_queens_is_not_lost_by_starting_again(database):
    room = Classroom("ann")
    round_ = room.start("queens", "empty-8")
    room.move("ann", *(Play(wish=step) for step in solve(round_.instance).plan), Restart())
    assert room.ranks() == [(1, "ann", 0)]


def test_the_server_s_clock_ends_a_round_and_the_host_can_add_time(any_database, monkeypatch):
    room, started = Classroom("ann"), time.time()
    round_ = room.start(*FOOD_COURT, timing="timer", minutes=10)
    monkeypatch.setattr(time, "time", lambda: started + 630)
    with pytest.raises(Refused, match="came after the end"):
        place(room, "ann", 0)
    assert room.attempt("ann").plan == []
    room.as_host(AddTime, round=round_.id, seconds=60)
    assert place(room, "ann", 0).score == 20
    room.reveal()
    with pytest.raises(Refused, match="revealed"):
        room.as_host(AddTime, round=round_.id, seconds=60)


def test_a_deadline_is_in_the_host_s_time_zone_on_that_day(database):
    room = Classroom()
    room.host.caller = replace(room.host.caller, zone=ZoneInfo("Europe/London"))
    summer = room.start("geodes", timing="homework", deadline="2099-07-01T23:59")
    assert summer.ends == datetime.fromisoformat("2099-07-01T22:59Z").timestamp()


def test_a_stale_console_cannot_touch_a_later_round(database):
    room = Classroom("ann")
    first = room.start(*FOOD_COURT)
    room.end()
    with pytest.raises(Refused, match="already been played"):
        room.as_host(StartRound, number=1, game="geodes")
    room.start("geodes")
    room.as_host(EndRound, round=first.id)
    with pytest.raises(Refused, match="later round"):
        room.as_host(AddTime, round=first.id, seconds=60)
    assert [round_.is_open for round_ in room.now().rounds] == [False, True]


def test_those_who_tie_with_the_last_place_shown_are_not_dropped(database):
    room = Classroom("a", "b", "c", "d", "idle")
    room.start(*FOOD_COURT)
    for nickname in "abcd":
        place(room, nickname, 0)
    places = room.now().places
    shown, tied = places.top(2, own=places[3])
    assert [[place.seat.nickname for place in part] for part in (shown, tied)] == [["a", "b", "d"], ["c"]]


def test_taps_that_play_nothing_earn_no_score(database):
    room = Classroom("ann")
    room.start("management")
    with pytest.raises(Refused, match="nothing to score"):
        room.move("ann", Undo(), Restart(), Done())
    assert room.ranks() == [(1, "ann", None)]


def test_a_removed_player_cannot_move(database):
    room = Classroom("ann")
    round_ = room.start("management")
    room.remove("ann")
    with pytest.raises(Refused, match="no longer yours"):
        room.tabs["ann"].do(RoundMove(round=round_.id, position=0, move=WAIT))


def test_face_down_cards_cannot_be_read_by_going_back_and_their_fees_count_at_the_end(database):
    room, fee = Classroom("ann"), {"turn": 9, "kind": "fee", "amount": 40}
    room.start("management", instance=CLASSIC.to_json() | {"face_down": True, "cards": [fee]})
    room.move("ann", WAIT)
    for going_back in (Undo(), Restart()):
        with pytest.raises(Refused, match="face down"):
            room.move("ann", going_back)
    assert room.ranks() == [(1, "ann", 300)]
    room.end()
    assert room.ranks() == [(1, "ann", 260)]


def test_a_face_down_round_locks_the_room_and_refuses_a_tap_meant_for_an_earlier_turn(database):
    room = Classroom("ann")
    tap = RoundMove(round=room.start("management", "gentle", face_down=True).id, position=0, move=WAIT)
    with pytest.raises(Refused, match="locked"):
        room.join("spy")
    with pytest.raises(Refused, match="moved on"):
        room.tabs["ann"].do(tap, tap)
    assert room.now().places[0].turn == 2


def test_a_secret_deal_keeps_no_seed():
    first, second = (secret_puzzle("management", "market") for _deal in range(2))
    assert first.instance != second.instance
    assert first.origin == {"preset": "market"} and not first.instance.name


def test_a_round_s_puzzle_cannot_be_solved_alone_by_its_players_until_the_reveal(database):
    room = Classroom("ann")
    early = Solo("management", "classic", tab=room.tabs["ann"])
    early.do(Optimize)
    room.start("management", "classic")
    renamed = Solo("management", tab=room.tabs["ann"], instance=CLASSIC.to_json() | {"name": "Mine"})
    for kind in (Optimize, AskForHelp, UseLab):
        with pytest.raises(Refused, match="Your class is playing"):
            renamed.do(kind)
    assert "Your class is playing" in early.page("&show=best")
    Solo("management", "gentle", tab=room.tabs["ann"]).do(Optimize)
    Solo("management", "classic", tab=room.host).do(Optimize)
    Solo("management", "classic").do(Optimize)
    room.reveal()
    assert "2256" in early.page("&show=best")


def test_an_answer_revealed_in_class_is_a_help_at_home(database):
    room = Classroom("ann")
    room.start(*FOOD_COURT)
    place(room, "ann", 0)
    room.reveal()
    alone = Solo(*FOOD_COURT, tab=room.tabs["ann"])
    assert alone.move(Play(wish={"shop": 0, "x": 0, "y": 0})).assisted
    assert attempts.personal_bests(alone.tab.device) == {}


def test_the_optimum_is_solved_once_and_the_debrief_adds_up_the_class_s_losses(any_database, monkeypatch):
    room = Classroom("ann", "bo")
    room.start("management", "classic")
    for nickname in ("ann", "bo"):
        room.move(nickname, WAIT, WAIT)
    timekeeper.tick()
    with monkeypatch.context() as patch:
        patch.setattr(QUEUE, "submit", lambda *job, **options: pytest.fail("solved twice"))
        round_ = room.solved()  # this ticks again, as another server would
    works = results.work_in(round_, room.now().seats)
    best = debrief.optimum(round_, None, works)
    stopping, decision = debrief.costliest_decisions(round_, works, best).future.result(120)
    assert (best.score, best.proven, decision.players) == (2256, True, 2)
    assert decision.loss == 2 * decision.worst[1].loss.exact > 0
    causes = debrief.class_causes(round_, works).future.result(120)
    assert sum(cause.amount for cause in causes) == 2 * (2256 - 300) and causes[0].led == 2
    page = text_of(room.reveal() and room.page("ann", "&tab=class"))
    assert page.index(causes[0].largest.lesson()) < page.index("The costliest steps")
    assert stopping.worst is None and stopping.loss + decision.loss == 2 * (2256 - 300)


def test_the_debrief_follows_a_rename_and_a_removal(database):
    room = Classroom("ann", "Bobby", "Cyril")
    room.start(*FOOD_COURT)
    for shop, nickname in enumerate(room.tabs):
        place(room, nickname, shop)
    room.reveal()
    query, tab = f"&tab=player&seat={room.seat('Bobby').id}", room.tabs["ann"]
    assert "“You” is Bobby" in room.page("ann", query)
    room.page("ann", "&tab=class")
    before = tab.visit.version
    room.as_host(Rename, seat=room.seat("Bobby").id, nickname="Rob")
    room.remove("Cyril")
    page = text_of(room.page("ann", query))
    assert "“You” is Rob" in page and "Bobby" not in page and "Cyril" not in page
    room.page("ann", "&tab=class")
    assert before and tab.visit.version not in (None, before)


def test_the_export_holds_ranks_for_scores_points_at_the_end_and_par_after_the_reveal(database):
    room = Classroom("ann", "idle")
    room.start(*FOOD_COURT)

    def figures(nickname):
        return [
            rows(room)[nickname][column]
            for column in ("Score", "Rank", "Points", "Total points", "Best", "Gap")
        ]

    assert figures("ann") == ["", "", "", "0", "", ""]
    place(room, "ann", 0)
    room.solved()
    assert figures("ann") == ["20", "1", "", "0", "", ""]
    room.end()
    assert figures("ann") == ["20", "1", "1", "1", "", ""]
    room.reveal()
    assert figures("ann") == ["20", "1", "1", "1", "61", "41"] and figures("idle") == [
        "",
        "",
        "0",
        "0",
        "61",
        "",
    ]


def test_a_name_is_text_in_both_exports(database):
    risky = ["=1+1", "@李", "007", "May 5", "1月2日", "5pm", "$5", "(5)", "TRUE", "#N/A"]
    room = Classroom("山田", 'a,"b"', *risky)
    room.start(*FOOD_COURT)
    place(room, "山田", 0)
    assert exported(room).startswith(b"\xef\xbb\xbf")
    assert set(rows(room)) == {"山田", 'a,"b"', *(f"'{name}" for name in risky)}
    sheet = load_workbook(io.BytesIO(exported(room, "xlsx"))).worksheets[0]
    assert {(cell.value, cell.data_type) for cell in sheet["C"][1:]} == {(name, "s") for name in room.tabs}
    assert [cell.value for cell in sheet[1]] == list(rows(room)["山田"]) and sheet["D2"].value == 20


def test_an_earlier_round_can_be_revealed_but_not_an_open_one(database):
    room = Classroom("ann")
    first = room.start(*FOOD_COURT)
    room.end()
    second = room.start(*FOOD_COURT)
    room.as_host(Reveal, round=first.id)
    with pytest.raises(Refused, match="End the round"):
        room.as_host(Reveal, round=second.id)
    assert [round_.number for round_ in room.now().revealed] == [1]
