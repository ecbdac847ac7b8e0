"""Every kind of command takes effect exactly once, with requests repeated, reordered and cut off."""

import base64
import os
import secrets
import tempfile
import threading
from contextlib import suppress
from http.client import HTTPException
from random import Random
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import event, select
from sqlalchemy.orm import Session

from core.classroom import overview, rooms, rounds, server_key, tables
from core.commands import identity, solo, solving
from core.commands import rooms as on_rooms
from core.commands import rounds as on_rounds
from core.commands import tables as on_tables
from core.commands.delivery import COMMANDS, Envelope, deliver
from core.hosting.limits import Caller
from core.play import attempts, short_links
from core.play.moves import Play, Undo
from core.puzzles.puzzle import digest
from core.store.database import reading
from core.store.records import Record
from pages.menu import PAGES
from tests.junk import mangled
from tests.server import Server
from tests.wire import Tab, post

WAIT = Play(wish="wait")
WRITTEN_BY_JOBS = ("par", "optimum", "optimum_claimed")


def story():
    """Yields a tab and the commands that it sends in one quick burst, and checks what each burst did."""
    alone, host, helper, ann, bo, new_phone = (Tab() for _person in range(6))

    def saved():
        return attempts.get(alone.device, "game")

    tap = solo.SoloMove(attempt="game", position=0, move=WAIT)
    start = solo.StartAttempt(attempt="game", game="geodes", preset="classic")
    yield alone, [start, tap, tap, tap, tap.model_copy(update={"move": Undo()})]
    assert (saved().plan, saved().position) == (["wait"] * 2, 4)
    yield (
        alone,
        [solving.AskForHelp(attempt="game"), solo.Finish(attempt="game", position=4, plan=["wait"] * 9)],
    )
    upload = {"name": "plan.json", "content": base64.b64encode(b'["wait"]')}
    yield alone, [solo.OpenPlan(attempt="game", file=upload), solo.SeeCards(attempt="game"), tap]
    assert (saved().plan, saved().position, saved().assisted) == (["wait"] * 2, 7, True)
    yield alone, [solving.Optimize(attempt="game"), solving.StopJob(job="any"), solving.SolveAgain()]
    yield (
        alone,
        [solving.UseLab(attempt="game"), *(solo.SetDeleted(game="game", deleted=to) for to in (True, False))],
    )
    assert saved().saw_best
    link = solo.MakeShortLink(attempt="game", position=7, with_plan=True, sender="Al")
    yield alone, [solving.ShowPar(attempt="game"), link]
    fields = short_links.shared(saved(), True, "Al")
    assert short_links.source_of(short_links.code_for(alone.device, fields)).plan_to_beat == ["wait"] * 2
    wait = Play(wish={"do": "wait"})
    yield alone, [on_tables.StartTable(table="mine"), on_tables.SealStep(table="mine", turn=1, move=wait)]
    assert [tables.game_at(table).turn for table in tables.recent_alone(alone.device, 9)] == [2]

    laptop, key = Tab(), secrets.token_hex(16)
    yield alone, [identity.ShowPrivateLink(secret=key)]
    first_table = on_tables.StartTable(table="first")
    opening = identity.OpenPrivateLink(link=f"#private={key}")
    yield laptop, [first_table, opening, on_tables.SealStep(table="first", turn=1, move=wait)]
    assert [tables.game_at(table).turn for table in tables.recent_alone(alone.device, 9)] == [2, 2]
    yield alone, [identity.ReplacePrivateLink()]
    assert "Nothing here yet" in laptop.open("my-games")

    code, secret, typed = rooms.new_code(), rooms.new_secret(), rooms.new_code()

    def room():
        overview.forget(code)
        return overview.overview_of(code)

    yield host, [on_rooms.UseServerKey(key=server_key.issue()), on_rooms.MakeRoom(room=code, secret=secret)]
    yield host, [on_rooms.ChooseAddress(room=code, address="192.168.1.20")]
    yield helper, [on_rooms.BecomeHost(room=code, secret=secret)]
    assert room().hosts == {host.device, helper.device}
    yield host, [on_rooms.ReplaceHostLink(room=code, secret=rooms.new_secret())]
    yield host, [on_rooms.SetLocked(room=code, to=to) for to in (True, False)]
    yield ann, [on_rooms.Join(room=code, nickname="Ann")]
    yield bo, [on_rooms.Join(room=code, nickname="Bo")]
    ann_s, bo_s = ({"room": code, "seat": seat.id} for seat in room().seats)
    yield (
        host,
        [on_rooms.Remove(**bo_s), *(on_rooms.Rename(nickname=name, **ann_s) for name in ("An", "Anna"))],
    )
    yield host, [on_rooms.IssuePass(code=typed, **ann_s)]
    yield new_phone, [on_rooms.UsePass(room=code, code=typed)]
    yield host, [on_rounds.StartRound(room=code, number=1, game="geodes", timing="timer", minutes=100)]
    first = room().round
    this = {"room": code, "round": first.id}
    yield host, [on_rounds.AddTime(seconds=60, **this)] * 2
    assert room().round.ends == pytest.approx(first.ends + 120, abs=0.01)
    yield new_phone, [on_rounds.RoundMove(round=first.id, position=0, move=WAIT)] * 3
    yield host, [on_rounds.EndRound(**this), on_rounds.Reveal(**this)]
    yield host, [on_rounds.StartTableRound(room=code, number=2, turn_seconds=3600)]
    [table] = tables.tables_of(room().round)
    yield new_phone, [on_tables.SealStep(table=table.id, turn=turn, move=wait) for turn in (1, 2)]
    assert (room().hosts, room().room.locked) == ({host.device}, False)
    assert [(seat.nickname, seat.device) for seat in room().seats] == [("Anna", new_phone.device)]
    assert rounds.attempt_of(first, room().seats[0]).plan == ["wait"] * 3
    assert [round_.revealed for round_ in room().rounds] == [True, False]
    assert [tables.game_at(table).turn for table in tables.tables_of(room().round)] == [3]
    yield host, [on_rooms.DeleteRoom(room=code)]
    assert rooms.rooms_of(host.device) == ([], [])


