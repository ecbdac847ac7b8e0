import time

from core.classroom import overview, rooms, rounds, tables, timekeeper
from core.commands.rooms import Join, MakeRoom, Remove
from core.commands.rounds import EndRound, Reveal, RoundMove, StartRound, StartTableRound
from core.commands.tables import SealStep
from core.play.moves import Play
from tests.wire import Tab


class Classroom:
    """A room, its host's tab, and each player's tab by nickname."""

    def __init__(self, *nicknames):
        self.host, self.code, self.secret, self.tabs = Tab(), rooms.new_code(), rooms.new_secret(), {}
        self.host.do(MakeRoom(room=self.code, secret=self.secret))
        for nickname in nicknames:
            self.join(nickname)

    def join(self, nickname):
        self.tabs[nickname] = Tab()
        self.tabs[nickname].do(Join(room=self.code, nickname=nickname))

    def as_host(self, kind, **fields):
        self.host.do(kind(room=self.code, **fields))

    def now(self):
        overview.forget(self.code)
        return overview.overview_of(self.code)

    def seat(self, nickname):
        return self.now().seat_of(self.tabs[nickname].device)

    def remove(self, nickname):
        self.as_host(Remove, seat=self.seat(nickname).id)

    def start(self, game, preset=None, **fields):
        self.as_host(StartRound, number=len(self.now().rounds) + 1, game=game, preset=preset, **fields)
        return self.now().round

    def start_tables(self, turns=4, chairs=3):
        number = len(self.now().rounds) + 1
        self.as_host(
            StartTableRound, number=number, turns=turns, chairs=chairs, bots="sharp", turn_seconds=600
        )
        return self.now().round

    def end(self):
        self.as_host(EndRound, round=self.now().round.id)

    def reveal(self):
        """The latest round, once it is solved."""
        self.end()
        self.as_host(Reveal, round=self.now().round.id)
        return self.solved()

    def solved(self):
        timekeeper.tick()
        deadline = time.monotonic() + 180
        while self.now().round.optimum is None:
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return self.now().round

    def attempt(self, nickname):
        return rounds.attempt_of(self.now().round, self.seat(nickname))

    def move(self, nickname, *moves):
        for move in moves:
            attempt = self.attempt(nickname)
            self.tabs[nickname].do(RoundMove(round=attempt.round_id, position=attempt.position, move=move))
        return self.attempt(nickname)

    def table(self, nickname):
        return tables.table_for(self.now().round, self.seat(nickname))

    def seal(self, nickname, wish):
        table = self.table(nickname)
        self.tabs[nickname].do(
            SealStep(table=table.id, turn=tables.game_at(table).turn, move=Play(wish=wish))
        )

    def page(self, nickname, query="", **state):
        overview.forget(self.code)
        return self.tabs[nickname].open(f"class?room={self.code}{query}", **state)

    def ranks(self):
        return [(place.rank, place.seat.nickname, place.score) for place in self.now().places]
