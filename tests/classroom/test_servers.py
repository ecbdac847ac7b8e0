"""Real servers: killed in mid-round, and two of them sharing PostgreSQL."""

import asyncio
import os
import random
import re
from contextlib import suppress

from websockets import ConnectionClosed

from core.classroom import rounds, tables
from core.puzzles.puzzle import digest, preset_puzzle
from tests.classroom.room import Classroom
from tests.server import Server
from tests.wire import Phone

KILLS = 20


class Player(Phone):
    """Like the page's script, it holds on to a move until it is acknowledged, across restarts too."""

    def __init__(self, room):
        super().__init__()
        self.room, self.unacknowledged, self.acknowledged = room, None, []

    async def enter(self, server, nickname=None):
        await self.open(server.url, "class", f"room={self.room.code}")
        if nickname:
            await self.join(nickname)

    async def step(self, name):
        self.unacknowledged = self.unacknowledged or self.next_move(name)
        await self.deliver(name, self.unacknowledged)
        self.acknowledged.append(self.unacknowledged)
        self.unacknowledged = None

    def next_move(self, name):
        if turn := re.search(r'data-stamp="(\d+)"', self.shows(name)):
            return self.number("play", {"do": "wait"}, turn[1])
        # Each move changes the board, and so leaves one entry in the undo history.
        return self.number("play", {"column": 0, "row": self.numbered % 8})

    async def play_until_cut_off(self):
        with suppress(ConnectionError, ConnectionClosed):
            while True:
                await self.step(await self.surface("round-"))
                await asyncio.sleep(0.03)

    @property
    def seat(self):
        return self.room.seat(digest(self.token))


def start_queens(room):
    return rounds.start(room.host, preset_puzzle("queens").varied({"fixed": [], "blocked": []}))


def start_table(room):
    return rounds.start_at_tables(room.host, tables.Terms(400, "casual", 3, turn_seconds=3600))


def assert_each_turn_resolved_once(round_, players):
    """A turn needs every player's choice, so one that resolved twice would show as one nobody chose for."""
    [table] = tables.tables_of(round_)
    game = tables.game_at(table)
    for player in players:
        chair = table.chairs.index(player.seat.id)
        saved = {*range(1, game.turn), *([game.turn] if str(chair) in table.sealed else [])}
        assert saved == {int(move["stamp"]) for move in player.acknowledged}
        assert game.plan(chair) == [{"do": "wait"}] * (game.turn - 1)
    return game.turn


async def survive_kills(server):
    queens, table = Classroom(), Classroom()
    players = [Player(room) for room in (queens, queens, table, table)]
    for number, player in enumerate(players):
        await player.enter(server, f"Player {number}")
    queens_round, table_round = start_queens(queens), start_table(table)
    await asyncio.sleep(1.1)  # the server's overview of each room is that old at most
    for _kill in range(KILLS):
        before = sum(len(player.acknowledged) for player in players)
        await asyncio.gather(*(player.enter(server) for player in players))
        playing = asyncio.gather(*(player.play_until_cut_off() for player in players))
        while sum(len(player.acknowledged) for player in players) < before + 8 and not playing.done():
            await asyncio.sleep(0.01)
        await asyncio.sleep(random.uniform(0, 0.05))
        server.kill()
        await playing
        for player in players[:2]:
            saved = len(rounds.attempt_of(queens_round, player.seat).undo)
            assert len(player.acknowledged) <= saved <= len(player.acknowledged) + bool(player.unacknowledged)
        server.start()
    for player in players:
        await player.enter(server)
        await player.step(await player.surface("round-"))
        await player.close()
    for player in players[:2]:
        assert len(rounds.attempt_of(queens_round, player.seat).undo) == len(player.acknowledged) > 1
    assert assert_each_turn_resolved_once(table_round, players[2:]) > 2


def test_every_acknowledged_step_survives_sigkill_exactly_once(database):
    with Server(os.environ["PARLOUR_DATABASE_URL"]) as server:
        asyncio.run(asyncio.wait_for(survive_kills(server), 600))


async def share_a_room(servers):
    room = Classroom()
    players = [Player(room), Player(room)]
    for number, (player, server) in enumerate(zip(players, servers, strict=True)):
        await player.enter(server, f"Player {number}")

    async def everyone_plays(round_, steps):
        await asyncio.sleep(1.1)
        for player, server in zip(players, servers, strict=True):
            player.acknowledged = []
            await player.enter(server)
        for _step in range(steps):
            names = [await player.surface(f"round-{round_.id}") for player in players]
            await asyncio.gather(*map(Player.step, players, names))

    round_ = start_queens(room)
    await everyone_plays(round_, 5)
    servers.reverse()  # each phone now reaches the other server, and finds its seat and its board
    await everyone_plays(round_, 5)
    assert [len(rounds.attempt_of(round_, player.seat).undo) for player in players] == [10, 10]
    assert "Player 1" in players[0].shows(f"round-{round_.id}")
    rounds.end(room.host)
    round_ = start_table(room)
    await everyone_plays(round_, 12)
    assert assert_each_turn_resolved_once(round_, players) > 4
    await asyncio.gather(*(player.close() for player in players))


def test_two_servers_share_a_room_through_postgresql(postgres):
    with Server(postgres) as first, Server(postgres) as second:
        asyncio.run(asyncio.wait_for(share_a_room([first, second]), 300))
