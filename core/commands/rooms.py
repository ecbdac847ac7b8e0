"""Commands on a room and its seats. Host links and passes are secrets, and are stored as digests."""

import secrets
from functools import partial
from typing import Annotated, Literal

from pydantic import Field
from sqlalchemy import delete, select, update

from core.classroom import overview, rooms, server_key, tables
from core.classroom.nicknames import free_nickname
from core.commands.command import Command, Id, Transaction
from core.contract.errors import InvalidInput
from core.hosting.limits import NEW_ROOMS, WRONG_CODES
from core.i18n import _
from core.puzzles.puzzle import digest
from core.store.database import erase_deleted_rows
from core.store.records import Host, KeyHolder, Room, Seat

Code = Annotated[str, Field(pattern=f"^[{rooms.LETTERS}]{{{rooms.CODE_LENGTH}}}$")]
Secret = Annotated[str, Field(min_length=32, max_length=64)]


class UseServerKey(Command):
    kind: Literal["use-server-key"] = "use-server-key"
    key: str = ""

    def apply(self, transaction: Transaction) -> None:
        WRONG_CODES.spend(transaction.caller, 0)
        key, given = server_key.current(transaction.session), digest(self.key.strip())
        if key is None or not secrets.compare_digest(digest(key), given):
            rooms.refuse_guess(transaction.caller, _("That server key is wrong, or has been replaced."))
        transaction.session.merge(KeyHolder(device=transaction.device, key_digest=given))


class MakeRoom(Command):
    kind: Literal["make-room"] = "make-room"
    room: Code
    secret: Secret

    def apply(self, transaction: Transaction) -> None:
        session = transaction.session
        if session.get(Host, (self.room, transaction.device)):
            return
        if not server_key.may_make_rooms(session, transaction.device):
            raise InvalidInput(_("Making a room on this server needs its key."))
        NEW_ROOMS.spend(transaction.caller)
        if session.get(Room, self.room):
            raise InvalidInput(_("Another room has just taken that code. Try again."))
        session.add(Room(code=self.room, host_link_digest=digest(self.secret)))
        session.flush()
        session.add(Host(room_code=self.room, device=transaction.device))


class RoomCommand(Command):
    room: Code

    def locked(self, transaction: Transaction) -> Room:
        room = transaction.session.get(Room, self.room, with_for_update={"key_share": True})
        if room is None:
            rooms.refuse_guess(transaction.caller, _("There is no room with that code."))
        transaction.after_commit.append(partial(overview.forget, self.room))
        return room

    def seats(self, transaction: Transaction) -> list[Seat]:
        return list(transaction.session.scalars(select(Seat).filter_by(room_code=self.room)))


class BecomeHost(RoomCommand):
    kind: Literal["become-host"] = "become-host"
    secret: str

    def apply(self, transaction: Transaction) -> None:
        WRONG_CODES.spend(transaction.caller, 0)
        if not secrets.compare_digest(self.locked(transaction).host_link_digest, digest(self.secret)):
            rooms.refuse_guess(transaction.caller, _("This host link is wrong, or has been replaced."))
        transaction.session.merge(Host(room_code=self.room, device=transaction.device))


class Join(RoomCommand):
    kind: Literal["join"] = "join"
    nickname: str = ""

    def apply(self, transaction: Transaction) -> None:
        WRONG_CODES.spend(transaction.caller, 0)
        room, seats = self.locked(transaction), self.seats(transaction)
        if any(seat.device == transaction.device for seat in seats):
            return
        if room.locked:
            raise InvalidInput(_("The host has locked this room."))
        if len(seats) >= rooms.MAX_SEATS:
            raise InvalidInput(_("This room is full: it has {limit} seats.", limit=rooms.MAX_SEATS))
        taken = _("That nickname is taken. If it is you, open your private link, or ask the host for a pass.")
        nickname = free_nickname(self.nickname, seats, taken)
        transaction.session.add(Seat(room_code=self.room, device=transaction.device, nickname=nickname))
        tables.reseat(transaction.session, self.room)


