import csv
import io
import time
from dataclasses import replace

import pytest

from core.classroom import debrief, results, rooms, rounds
from core.classroom.export import export
from core.contract.errors import InvalidInput
from core.puzzles.puzzle import preset_puzzle, secret_puzzle
from core.solving.queue import QUEUE
from tests.classroom.room import Classroom
from tests.players import numbered

FOOD_COURT = preset_puzzle("ramen", "food-court")
WAIT = ("play", {"do": "wait"})


def place(room, device, *shops):
    moves = numbered(*(("play", {"shop": shop, "x": 0, "y": 0, "turn": 0}) for shop in shops))
    return rounds.play(room.now().round, room.seat(device), moves)


def solved(room):
    debrief.prepare_optimum(room.now().round)
    QUEUE.submit("test", ("optimum", room.now().round.id), lambda report: None).future.result(120)
    return room.now().round


def test_ties_share_a_rank_and_a_draft_counts_as_its_last_legal_layout(any_database):
    room = Classroom("ann", "bo", "cy", "di", "ed")
    rounds.start(room.host, FOOD_COURT)
    for device, shops in {"di": [1], "cy": [3, 0], "bo": [2], "ed": [0]}.items():
        place(room, device, *shops)
    rounds.end(room.host)
    assert room.ranks() == [(1, "ed", 20), (2, "cy", 12), (2, "di", 12), (4, "bo", 8), (5, "ann", None)]
    rounds.start(room.host, FOOD_COURT)
    place(room, "bo", 0)
    rounds.end(room.host)
    assert [(place.seat.nickname, place.score) for place in room.now().standings] == [
        ("ed", 4),
        ("cy", 3),
        ("di", 3),
        ("bo", 2),
        ("ann", 0),
    ]


def test_the_server_s_clock_ends_a_round_and_the_host_can_add_time(any_database, monkeypatch):
    room, started = Classroom("ann"), time.time()
    round_ = rounds.start(room.host, FOOD_COURT, ends=started + 600)
    monkeypatch.setattr(time, "time", lambda: started + 601)
    assert place(room, "ann", 0)[1] == "Your last move came after the end, and does not count."
    assert rounds.attempt_of(round_, room.seat("ann")).plan == []
    rounds.add_time(room.host, 60)
    assert place(room, "ann", 0)[0].score == 20
    rounds.end(room.host)
    rounds.reveal(room.host, room.now().round.id)
    with pytest.raises(InvalidInput, match="revealed"):
        rounds.add_time(room.host, 60)


def test_those_who_tie_with_the_last_place_shown_are_not_dropped(database):
    room = Classroom("a", "b", "c", "d", "idle")
    rounds.start(room.host, FOOD_COURT)
    for device in "abcd":
        place(room, device, 0)
    places = room.now().places
    shown, tied = places.top(2, own=places[3])
    assert [[place.seat.nickname for place in part] for part in (shown, tied)] == [["a", "b", "d"], ["c"]]


def test_saying_done_without_a_move_earns_no_score(database):
    room = Classroom("ann")
    round_ = rounds.start(room.host, preset_puzzle("management"))
    assert "nothing to score" in rounds.play(round_, room.seat("ann"), numbered("done"))[1]
    assert room.ranks() == [(1, "ann", None)]


def test_a_removed_player_cannot_move(database):
    room = Classroom("ann")
    round_, seat = rounds.start(room.host, preset_puzzle("management")), room.seat("ann")
    rooms.remove(room.host, seat.id)
    assert "no longer yours" in rounds.play(round_, seat, numbered(WAIT))[1]


def test_face_down_cards_cannot_be_read_by_going_back_and_their_fees_count_at_the_end(database):
    room, fee = Classroom("ann"), {"turn": 9, "kind": "fee", "amount": 40}
    round_ = rounds.start(
        room.host, preset_puzzle("management", "classic").varied({"face_down": True, "cards": [fee]})
    )
    attempt, refusal = rounds.play(round_, room.seat("ann"), numbered(WAIT, "undo", "restart"))
    assert len(attempt.plan) == 1 and "face down" in refusal
    assert room.ranks() == [(1, "ann", 300)]
    rounds.end(room.host)
    assert room.ranks() == [(1, "ann", 260)]


def test_a_face_down_round_locks_the_room_and_refuses_a_tap_meant_for_an_earlier_turn(database):
    room = Classroom("ann")
    round_ = rounds.start(room.host, preset_puzzle("management", "gentle").varied({"face_down": True}))
    with pytest.raises(InvalidInput, match="locked"):
        rooms.join("spy", room.code, "spy")
    taps = [replace(move, stamp="0") for move in numbered(WAIT, WAIT)]
    attempt, refusal = rounds.play(round_, room.seat("ann"), taps)
    assert len(attempt.plan) == 1 and "earlier turn" in refusal
    assert room.now().places[0].turn == 2


def test_a_secret_deal_keeps_no_seed():
    first, second = (secret_puzzle("management", "market") for _deal in range(2))
    assert (
        first.instance != second.instance and first.origin == {"preset": "market"} and not first.instance.name
    )


def test_the_optimum_is_solved_once_and_the_debrief_adds_up_the_class_s_losses(any_database, monkeypatch):
    room = Classroom("ann", "bo")
    stale = rounds.start(room.host, preset_puzzle("management", "classic"))
    for device in ("ann", "bo"):
        rounds.play(stale, room.seat(device), numbered(WAIT, WAIT))
    round_ = solved(room)
    with monkeypatch.context() as patch:
        patch.setattr(QUEUE, "submit", lambda *job, **options: pytest.fail("solved twice"))
        debrief.prepare_optimum(stale)  # as another server would see it
    works = results.work_in(round_, room.now().seats)
    best = debrief.optimum(round_, works)
    stopping, decision = debrief.costliest_decisions(round_, works, best).future.result(120)
    assert (best.score, best.proven, decision.players) == (2256, True, 2)
    assert decision.loss == 2 * decision.worst[1].loss.exact > 0
    assert stopping.worst is None and stopping.loss + decision.loss == 2 * (2256 - 300)


def test_the_export_is_text_to_excel_and_holds_par_only_after_the_reveal(database):
    room = Classroom("山田", "=1+1", "@李", "007", 'a,"b"')
    rounds.start(room.host, FOOD_COURT)
    place(room, "山田", 0)
    par = solved(room).optimum["score"]

    def rows():
        sheet = export(room.now().rounds, room.now().seats)
        assert sheet.startswith(b"\xef\xbb\xbf")
        return list(csv.DictReader(io.StringIO(sheet.decode("utf-8-sig"))))

    assert {row["Player"] for row in rows()} == {"山田", "'=1+1", "'@李", "'007", 'a,"b"'}
    assert rows()[0]["Best"] == ""
    rounds.end(room.host)
    rounds.reveal(room.host, room.now().round.id)
    assert [rows()[0][column] for column in ("Score", "Best", "Gap")] == ["20", str(par), str(par - 20)]


def test_an_earlier_round_can_be_revealed_but_not_an_open_one(database):
    room = Classroom("ann")
    first = rounds.start(room.host, FOOD_COURT)
    rounds.end(room.host)
    second = rounds.start(room.host, FOOD_COURT)
    rounds.reveal(room.host, first.id)
    with pytest.raises(InvalidInput, match="End the round"):
        rounds.reveal(room.host, second.id)
    assert [round_.number for round_ in room.now().revealed] == [1]
