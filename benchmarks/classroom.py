"""A class on the real server, over loopback and its real protocol.

Every player makes a step of a Market round every 2 to 3 seconds, and each repaint carries the live
leaderboard. A projector and the host's console poll, and one more device for every 20 players keeps
pressing Optimize. A step's time runs from sending it to the answer that holds the new board.
"""

import argparse
import asyncio
import json
import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parent.parent))

from benchmarks.phone import Phone
from core.classroom import rooms, rounds
from core.commands.rooms import Join
from core.commands.rounds import Reveal, RoundMove
from core.games import NAMES, game_named
from core.hosting.machine import raise_open_file_limit
from core.play.moves import Play
from core.puzzles import links
from core.solving import warm
from tests.classroom.room import Classroom
from tests.players import random_plan
from tests.server import Server
from tests.wire import actions, legal_moves

SOLO_PUZZLES = (("management", "market"), ("ramen", "hall"), ("geodes", "long"), ("ramen", "stadium"))


async def play(phone, until, delays):
    made = 0
    await asyncio.sleep(random.uniform(0, 2.5))
    while (started := time.monotonic()) < until:
        [frame] = actions(phone.page, "frame")
        plays = [move for move in legal_moves(phone.page) if move["kind"] == "play"]
        await phone.exchange(frame["command"] | {"move": random.choice(plays or [{"kind": "restart"}])})
        delays.append(time.monotonic() - started)
        await phone.poll_until(started + random.uniform(2, 3))
        made += 1
    return made


async def keep_solving(url, until):
    phone, solves = Phone(url), 0
    while time.monotonic() < until:
        await asyncio.sleep(random.uniform(2, 8))
        game, preset = random.choice(SOLO_PUZZLES)
        await phone.open(f"{game}?p={links.pack(game_named(game).new(preset, random.randrange(10**6)))}")
        [start], optimize = (
            actions(phone.page, "first"),
            next(one for one in actions(phone.page) if "go" in one),
        )
        phone.address = optimize["go"]
        await phone.exchange(start["command"], optimize["command"])
        while time.monotonic() < until and "verdict" not in phone.page:
            await asyncio.sleep(phone.poll_seconds)
            await phone.exchange()
        solves += "verdict" in phone.page
    await phone.close()
    return solves


async def sample_memory(server, until):
    samples = []
    while time.monotonic() < until:
        samples.append(psutil.Process(server.process.pid).memory_info().rss / 1e6)
        await asyncio.sleep(1)
    size = max(1, len(samples) // 10)
    return [round(statistics.median(samples[start : start + size])) for start in range(0, len(samples), size)]


async def run_class(server, players, seconds):
    room = Classroom()
    round_, address = room.start("management", "market", deal="secret"), f"class?room={room.code}"
    host, projector = Phone(server.url, room.host.token), Phone(server.url)
    phones = [Phone(server.url) for _player in range(players)]
    await host.open(f"{address}&view=host")
    await projector.open(f"{address}&view=projector")
    for number, phone in enumerate(phones):
        await phone.open(address)
        await phone.exchange(Join(room=room.code, nickname=f"Player {number}"))

    until, delays = time.monotonic() + seconds, []
    made, solves, memory, *_watchers = await asyncio.gather(
        asyncio.gather(*(play(phone, until, delays) for phone in phones)),
        asyncio.gather(*(keep_solving(server.url, until) for _solver in range(max(1, players // 20)))),
        sample_memory(server, until),
        host.poll_until(until),
        projector.poll_until(until),
    )
    overview = room.now()
    saved = [rounds.attempt_of(round_, overview.seat_of(phone.device)).position for phone in phones]
    centiles = statistics.quantiles(delays, n=100)
    return {
        "players": players,
        "p50_ms": round(1000 * centiles[49], 1),
        "p95_ms": round(1000 * centiles[94], 1),
        "p99_ms": round(1000 * centiles[98], 1),
        "steps": sum(made),
        "lost": sum(abs(sent - kept) for sent, kept in zip(made, saved, strict=True)),
        "solves": sum(solves),
        "memory_mb": memory,  # the server's, in each tenth of the run
    }


async def run_reveal(server, players, preset):
    """Everyone has played a careless game. The times run from the reveal until each phone shows its part."""
    game = next(name for name in NAMES if preset in game_named(name).presets)
    room = Classroom(*(f"Player {number}" for number in range(players)))
    round_, address = room.start(game, preset, deal="secret"), f"class?room={room.code}"
    for tab in room.tabs.values():
        plan = random_plan(round_.instance, random, taps=120)
        tab.do(
            *(RoundMove(round=round_.id, position=at, move=Play(wish=step)) for at, step in enumerate(plan))
        )
    room.end()
    host, phones = (
        Phone(server.url, room.host.token),
        [Phone(server.url, tab.token) for tab in room.tabs.values()],
    )
    await host.open(f"{address}&view=host")
    for phone in phones:
        await phone.open(address)
    while room.now().round.optimum is None:
        await asyncio.sleep(0.2)

    async def seconds_until(phone, is_shown):
        while not is_shown(phone.page):
            await asyncio.sleep(phone.poll_seconds)
            await phone.exchange()
        return round(time.monotonic() - revealed, 1)

    async def own_review(phone):
        await asyncio.sleep(random.uniform(0, phone.poll_seconds))
        await phone.exchange()
        verdict = await seconds_until(
            phone, lambda page: "proven" in page or "best found" in page or "no play" in page
        )
        return verdict, await seconds_until(phone, lambda page: "walk-note" in page or "no play" in page)

    revealed = time.monotonic()
    await host.exchange(Reveal(room=room.code, round=round_.id))
    debrief = seconds_until(host, lambda page: "costliest steps" in page and "Thinking" not in page)
    debrief_seconds, *reviews = await asyncio.gather(debrief, *map(own_review, phones))
    last_verdict, last_review = map(max, zip(*reviews, strict=True))
    return {
        "players": players,
        "last_verdict_s": last_verdict,
        "last_review_s": last_review,
        "debrief_s": debrief_seconds,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--players", type=int, default=200)
    parser.add_argument("--seconds", type=int, default=60, help="at most 1800")
    parser.add_argument(
        "--reveal", metavar="PRESET", help="time the reveal of a round of this preset instead"
    )
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    if not (1 <= arguments.players <= rooms.MAX_SEATS and 10 <= arguments.seconds <= 1800):
        parser.error(f"1 to {rooms.MAX_SEATS} players, for 10 to 1800 seconds")
    warm.exercise_defaults()
    warm.exercise_the_rest()
    with tempfile.TemporaryDirectory() as folder:
        database = os.environ["PARLOUR_DATABASE_URL"] = f"sqlite:///{folder}/parlour.db"
        with Server(database) as server:
            raise_open_file_limit()  # for the players; the server must raise its own
            server.wait_until_warm()
            run = run_reveal if arguments.reveal else run_class
            figures = asyncio.run(
                asyncio.wait_for(run(server, arguments.players, arguments.reveal or arguments.seconds), 2400)
            )
    print(
        json.dumps(figures)
        if arguments.json
        else "\n".join(f"{name}: {value}" for name, value in figures.items())
    )


if __name__ == "__main__":
    main()
