"""The tables. A change here needs a migration in migrations/versions. Times are Unix seconds."""

import secrets
import time
from functools import cached_property
from typing import Any, ClassVar

from sqlalchemy import JSON, BigInteger, Double, ForeignKey, Text, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from core.contract.schema import Instance
from core.puzzles.puzzle import Puzzle, stored_instance


class Record(DeclarativeBase):
    type_annotation_map: ClassVar = {
        str: Text,
        int: BigInteger,
        float: Double,
        list[Any]: JSON,
        dict[str, Any]: JSON,
    }


def new_id() -> str:
    return secrets.token_hex(8)


def _part_of(parent: str) -> Any:
    return mapped_column(ForeignKey(parent, ondelete="CASCADE"), index=True)


class HoldsPuzzle:
    game: Mapped[str]
    instance_text: Mapped[str]
    origin: Mapped[dict[str, Any]]

    @property
    def instance(self) -> Instance:
        return stored_instance(self.instance_text)

    @cached_property
    def puzzle(self) -> Puzzle:
        return Puzzle(self.instance, self.origin)

    @staticmethod
    def columns_for(puzzle: Puzzle) -> dict[str, Any]:
        return {"game": puzzle.instance.game, "instance_text": puzzle.text, "origin": puzzle.origin}


class Attempt(HoldsPuzzle, Record):
    """One player's go at one puzzle: a device's own, or a seat's in a round."""

    __tablename__ = "attempts"
    __table_args__ = (UniqueConstraint("round_id", "seat_id", name="one_attempt_a_round"),)

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    device: Mapped[str | None] = mapped_column(index=True)  # a digest of the browser's token
    round_id: Mapped[str | None] = _part_of("rounds.id")
    seat_id: Mapped[str | None] = _part_of("seats.id")
    puzzle_digest: Mapped[str]
    deal_digest: Mapped[str] = mapped_column(server_default="", index=True)
    plan: Mapped[list[Any]]
    last_legal: Mapped[list[Any] | None]  # set only while the plan is an illegal draft
    undo: Mapped[list[Any]]  # edits: [steps kept, steps added]
    redo: Mapped[list[Any]]
    position: Mapped[int] = mapped_column(server_default="0")  # how many times the plan has changed
    last_sender: Mapped[str | None]  # the tab that made the latest change
    last_sender_since: Mapped[int] = mapped_column(server_default="0")  # the position where it took over
    score: Mapped[int | None]  # of the legal plan, as far as the player can see
    unassisted_best: Mapped[int | None]  # the best that it ever scored without help
    first_result: Mapped[int | None]  # without help; it counts for the puzzle of the day
    first_result_at: Mapped[float | None]
    earlier_plan: Mapped[list[Any] | None]  # in a round, the best result that the player has moved on from
    earlier_score: Mapped[int | None]
    finished: Mapped[bool]
    assisted: Mapped[bool]
    saw_best: Mapped[bool]
    par: Mapped[int | None]  # once proven
    plan_to_beat: Mapped[list[Any] | None]
    plan_to_beat_sender: Mapped[str | None]  # the name that they chose
    practice: Mapped[dict[str, Any] | None]  # the lesson that it was dealt for; see core.play.practice
    plan_to_beat_assisted: Mapped[bool | None]
    updated: Mapped[float] = mapped_column(default=time.time)
    deleted: Mapped[float | None]  # when; it can be brought back until it is purged

    @property
    def legal_plan(self) -> list[Any]:
        return self.plan if self.last_legal is None else self.last_legal


class Room(Record):
    __tablename__ = "rooms"

    code: Mapped[str] = mapped_column(primary_key=True)
    host_link_digest: Mapped[str]
    locked: Mapped[bool] = mapped_column(default=False)
    created: Mapped[float] = mapped_column(default=time.time)


