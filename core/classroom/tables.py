"""Saved games of the Table edition: who sits where, sealed steps, and when a turn resolves.

A turn resolves inside the transaction that locks its table, and a choice names the turn that it is
for. So no turn resolves twice, and a choice that is sent twice counts once.
"""

import json
import secrets
import time
from dataclasses import dataclass
from functools import lru_cache
from math import ceil
from typing import Any

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from core.contract.errors import Gone, InvalidInput
from core.games.management import bots
from core.games.management.instance import Management
from core.games.management.table_edition import MAX_SEATS, AuctionGame, Deal, deal_table, replay
from core.i18n import _
from core.store.database import reading, writing
from core.store.records import Round, SavedTable, Seat


@dataclass(frozen=True)
class Terms:
    turns: int
    bot_strength: str
    seats: int = MAX_SEATS
    turn_seconds: int | None = None


def secret_deal(terms: Terms) -> Deal:
    return deal_table(secrets.randbits(128), terms.seats, terms.turns)


def seat_class(round_: Round, deal: Deal, terms: Terms, players: list[str]) -> list[SavedTable]:
    """As few tables as will do, evenly filled at random. All play the same deal."""
    shuffled, count = secrets.SystemRandom().sample(players, len(players)), ceil(len(players) / terms.seats)
    return [
        _lay(deal, terms, shuffled[index::count], round_id=round_.id, number=index + 1)
        for index in range(count)
    ]


def start_alone(device: str, terms: Terms) -> SavedTable:
    saved = _lay(secret_deal(terms), terms, [device], device=device)
    with writing() as session:
        session.add(saved)
    return saved


def recent_alone(device: str, limit: int, **matching: str) -> list[SavedTable]:
    query = select(SavedTable).filter_by(device=device, **matching).order_by(SavedTable.updated.desc())
    with reading() as session:
        return list(session.scalars(query.limit(limit)))


def remove_alone(device: str, table_id: str) -> None:
    with writing() as session:
        session.execute(delete(SavedTable).filter_by(device=device, id=table_id))


def tables_of(round_: Round) -> list[SavedTable]:
    with reading() as session:
        return list(
            session.scalars(select(SavedTable).filter_by(round_id=round_.id).order_by(SavedTable.number))
        )


def table_for(round_: Round, seat: Seat) -> SavedTable | None:
    """The seat's table. A latecomer takes over from a bot, where a game still has turns to play."""
    with reading() as session:
        query = select(SavedTable.id, SavedTable.chairs, SavedTable.turn_ends).filter_by(round_id=round_.id)
        seating = session.execute(query).all()
        for table in seating:
            if seat.id in table.chairs:
                return session.get(SavedTable, table.id)
    has_room = any(None in table.chairs and table.turn_ends for table in seating)
    return _seat_late(round_, seat) if round_.is_open and has_room else None


def game_at(saved: SavedTable) -> AuctionGame:
    return _replayed(saved.deal_text, saved.turns_text)


def instance_at(saved: SavedTable, chair: int) -> Management:
    """The chair's game as an ordinary instance, against what the others have done so far."""
    return _derived(saved.deal_text, saved.turns_text, chair)


def instance_played(saved: SavedTable, chair: int) -> Management:
    """The same, ending with the last resolved turn, since nobody knows how the others would have gone on."""
    instance, turns = instance_at(saved, chair), max(1, len(game_at(saved).resolved))
    cards = tuple(card for card in instance.cards if card.turn <= turns)
    return (
        instance if turns == instance.turns else instance.model_copy(update={"turns": turns, "cards": cards})
    )


