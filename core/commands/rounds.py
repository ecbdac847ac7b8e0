"""Commands on a room's rounds. A move counts if it reaches the server while its round is open."""

import time
from typing import Annotated, Literal

from pydantic import Field, NaiveDatetime
from sqlalchemy import bindparam, select

from core.classroom import rounds, tables
from core.commands.command import Command, Id, Transaction
from core.commands.rooms import HostCommand
from core.contract.errors import InvalidInput
from core.contract.schema import Whole
from core.i18n import _
from core.play import face_down, moves
from core.puzzles.puzzle import Puzzle
from core.puzzles.source import Source
from core.store.records import Round, Seat

MAX_MINUTES = 600
DAY_SECONDS = 86_400

# Every move runs this, and building a statement costs more than running it.
_LOCK_SEAT = (
    select(Round.ends, Seat.id)
    .join(Seat, Seat.room_code == Round.room_code)
    .where(Round.id == bindparam("round"), Seat.device == bindparam("device"))
    .with_for_update(of=Seat)
)


class NewRound(HostCommand):
    number: Whole  # that the round will have, so that a stale console cannot start another

    def add(self, transaction: Transaction, puzzle: Puzzle, ends: float | None = None) -> Round:
        room = self.locked(transaction)
        latest = rounds.latest(transaction.session, self.room)
        if latest and latest.is_open:
            raise InvalidInput(_("End this round before you start another."))
        if self.number != (latest.number if latest else 0) + 1:
            raise InvalidInput(_("Round {number} has already been played.", number=self.number))
        if self.number > rounds.MAX_ROUNDS:
            raise InvalidInput(_("A room holds {limit} rounds. Make a new room.", limit=rounds.MAX_ROUNDS))
        if ends is not None and ends <= time.time():
            raise InvalidInput(_("The deadline has already passed."))
        room.locked |= face_down.hides_cards(
            puzzle.instance
        )  # a spare nickname could run ahead and read them
        round_ = Round(**Round.columns_for(puzzle), room_code=self.room, number=self.number, ends=ends)
        transaction.session.add(round_)
        transaction.session.flush()
        return round_


class StartRound(Source, NewRound):
    kind: Literal["start-round"] = "start-round"
    timing: Literal["timer", "open", "homework"] = "open"
    minutes: Annotated[Whole, Field(ge=1, le=MAX_MINUTES)] | None = None
    deadline: NaiveDatetime | None = None  # in the host's time zone

    def prepare(self) -> None:
        _dealt = self.puzzle

    def apply(self, transaction: Transaction) -> None:
        ends = None
        if self.timing == "timer" and self.minutes:
            ends = time.time() + 60 * self.minutes
        elif self.timing == "homework" and self.deadline:
            ends = self.deadline.replace(tzinfo=transaction.caller.zone).timestamp()
        elif self.timing != "open":
            raise InvalidInput(_("Say when the round ends."))
        self.add(transaction, self.puzzle, ends)


class StartTableRound(tables.Options, NewRound):
    kind: Literal["start-table-round"] = "start-table-round"
    turn_seconds: tables.TurnSeconds = 40

    def apply(self, transaction: Transaction) -> None:
        deal = self.secret_deal()
        round_ = self.add(transaction, Puzzle(deal.companies[0]))
        round_.at_tables = True
        players = [seat.id for seat in self.seats(transaction)]
        if not players:
            raise InvalidInput(_("Tables are seated from those in the room, and nobody has joined yet."))
        transaction.session.add_all(tables.seat_class(round_, deal, self, self.turn_seconds, players))


class RoundCommand(HostCommand):
    round: Id

    def locked_round(self, transaction: Transaction) -> Round:
        self.locked(transaction)
        round_ = transaction.session.get(Round, self.round, with_for_update={"key_share": True})
        if round_ is None or round_.room_code != self.room:
            raise InvalidInput(_("No round has started yet."))
        return round_


class AddTime(RoundCommand):
    """This also reopens a round that has ended, until it is revealed."""

    kind: Literal["add-time"] = "add-time"
    seconds: Annotated[Whole, Field(ge=1, le=DAY_SECONDS)]

    def apply(self, transaction: Transaction) -> None:
        round_ = self.locked_round(transaction)
        if round_.revealed:
            raise InvalidInput(_("The round has been revealed, so it cannot go on."))
        if round_ is not rounds.latest(transaction.session, self.room):
            raise InvalidInput(_("A later round has started, so this one cannot go on."))
        round_.ends = None if round_.ends is None else max(round_.ends, time.time()) + self.seconds
        tables.reseat(transaction.session, self.room)


class EndRound(RoundCommand):
    kind: Literal["end-round"] = "end-round"

    def apply(self, transaction: Transaction) -> None:
        round_ = self.locked_round(transaction)
        round_.ends = time.time() if round_.is_open else round_.ends


class Reveal(RoundCommand):
    kind: Literal["reveal"] = "reveal"

    def apply(self, transaction: Transaction) -> None:
        round_ = self.locked_round(transaction)
        if round_.is_open:
            raise InvalidInput(_("End the round before you reveal it."))
        round_.revealed = True


class RoundMove(Command):
    kind: Literal["round-move"] = "round-move"
    round: Id
    position: Whole
    move: moves.Move | None = None  # the control that was tapped supplies it

    def apply(self, transaction: Transaction) -> None:
        session = transaction.session
        found = session.execute(_LOCK_SEAT, {"round": self.round, "device": transaction.device}).first()
        if found is None:
            raise InvalidInput(_("This seat is no longer yours."))
        ends, seat_id = found
        if ends is not None and time.time() >= ends:
            raise InvalidInput(_("Your last move came after the end, and does not count."))
        attempt = rounds.attempt_in(session, self.round, seat_id)
        moves.make(attempt, self.move, self.position, transaction.sender)
        if attempt.position:  # a tap that changes nothing does not put a player on the leaderboard
            session.add(attempt)


COMMANDS = (StartRound, StartTableRound, AddTime, EndRound, Reveal, RoundMove)