def everything_stored():
    with reading() as session:
        return [
            sorted(map(repr, session.execute(select(*(c for c in table.c if c.name not in WRITTEN_BY_JOBS)))))
            for table in Record.metadata.sorted_tables
        ]


def tell(story, random, send):
    """`send(message, cut_off)` gives the refusals, or None if the server died on the way."""
    old_requests, kinds = [], set()
    for tab, burst in story:
        envelopes = [tab.number(command) for command in burst]
        kinds |= set(map(type, burst))
        # A tab posts its whole outbox each time, and those requests may arrive in any order.
        requests = [tab.message(None, envelopes[:count]) for count in range(1, len(burst) + 1)]
        for request in random.choices(requests, k=random.randint(0, 3)):
            send(request, cut_off=True)
        assert send(requests[-1], cut_off=False) == [None] * len(burst)
        old_requests += requests
        before = everything_stored()
        for request in random.choices(old_requests, k=3):
            send(request, cut_off=False)
        assert everything_stored() == before
    for request in random.sample(old_requests, len(old_requests)):
        send(request, cut_off=False)
    assert everything_stored() == before
    assert kinds == set(COMMANDS)


class Killed(BaseException):
    pass


@settings(max_examples=15)
@given(st.integers(0, 10**9))
def test_with_a_crash_just_before_or_after_any_commit(seed):
    random = Random(seed)

    def send(message, cut_off):
        def crash(session):
            if cut_off and threading.current_thread() is tester and random.random() < 0.4:
                raise Killed

        tester, caller = threading.current_thread(), Caller(digest(message["token"]), str(seed))
        moment = random.choice(["before_commit", "after_commit"])
        event.listen(Session, moment, crash)
        try:
            with suppress(Killed):
                return [deliver(caller, Envelope(**envelope)) for envelope in message["commands"]]
        finally:
            event.remove(Session, moment, crash)

    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        patch.dict(os.environ, PARLOUR_DATABASE_URL=f"sqlite:///{folder}/parlour.db"),
    ):
        tell(story(), random, send)


def test_with_a_real_server_that_is_killed_in_mid_request(database):
    random, kills = Random(1), []

    def send(message, cut_off):
        if not cut_off or random.random() < 0.6:
            return post(server.url, message)["refusals"]
        kills.append(threading.Timer(random.uniform(0, 0.02), server.kill))
        kills[-1].start()
        with suppress(OSError, HTTPException):
            post(server.url, message)
        kills[-1].join()
        server.start()
        return None

    with Server(os.environ["PARLOUR_DATABASE_URL"]) as server:
        tell(story(), random, send)
    assert len(kills) >= 8


def test_with_every_request_sent_at_once_to_two_servers_on_postgresql(postgres):
    def send(message, cut_off):
        answers = []
        posts = [threading.Thread(target=lambda url=url: answers.append(post(url, message))) for url in urls]
        for step in (threading.Thread.start, threading.Thread.join):
            for thread in posts:
                step(thread)
        assert answers[0]["refusals"] == answers[1]["refusals"]
        return answers[0]["refusals"]

    with Server(postgres) as first, Server(postgres) as second:
        urls = first.url, second.url
        tell(story(), Random(2), send)


def test_a_refusal_is_final_and_is_repeated(database):
    host, player, code = Tab(), Tab(), rooms.new_code()
    host.do(on_rooms.MakeRoom(room=code, secret=rooms.new_secret()), on_rooms.SetLocked(room=code, to=True))
    join = Envelope(**player.number(on_rooms.Join(room=code, nickname="Ann")))
    assert "locked" in deliver(player.caller, join)
    host.do(on_rooms.SetLocked(room=code, to=False))
    assert "locked" in deliver(player.caller, join) and rooms.rooms_of(player.device) == ([], [])


def test_views_only_read_at_every_point_of_the_story(database):
    tabs = set()
    for tab, burst in story():
        tab.do(*burst)
        tabs.add(tab)
        before = everything_stored()
        codes = [code for one in tabs for code in rooms.rooms_of(one.device)[0]]
        addresses = [
            *PAGES,
            *(f"geodes?show={shown}" for shown in ("best", "share", "puzzles", "rules", "editor")),
        ]
        addresses += [
            f"class?room={code}&view={view}" for code in codes[:1] for view in ("", "host", "projector")
        ]
        for address in addresses:
            assert "went wrong on our side" not in tab.open(address)
        assert everything_stored() == before


def test_a_damaged_command_is_refused_with_its_cause(database):
    sent = []
    for tab, burst in story():
        tab.do(*burst)
        sent += [(tab, command.model_dump(mode="json")) for command in burst]

    @settings(max_examples=300)
    @given(st.data())
    def check(data):
        tab, command = data.draw(st.sampled_from(sent))
        envelope = Envelope(**tab.number({}) | {"command": data.draw(mangled(command))})
        assert "on our side" not in (deliver(tab.caller, envelope) or "")

    check()
