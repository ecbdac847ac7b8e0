"""A class on the real server, over loopback and its real protocol.

Every player makes a step of a Market round every 2 to 3 seconds, and each repaint carries the live
leaderboard. A projector and the host's console poll, and one more device for every 20 players keeps
pressing Optimize. A step's time runs from sending it to the repaint that acknowledges it.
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

from core.classroom import rooms, rounds
from core.classroom.overview import overview_of
from core.games import game_named
from core.hosting.limits import Caller
from core.puzzles import links
from core.puzzles.puzzle import digest, secret_puzzle
from core.solving import warm
from tests.server import Server
from tests.wire import Phone

SOLO_PUZZLES = (("management", "market"), ("ramen", "hall"), ("geodes", "long"), ("ramen", "stadium"))


async def play(phone, name, until, delays):
    made = 0
    await asyncio.sleep(random.uniform(0, 2.5))
    while (started := time.monotonic()) < until:
        tap = random.choice(phone.legal_taps(name) or [{"kind": "restart"}])
        await phone.deliver(name, phone.number(**tap))
        delays.append(time.monotonic() - started)
        await asyncio.sleep(started + random.uniform(2, 3) - time.monotonic())
        made += 1
    return made


async def watch(phone, name, until):
    while time.monotonic() < until:
        await phone.poll(name)
        await asyncio.sleep(phone.surfaces[name]["poll"])


async def keep_solving(url, until):
    phone, solves = Phone(), 0
    while time.monotonic() < until:
        await asyncio.sleep(random.uniform(2, 8))
        game, preset = random.choice(SOLO_PUZZLES)
        await phone.open(url, game, f"p={links.pack(game_named(game).new(preset, random.randrange(10**6)))}")
        name = await phone.surface("board-")
        await phone.deliver(name, phone.number("optimize"))
        while time.monotonic() < until and "verdict" not in phone.shows(name):
            await phone.poll(name)
            await asyncio.sleep(0.4)
        solves += "verdict" in phone.shows(name)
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
    host, projector, phones = Phone(), Phone(), [Phone() for _player in range(players)]
    code, _secret = rooms.create(Caller(digest(host.token), ""))
    round_ = rounds.start(rooms.Hosting(code, digest(host.token)), secret_puzzle("management", "market"))
    await host.open(server.url, "class", f"room={code}&view=host")
    await projector.open(server.url, "class", f"room={code}&view=projector")
    for number, phone in enumerate(phones):
        await phone.open(server.url, "class", f"room={code}")
        await phone.join(f"Player {number}")

    until, delays = time.monotonic() + seconds, []
    made, solves, memory, *_watchers = await asyncio.gather(
        asyncio.gather(*(play(phone, f"round-{round_.id}", until, delays) for phone in phones)),
        asyncio.gather(*(keep_solving(server.url, until) for _solver in range(max(1, players // 20)))),
        sample_memory(server, until),
        watch(host, await host.surface("console"), until),
        watch(projector, await projector.surface("projector"), until),
    )
    # Each step leaves one entry in the attempt's undo history.
    seats = [overview_of(code).seat_of(digest(phone.token)) for phone in phones]
    saved = [len(rounds.attempt_of(round_, seat).undo) for seat in seats]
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


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--players", type=int, default=200)
    parser.add_argument("--seconds", type=int, default=60, help="at most 1800")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    if not (1 <= arguments.players <= rooms.MAX_SEATS and 10 <= arguments.seconds <= 1800):
        parser.error(f"1 to {rooms.MAX_SEATS} players, for 10 to 1800 seconds")
    warm.exercise_defaults()
    warm.exercise_the_rest()
    with tempfile.TemporaryDirectory() as folder:
        database = os.environ["PARLOUR_DATABASE_URL"] = f"sqlite:///{folder}/parlour.db"
        with Server(database) as server:
            server.wait_until_warm()
            figures = asyncio.run(run_class(server, arguments.players, arguments.seconds))
    print(
        json.dumps(figures)
        if arguments.json
        else "\n".join(f"{name}: {value}" for name, value in figures.items())
    )


if __name__ == "__main__":
    main()
