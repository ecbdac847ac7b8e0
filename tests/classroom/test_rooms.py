import pytest
from sqlalchemy import func, select

from core.classroom import rooms, rounds, tables
from core.contract.errors import InvalidInput
from core.hosting.limits import Caller, TooMany
from core.puzzles.puzzle import preset_puzzle
from core.store.database import reading
from core.store.records import Record
from tests.classroom.room import Classroom, stranger
from tests.players import numbered

HOST_ACTIONS = {
    "lock": lambda host, seat: rooms.lock(host, True),
    "rename": lambda host, seat: rooms.rename(host, seat, "Other"),
    "remove": rooms.remove,
    "pass": rooms.issue_pass,
    "link": lambda host, seat: rooms.replace_host_link(host),
    "delete": lambda host, seat: rooms.delete_room(host),
    "start": lambda host, seat: rounds.start(host, preset_puzzle("geodes")),
    "tables": lambda host, seat: rounds.start_at_tables(host, tables.Terms(3, "casual")),
    "time": lambda host, seat: rounds.add_time(host, 60),
    "end": lambda host, seat: rounds.end(host),
    "reveal": rounds.reveal,
}


@pytest.mark.parametrize("action", HOST_ACTIONS)
def test_only_a_room_s_own_host_can_act(database, action):
    room, other = Classroom("ann"), Classroom()
    for device in ("ann", other.host.device):
        with pytest.raises(InvalidInput, match="Only the host"):
            HOST_ACTIONS[action](rooms.Hosting(room.code, device), room.seat("ann").id)


def test_a_host_cannot_reach_another_room_s_seat(database):
    room, other = Classroom("ann"), Classroom()
    with pytest.raises(InvalidInput, match="no longer in the room"):
        rooms.remove(other.host, room.seat("ann").id)


def test_the_host_link_makes_a_host_until_it_is_replaced(any_database):
    room, helper = Classroom(), stranger()
    rooms.become_host(helper, room.code, room.secret)
    assert helper.device in room.now().hosts
    rooms.replace_host_link(room.host)
    assert room.now().hosts == {room.host.device}
    with pytest.raises(InvalidInput, match="wrong"):
        rooms.become_host(helper, room.code, room.secret)


def test_secrets_are_stored_only_as_digests(database):
    room = Classroom("ann")
    typed = rooms.issue_pass(room.host, room.seat("ann").id)
    stored = b"".join(file.read_bytes() for file in database.parent.iterdir())
    assert room.code.encode() in stored
    assert room.secret.encode() not in stored and typed.encode() not in stored


def test_a_pass_moves_a_seat_once_even_in_a_locked_room(any_database):
    room, phone = Classroom("ann"), stranger()
    seat = room.seat("ann")
    rooms.lock(room.host, True)
    with pytest.raises(InvalidInput, match="locked"):
        rooms.join("bo", room.code, "bo")
    typed = rooms.issue_pass(room.host, seat.id)
    rooms.take_over_seat(phone, room.code, typed.lower())
    assert room.seat(phone.device).id == seat.id and room.seat("ann") is None
    with pytest.raises(InvalidInput, match="has been used"):
        rooms.take_over_seat(stranger(), room.code, typed)


@pytest.mark.parametrize(
    "nickname", ["ANN", " ａｎｎ ", "a\u200bnn", "", "\u200b", "x" * 25, "a\x00b", "\ud800"], ids=ascii
)
def test_a_nickname_must_be_new_visible_and_short(database, nickname):
    with pytest.raises(InvalidInput, match="nickname"):
        rooms.join("bo", Classroom("ann").code, nickname)


def test_guessing_is_limited_but_a_class_behind_one_address_is_not(database):
    room, guesser = Classroom(), stranger()
    for _guess in range(10):
        with pytest.raises(InvalidInput):
            rooms.look_up(guesser, "AAAAAA")
    with pytest.raises(TooMany):
        rooms.look_up(guesser, room.code)
    for number in range(200):
        student = Caller(f"{room.code} {number}", guesser.address)
        with pytest.raises(InvalidInput):
            rooms.look_up(student, "typo")
        assert rooms.look_up(student, f" {room.code[:3].lower()} {room.code[3:]}") == room.code


def test_making_rooms_is_limited(database):
    caller = stranger()
    with pytest.raises(TooMany):
        for _room in range(7):
            rooms.create(caller)


def test_deleting_a_room_leaves_nothing_of_it(any_database):
    room = Classroom("ann")
    rounds.play(
        rounds.start(room.host, preset_puzzle("geodes")), room.seat("ann"), numbered(("play", "wait"))
    )
    rounds.end(room.host)
    rounds.start_at_tables(room.host, tables.Terms(3, "casual"))
    rooms.delete_room(room.host)
    with reading() as session:
        assert not any(
            session.scalar(select(func.count()).select_from(table)) for table in Record.metadata.sorted_tables
        )