def choose(table_id: str, player: str, turn: str | None, wish: Any) -> SavedTable:
    """Seal a player's step for that turn, in place of any sealed before."""
    with writing() as session:
        saved = _locked(session, table_id)
        game, chair = game_at(saved), saved.chairs.index(player)
        if not _is_playing(session, saved):
            raise InvalidInput(_("The round is over."))
        if turn == str(game.turn) and not saved.is_overdue:
            saved.sealed = saved.sealed | {str(chair): game.step_for(chair, wish)}
            saved.have_played = sorted({*saved.have_played, player})
        _resolve_if_due(session, saved)
    return saved


def keep_time(saved: SavedTable) -> SavedTable:
    """Resolve the turn if its time is up. Whoever looks at a table does this, so no server owns the clock."""
    if not saved.is_overdue:
        return saved
    with writing() as session:
        saved = _locked(session, saved.id)
        if _is_playing(session, saved):
            _resolve_if_due(session, saved)
    return saved


def _lay(deal: Deal, terms: Terms, players: list[str], **whose: Any) -> SavedTable:
    return SavedTable(
        deal_text=json.dumps(deal.to_json()),
        bot_strength=terms.bot_strength,
        chairs=[*players, *[None] * (terms.seats - len(players))],
        turn_seconds=terms.turn_seconds,
        turn_ends=terms.turn_seconds and time.time() + terms.turn_seconds,
        **whose,
    )


def _seat_late(round_: Round, seat: Seat) -> SavedTable | None:
    with writing() as session:
        query = select(SavedTable).filter_by(round_id=round_.id).order_by(SavedTable.number).with_for_update()
        all_tables = session.scalars(query).all()
        saved = max(
            all_tables,
            key=lambda table: (seat.id in table.chairs, bool(table.turn_ends), table.chairs.count(None)),
        )
        if seat.id not in saved.chairs and None in saved.chairs and saved.turn_ends:
            free = saved.chairs.index(None)
            saved.bot_turns = saved.bot_turns | {str(free): list(range(1, game_at(saved).turn))}
            saved.chairs = [seat.id if chair == free else player for chair, player in enumerate(saved.chairs)]
    return saved if seat.id in saved.chairs else None


def _locked(session: Session, table_id: str) -> SavedTable:
    saved = session.get(SavedTable, table_id, with_for_update=True)
    if saved is None:
        raise Gone(_("This room has been deleted."))
    return saved


def _is_playing(session: Session, saved: SavedTable) -> bool:
    return saved.round_id is None or session.get_one(Round, saved.round_id).is_open


def _resolve_if_due(session: Session, saved: SavedTable) -> None:
    game = game_at(saved)
    undecided = [
        player for chair, player in enumerate(saved.chairs) if player and str(chair) not in saved.sealed
    ]
    if saved.round_id:  # nobody waits for a player whom the host has removed
        undecided = list(session.scalars(select(Seat.id).where(Seat.id.in_(undecided))))
    if game.finished or (undecided and not saved.is_overdue):
        return
    steps = [
        saved.sealed.get(str(chair)) or bots.move(game, chair, saved.bot_strength, secrets.randbits(64))
        for chair in range(len(saved.chairs))
    ]
    absent = [
        str(chair) for chair, player in enumerate(saved.chairs) if player and str(chair) not in saved.sealed
    ]
    saved.bot_turns = saved.bot_turns | {
        chair: [*saved.bot_turns.get(chair, ()), game.turn] for chair in absent
    }
    saved.turns_text, saved.sealed, saved.updated = json.dumps([*game.steps, steps]), {}, time.time()
    saved.turn_ends = (
        None if game_at(saved).finished else saved.turn_seconds and time.time() + saved.turn_seconds
    )


@lru_cache(maxsize=32)
def _deal(text: str) -> Deal:
    return Deal.model_validate_json(text)


@lru_cache(maxsize=256)
def _replayed(deal_text: str, turns_text: str) -> AuctionGame:
    return replay(_deal(deal_text), json.loads(turns_text))


@lru_cache(maxsize=512)
def _derived(deal_text: str, turns_text: str, chair: int) -> Management:
    return _replayed(deal_text, turns_text).instance(chair)
