import pytest
from sqlalchemy import func, select

from core.classroom import rooms
from core.commands.delivery import COMMANDS
from core.commands.rooms import (
    BecomeHost,
    DeleteRoom,
    HostCommand,
    IssuePass,
    Join,
    MakeRoom,
    Remove,
    Rename,
    ReplaceHostLink,
    SetLocked,
    UsePass,
)
from core.contract.errors import InvalidInput, TooMany
from core.play.moves import Play
from core.store.database import reading
from core.store.records import Receipt, Record
from tests.classroom.room import Classroom
from tests.wire import Refused, Tab, actions


def stored_bytes(database):
    return b"".join(file.read_bytes() for file in database.parent.iterdir())


@pytest.mark.parametrize("kind", [kind for kind in COMMANDS if issubclass(kind, HostCommand)])
def test_only_a_room_s_own_host_can_act(database, kind):
    room, other = Classroom("ann"), Classroom()
    fields = {"room": room.code, "seat": room.seat("ann").id, "round": room.start("geodes").id, "number": 2}
    fields |= {
        "to": True,
        "secret": rooms.new_secret(),
        "code": rooms.new_code(),
        "game": "geodes",
        "seconds": 5,
        "address": "192.168.1.20",
    }
    for tab in (room.tabs["ann"], other.host):
        with pytest.raises(Refused, match="Only the host"):
            tab.do(kind(**{name: fields[name] for name in fields.keys() & kind.model_fields.keys()}))


def test_only_the_host_sees_the_console_and_the_results(database):
    room = Classroom("ann")
    assert "Only the host" in room.page("ann", "&view=host")
    assert "Only the host" in room.page("ann", "&view=host&file=csv")


def test_a_host_cannot_reach_another_room_s_seat(database):
    room, other = Classroom("ann"), Classroom()
    with pytest.raises(Refused, match="no longer in the room"):
        other.as_host(Remove, seat=room.seat("ann").id)


def test_a_room_s_code_cannot_be_taken_over(database):
    room = Classroom()
    with pytest.raises(Refused, match="taken that code"):
        Tab().do(MakeRoom(room=room.code, secret=rooms.new_secret()))
    assert room.now().hosts == {room.host.device}


def test_the_host_link_makes_a_host_until_it_is_replaced(any_database):
    room, helper = Classroom(), Tab()
    helper.do(BecomeHost(room=room.code, secret=room.secret))
    assert helper.device in room.now().hosts
    room.as_host(ReplaceHostLink, secret=rooms.new_secret())
    assert room.now().hosts == {room.host.device}
    with pytest.raises(Refused, match="wrong"):
        helper.do(BecomeHost(room=room.code, secret=room.secret))


def test_secrets_are_stored_only_as_digests(database):
    room, typed = Classroom("ann"), rooms.new_code()
    room.as_host(IssuePass, seat=room.seat("ann").id, code=typed)
    stored = stored_bytes(database)
    assert room.code.encode() in stored
    assert not any(secret.encode() in stored for secret in (room.secret, typed, room.host.token))


def test_a_pass_moves_a_seat_once_even_in_a_locked_room(any_database):
    room, phone, typed = Classroom("ann"), Tab(), rooms.new_code()
    seat = room.seat("ann")
    room.as_host(SetLocked, to=True)
    with pytest.raises(Refused, match="locked"):
        room.join("bo")
    room.as_host(IssuePass, seat=seat.id, code=typed)
    phone.do(UsePass(room=room.code, code=typed.lower()))
    assert room.now().seat_of(phone.device).id == seat.id and room.seat("ann") is None
    with pytest.raises(Refused, match="has been used"):
        Tab().do(UsePass(room=room.code, code=typed))


def test_a_player_who_took_a_second_nickname_can_still_use_a_pass(database):
    room, typed = Classroom("ann", "ann again"), rooms.new_code()
    room.as_host(IssuePass, seat=room.seat("ann").id, code=typed)
    [form] = [action["command"] for action in actions(room.page("ann again")) if "command" in action]
    room.tabs["ann again"].do(form | {"code": typed})
    assert room.seat("ann again").nickname == "ann"