class UsePass(RoomCommand):
    kind: Literal["use-pass"] = "use-pass"
    code: str = ""

    def apply(self, transaction: Transaction) -> None:
        WRONG_CODES.spend(transaction.caller, 0)
        self.locked(transaction)
        seats, wanted = self.seats(transaction), digest(rooms.tidy_code(self.code))
        seat = next((seat for seat in seats if seat.pass_digest == wanted), None)
        if seat is None:
            rooms.refuse_guess(transaction.caller, _("That pass is wrong, or has been used."))
        for held in seats:
            held.device = None if held.device == transaction.device else held.device
        seat.device, seat.pass_digest = transaction.device, None


class HostCommand(RoomCommand):
    def locked(self, transaction: Transaction) -> Room:
        room = super().locked(transaction)
        if transaction.session.get(Host, (self.room, transaction.device)) is None:
            raise rooms.not_the_host()
        return room


class SetLocked(HostCommand):
    kind: Literal["set-locked"] = "set-locked"
    to: bool

    def apply(self, transaction: Transaction) -> None:
        self.locked(transaction).locked = self.to


class ChooseAddress(HostCommand):
    """For all of this device's links, for as long as the server has that address."""

    kind: Literal["choose-address"] = "choose-address"
    address: Annotated[str, Field(pattern=r"^[0-9.]{7,15}$")]

    def apply(self, transaction: Transaction) -> None:
        self.locked(transaction)
        own = update(Host).filter_by(device=transaction.device)
        transaction.session.execute(own.values(address=self.address))


class ReplaceHostLink(HostCommand):
    """The old link stops working, and so do the other devices that opened it."""

    kind: Literal["replace-host-link"] = "replace-host-link"
    secret: Secret

    def apply(self, transaction: Transaction) -> None:
        self.locked(transaction).host_link_digest = digest(self.secret)
        others = delete(Host).where(Host.room_code == self.room, Host.device != transaction.device)
        transaction.session.execute(others)


class DeleteRoom(HostCommand):
    kind: Literal["delete-room"] = "delete-room"

    def apply(self, transaction: Transaction) -> None:
        transaction.session.delete(self.locked(transaction))  # the database cascades to all that it holds
        transaction.after_commit.append(erase_deleted_rows)


class SeatCommand(HostCommand):
    seat: Id

    def locked_seat(self, transaction: Transaction) -> Seat:
        self.locked(transaction)
        seat = transaction.session.get(Seat, self.seat)
        if seat is None or seat.room_code != self.room:
            raise InvalidInput(_("That player is no longer in the room."))
        return seat


class Rename(SeatCommand):
    kind: Literal["rename"] = "rename"
    nickname: str = ""

    def apply(self, transaction: Transaction) -> None:
        seat = self.locked_seat(transaction)
        others = [other for other in self.seats(transaction) if other is not seat]
        seat.nickname = free_nickname(self.nickname, others, _("Another player has that nickname."))
        transaction.after_commit.append(erase_deleted_rows)


class Remove(SeatCommand):
    kind: Literal["remove"] = "remove"

    def apply(self, transaction: Transaction) -> None:
        transaction.session.delete(self.locked_seat(transaction))
        tables.reseat(transaction.session, self.room)
        transaction.after_commit.append(erase_deleted_rows)


class IssuePass(SeatCommand):
    """The code gives this seat, once, to the device that types it."""

    kind: Literal["issue-pass"] = "issue-pass"
    code: Code

    def apply(self, transaction: Transaction) -> None:
        self.locked_seat(transaction).pass_digest = digest(self.code)


COMMANDS = (
    UseServerKey,
    MakeRoom,
    BecomeHost,
    Join,
    UsePass,
    SetLocked,
    ChooseAddress,
    ReplaceHostLink,
    DeleteRoom,
    Rename,
    Remove,
    IssuePass,
)