class Host(Record):
    """A device that made a room, or opened its secret host link."""

    __tablename__ = "hosts"

    room_code: Mapped[str] = mapped_column(ForeignKey("rooms.code", ondelete="CASCADE"), primary_key=True)
    device: Mapped[str] = mapped_column(primary_key=True)
    address: Mapped[str | None]  # which of the server's addresses its links use


class KeyHolder(Record):
    """A device that has given the server key. It can make rooms until the key changes."""

    __tablename__ = "key_holders"

    device: Mapped[str] = mapped_column(primary_key=True)
    key_digest: Mapped[str]


class Seat(Record):
    __tablename__ = "seats"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    room_code: Mapped[str] = _part_of("rooms.code")
    device: Mapped[str | None] = mapped_column(index=True)
    nickname: Mapped[str]
    pass_digest: Mapped[str | None]  # of the code that moves this seat to another device
    joined: Mapped[float] = mapped_column(default=time.time)


class Round(HoldsPuzzle, Record):
    __tablename__ = "rounds"
    __table_args__ = (UniqueConstraint("room_code", "number", name="rounds_in_order"),)

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    room_code: Mapped[str] = _part_of("rooms.code")
    number: Mapped[int]
    at_tables: Mapped[bool] = mapped_column(default=False)
    ends: Mapped[float | None]  # the deadline, or when the host ended it
    revealed: Mapped[bool] = mapped_column(default=False)
    optimum: Mapped[dict[str, Any] | None]  # a Result's fields; at tables, by seat id
    optimum_claimed: Mapped[float] = mapped_column(default=0)  # when a server took on solving it

    @property
    def is_open(self) -> bool:
        return self.ends is None or time.time() < self.ends


class SavedTable(Record):
    """A game of the Table edition: one device's against bots, or one of a round's."""

    __tablename__ = "tables"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    device: Mapped[str | None] = mapped_column(index=True)
    round_id: Mapped[str | None] = _part_of("rounds.id")
    number: Mapped[int] = mapped_column(default=1)
    deal_text: Mapped[str]
    bot_strength: Mapped[str]
    chairs: Mapped[list[Any]]  # who is in each: a seat's id, the device, or null for a bot
    turns_text: Mapped[str] = mapped_column(default="[]")  # each resolved turn's steps
    sealed: Mapped[dict[str, Any]] = mapped_column(default=dict)  # the coming turn's steps, by chair
    have_played: Mapped[list[Any]] = mapped_column(default=list)  # those who have sealed any step
    # By chair, the turns that a bot played for its player.
    bot_turns: Mapped[dict[str, Any]] = mapped_column(default=dict, server_default="{}")
    turn_seconds: Mapped[int | None]
    turn_ends: Mapped[float | None]  # in a round, set for as long as there are turns to play
    updated: Mapped[float] = mapped_column(default=time.time)
    deleted: Mapped[float | None]  # when; it can be brought back until it is purged

    @property
    def is_overdue(self) -> bool:
        return self.turn_ends is not None and time.time() >= self.turn_ends


class Browser(Record):
    """One that has shown or opened a private link. See core.classroom.identity."""

    __tablename__ = "browsers"

    token_digest: Mapped[str] = mapped_column(primary_key=True)
    device: Mapped[str] = mapped_column(index=True)
    link_digest: Mapped[str | None] = mapped_column(index=True)
    link_number: Mapped[int] = mapped_column(default=0)  # how many times its link has been replaced


class ShortLink(Record):
    __tablename__ = "short_links"

    code: Mapped[str] = mapped_column(primary_key=True)
    source: Mapped[dict[str, Any]]  # the fields of a Source
    device: Mapped[str | None] = mapped_column(index=True)


class Receipt(Record):
    """The last command that was taken from a sender."""

    __tablename__ = "receipts"

    sender: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int]
    refusal: Mapped[str | None]
    device: Mapped[str | None] = mapped_column(index=True)
    updated: Mapped[float] = mapped_column(default=time.time, onupdate=time.time, server_default="0")


class Setting(Record):
    __tablename__ = "settings"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]
