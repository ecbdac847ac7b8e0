"""Scores and ranks. Every score here is the referee's; ties share a rank, and speed earns nothing."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from sqlalchemy import case, func, select

from core.classroom import tables
from core.contract.game import Plan
from core.contract.schema import Instance
from core.games import game_of
from core.play.face_down import hides_cards
from core.store.database import reading
from core.store.records import Attempt, Round, Seat

_EARLIER_IS_BETTER = Attempt.earlier_score.is_not(None) & (
    Attempt.score.is_(None) | (Attempt.earlier_score > Attempt.score)
)


class Work(NamedTuple):
    """What a seat handed in."""

    seat: Seat
    instance: Instance
    plan: Plan
    bot_turns: Sequence[int] = ()  # at a table, those that a bot played for them
    counts: bool = True  # false if a bot played most of it
    known: Instance | None = None  # at a table, their game before anyone had bid

    @property
    def score(self) -> int | None:
        return game_of(self.instance).referee(self.instance, self.plan).score


class Place(NamedTuple):
    rank: int
    seat: Seat
    score: int | None  # none for no move at all, or for a plan too incomplete to score
    started: bool = True
    finished: bool = False
    turn: int | None = None  # that the player is on, in a game of turns


class Top(NamedTuple):
    shown: list[Place]
    tied: list[Place]  # with the last of the top few, and not shown


class Ranking(list[Place]):
    def top(self, most: int, own: Place | None = None) -> Top:
        """The first few places, and the viewer's own."""
        shown, tied = self[:most], []
        if shown and shown[-1].score is not None:
            tied = self[most : bisect_right(self, shown[-1].rank, key=attrgetter("rank"))]
        if own and own not in shown:
            shown.append(own)
        return Top(shown, [place for place in tied if place is not own])


class _Progress(NamedTuple):
    score: int | None
    finished: bool
    steps: int


def work_in(round_: Round, seats: Sequence[Seat]) -> list[Work]:
    """The better of each player's best finished result and their legal work as it stands."""
    by_id = {seat.id: seat for seat in seats}
    if round_.at_tables:
        return [
            Work(
                by_id[player],
                tables.instance_played(saved, chair),
                tables.game_at(saved).plan(chair),
                saved.bot_turns.get(str(chair), ()),
                tables.played_enough(saved, chair),
                tables.without_bids(tables.instance_played(saved, chair)),
            )
            for saved in tables.tables_of(round_)
            for chair, player in enumerate(saved.chairs)
            if player in by_id
        ]
    with reading() as session:
        rows = session.execute(
            select(
                Attempt.seat_id, Attempt.plan, Attempt.last_legal, Attempt.earlier_plan, _EARLIER_IS_BETTER
            ).filter_by(round_id=round_.id)
        )
        return [
            Work(
                by_id[seat],
                round_.instance,
                earlier if earlier and is_better else plan if legal is None else legal,
            )
            for seat, plan, legal, earlier, is_better in rows
            if seat in by_id
        ]


def leaderboard(round_: Round, seats: Sequence[Seat]) -> Ranking:
    progress = _progress_at_tables(round_) if round_.at_tables else _progress(round_)
    scores = {seat: made.score for seat, made in progress.items()}
    if not round_.is_open and hides_cards(round_.instance):  # live scores leave out the fees still face down
        scores = {work.seat.id: work.score for work in work_in(round_, seats)}
    has_turns = game_of(round_.instance).wait_step is not None

    def with_progress(place: Place) -> Place:
        if (made := progress.get(place.seat.id)) is None:
            return place._replace(started=False)
        turn = made.steps + 1 if has_turns and round_.is_open and not made.finished else None
        return place._replace(finished=made.finished, turn=turn)

    return Ranking(map(with_progress, _ranked(seats, scores)))


def points(places: Sequence[Place]) -> dict[str, int]:
    """One for taking part with a score, and one more for each scored player beaten or tied."""
    scored = [place for place in places if place.score is not None]
    return {place.seat.id: len(scored) + 1 - place.rank for place in scored}


def standings(leaderboards: Iterable[Ranking], seats: Sequence[Seat]) -> Ranking:
    """By points, over the leaderboards of the rounds that have ended."""
    totals: Counter[str] = Counter()
    for places in leaderboards:
        totals.update(points(places))
    return _ranked(seats, {seat.id: totals[seat.id] for seat in seats})


def _progress(round_: Round) -> dict[str, _Progress]:
    with reading() as session:
        score = case((_EARLIER_IS_BETTER, Attempt.earlier_score), else_=Attempt.score)
        figures = score, Attempt.finished, func.json_array_length(Attempt.plan)
        rows = session.execute(select(Attempt.seat_id, *figures).filter_by(round_id=round_.id))
        return {str(seat): _Progress(score, finished, steps) for seat, score, finished, steps in rows}


def _progress_at_tables(round_: Round) -> dict[str, _Progress]:
    progress: dict[str, _Progress] = {}
    for saved in tables.tables_of(round_):
        game = tables.game_at(saved)
        progress |= {
            player: _Progress(
                game.score(chair) if tables.played_enough(saved, chair) else None,
                game.finished,
                len(game.resolved),
            )
            for chair, player in enumerate(saved.chairs)
            if player in saved.have_played
        }
    return progress


def _ranked(seats: Sequence[Seat], scores: Mapping[str, int | None]) -> Ranking:
    def order(seat: Seat) -> tuple[bool, int, str]:
        score = scores.get(seat.id)
        return score is None, -(score or 0), seat.nickname.casefold()

    places = Ranking()
    for position, seat in enumerate(sorted(seats, key=order), 1):
        tied = places and places[-1].score == scores.get(seat.id)
        places.append(Place(places[-1].rank if tied else position, seat, scores.get(seat.id)))
    return places
