"""Saved games of the Table edition: who sits where, sealed steps, and when a turn resolves.

A turn resolves inside the transaction that locks its table, and a choice names the turn that it is
for. So no turn resolves twice, and a choice that is sent twice counts once.
"""

import json
import secrets
import time
from functools import lru_cache
from math import ceil
from typing import Annotated, Any, Literal

from pydantic import Field
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from core.classroom import rounds
from core.contract.errors import InvalidInput
from core.contract.schema import Model, Whole
from core.games.management import bots
from core.games.management.instance import MAX_TURNS, Management
from core.games.management.table_edition import MAX_SEATS, MIN_SEATS, AuctionGame, Deal, deal_table, replay
from core.i18n import _
from core.store.database import reading, writing
from core.store.records import Round, SavedTable, Seat

TurnSeconds = Annotated[Whole, Field(ge=5, le=3600)]


class Options(Model):
    turns: Annotated[Whole, Field(ge=3, le=MAX_TURNS)] = 20
    chairs: Annotated[Whole, Field(ge=MIN_SEATS, le=MAX_SEATS)] = MAX_SEATS
    bots: Literal["casual", "sharp"] = "casual"

    def secret_deal(self) -> Deal:
        return deal_table(secrets.randbits(128), self.chairs, self.turns)


def new_table(deal: Deal, options: Options, players: list[str], **columns: Any) -> SavedTable:
    return SavedTable(
        deal_text=json.dumps(deal.to_json()),
        bot_strength=options.bots,
        chairs=[*players, *[None] * (options.chairs - len(players))],
        **columns,
    )


def seat_class(
    round_: Round, deal: Deal, options: Options, turn_seconds: int, players: list[str]
) -> list[SavedTable]:
    """As few tables as will do, evenly filled at random. All play the same deal."""
    shuffled = secrets.SystemRandom().sample(players, len(players))
    count = ceil(len(players) / options.chairs)
    shared = {"round_id": round_.id, "turn_seconds": turn_seconds, "turn_ends": time.time() + turn_seconds}
    return [
        new_table(deal, options, shuffled[index::count], number=index + 1, **shared) for index in range(count)
    ]


def recent_alone(device: str, limit: int, **matching: str) -> list[SavedTable]:
    query = select(SavedTable).filter_by(device=device, deleted=None, **matching)
    with reading() as session:
        return list(session.scalars(query.order_by(SavedTable.updated.desc()).limit(limit)))


def purge_untouched() -> None:
    """A table against bots is stored as it starts, since its deal is secret. Unplayed, it lasts a day."""
    untouched = SavedTable.device.is_not(None), SavedTable.turns_text == "[]"
    with writing() as session:
        session.execute(delete(SavedTable).where(*untouched, SavedTable.updated < time.time() - 86_400))


def tables_of(round_: Round) -> list[SavedTable]:
    with reading() as session:
        return list(
            session.scalars(select(SavedTable).filter_by(round_id=round_.id).order_by(SavedTable.number))
        )


def table_for(round_: Round, seat: Seat) -> SavedTable | None:
    with reading() as session:
        seating = session.execute(
            select(SavedTable.id, SavedTable.chairs).filter_by(round_id=round_.id)
        ).all()
        return next((session.get(SavedTable, table.id) for table in seating if seat.id in table.chairs), None)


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


def without_bids(instance: Management) -> Management:
    return instance.model_copy(
        update={"cards": tuple(card for card in instance.cards if card.kind != "rival")}
    )


def played_enough(saved: SavedTable, chair: int) -> bool:
    """A score is a player's own only if they chose at least half of its steps."""
    bot_turns = saved.bot_turns.get(str(chair), ())
    return saved.chairs[chair] in saved.have_played and 2 * len(bot_turns) <= len(game_at(saved).resolved)


def seal(session: Session, saved: SavedTable, chair: int, turn: int, wish: Any) -> None:
    game = game_at(saved)
    if not _is_playing(session, saved):
        raise InvalidInput(_("Your last move came after the end, and does not count."))
    if turn != game.turn or saved.is_overdue:
        raise InvalidInput(_("That turn was over, so your step was not sealed."))
    saved.sealed = saved.sealed | {str(chair): game.step_for(chair, wish)}
    saved.have_played = sorted({*saved.have_played, saved.chairs[chair]})
    _resolve_if_due(saved)


def resolve_overdue_turns() -> None:
    now = time.time()
    is_open = Round.ends.is_(None) | (Round.ends > now)
    with reading() as session:
        overdue = session.scalars(
            select(SavedTable.id).join(Round).where(SavedTable.turn_ends <= now, is_open)
        ).all()
    for table_id in overdue:
        with writing() as session:
            saved = session.get(SavedTable, table_id, with_for_update=True)
            if saved and _is_playing(session, saved):
                _resolve_if_due(saved)


def reseat(session: Session, code: str) -> None:
    """Give the chairs of removed players to bots, and bots' chairs to players who have none."""
    round_ = rounds.latest(session, code)
    if round_ is None or not (round_.at_tables and round_.is_open):
        return
    query = select(SavedTable).filter_by(round_id=round_.id).order_by(SavedTable.number).with_for_update()
    all_tables = session.scalars(query).all()
    players = list(session.scalars(select(Seat.id).filter_by(room_code=code).order_by(Seat.joined)))
    playing = [saved for saved in all_tables if saved.turn_ends]
    for saved in playing:
        saved.chairs = [player if player in players else None for player in saved.chairs]
        saved.sealed = {chair: step for chair, step in saved.sealed.items() if saved.chairs[int(chair)]}
    seated = {player for saved in all_tables for player in saved.chairs}
    for latecomer in (player for player in players if player not in seated):
        emptiest = max(playing, key=lambda saved: saved.chairs.count(None), default=None)
        if emptiest and None in emptiest.chairs:
            _take_over_from_bot(emptiest, latecomer)
    for saved in playing:
        _resolve_if_due(saved)


def _take_over_from_bot(saved: SavedTable, player: str) -> None:
    free = saved.chairs.index(None)
    saved.bot_turns = saved.bot_turns | {str(free): list(range(1, game_at(saved).turn))}
    saved.chairs = [*saved.chairs[:free], player, *saved.chairs[free + 1 :]]


def _is_playing(session: Session, saved: SavedTable) -> bool:
    is_open = saved.round_id is None or session.get_one(Round, saved.round_id).is_open
    return is_open and not game_at(saved).finished


def _resolve_if_due(saved: SavedTable) -> None:
    game = game_at(saved)
    absent = [
        str(chair) for chair, player in enumerate(saved.chairs) if player and str(chair) not in saved.sealed
    ]
    if not saved.is_overdue and (absent or not saved.sealed):
        return
    steps = [
        saved.sealed.get(str(chair)) or bots.move(game, chair, saved.bot_strength, secrets.randbits(64))
        for chair in range(len(saved.chairs))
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