INVISIBLE = ["", "\u200b", "\u3164", "\u115f\u1160", "\uffa0", "\u2800", "\ufe0f", "\u0301", "\u3164 \u3164"]
LOOKALIKES = ["ANN", " ａｎｎ ", "a\u200bnn", "ann\u3164", "an\ufe0fn"]


@pytest.mark.parametrize("nickname", [*INVISIBLE, *LOOKALIKES, "x" * 25, "a\x00b", "\ud800"], ids=ascii)
def test_a_nickname_must_be_new_visible_and_short(database, nickname):
    with pytest.raises(Refused, match="nickname"):
        Tab().do({"kind": "join", "room": Classroom("ann").code, "nickname": nickname})


def test_nicknames_in_any_script_are_welcome(database):
    nicknames = ["❤️", "김민수", "น้ำ", "😀", "?"]
    assert list(Classroom(*nicknames).now().nicknames.values()) == nicknames


def test_a_refused_rename_is_worded_for_the_host(database):
    room = Classroom("ann", "bo")
    with pytest.raises(Refused, match=r"^Another player has that nickname\.$"):
        room.as_host(Rename, seat=room.seat("bo").id, nickname="Ann")


def test_guessing_is_limited_but_a_class_behind_one_address_is_not(database):
    room, guesser = Classroom(), Tab()
    for _guess in range(5):
        with pytest.raises(InvalidInput):
            rooms.look_up(guesser.caller, "AAAAAA")
        with pytest.raises(Refused, match="no room"):
            guesser.do(Join(room="BBBBBB", nickname="x"))
    with pytest.raises(TooMany):
        rooms.look_up(guesser.caller, room.code)
    with pytest.raises(Refused, match="Too many"):
        guesser.do(Join(room=room.code, nickname="x"))
    for _student in range(200):
        student = Tab(address=guesser.caller.address).caller
        with pytest.raises(InvalidInput):
            rooms.look_up(student, "typo")
        assert rooms.look_up(student, f" {room.code[:3].lower()} {room.code[3:]}").room.code == room.code


def test_making_rooms_is_limited(database):
    with pytest.raises(Refused, match="Too many"):
        Tab().do(*(MakeRoom(room=rooms.new_code(), secret=rooms.new_secret()) for _room in range(7)))


def test_deleting_a_room_leaves_nothing_of_it(any_database):
    room = Classroom("ann")
    room.start("geodes")
    room.move("ann", Play(wish="wait"))
    room.end()
    room.start_tables()
    room.as_host(DeleteRoom)
    with reading() as session:
        for table in set(Record.metadata.sorted_tables) - {Receipt.__table__}:
            assert session.scalar(select(func.count()).select_from(table)) == 0


def test_a_name_that_was_deleted_is_in_none_of_the_files(database):
    room = Classroom("Removed Rita", "Renamed Ray", "Stayed Sam")
    assert b"Removed Rita" in stored_bytes(database)
    room.remove("Removed Rita")
    assert b"Removed Rita" not in stored_bytes(database)
    room.as_host(Rename, seat=room.seat("Renamed Ray").id, nickname="R")
    assert b"Renamed Ray" not in stored_bytes(database)
    room.as_host(DeleteRoom)
    assert b"Stayed Sam" not in stored_bytes(database)


def test_a_projector_keeps_showing_a_locked_room_without_its_qr_code(database):
    room, projector, latecomer = Classroom("ann"), Tab(), Tab()
    address = f"class?room={room.code}&view=projector"
    assert "QR code" in projector.open(address)
    room.as_host(SetLocked, to=True)
    page = projector.open(projector.visit.link())  # the address is all that it needs, on any server
    assert "ann" in page and "QR code" not in page
    assert "ann" not in latecomer.open(address).replace("cannot", "") and latecomer.visit.poll_seconds
    room.as_host(SetLocked, to=False)
    assert "QR code" in latecomer.open(address)
