"""A public server: its tunnel, its key, whose address it believes, and what a stranger can store."""

import http.client
import json
import socket
import subprocess
import sys
import time

import psutil
import pytest
from sqlalchemy import func, select, update

from core.classroom import rooms, server_key, tables
from core.commands.rooms import MakeRoom, SetLocked, UseServerKey
from core.commands.solo import MakeShortLink, SetDeleted, StartAttempt
from core.commands.tables import SealStep, StartTable
from core.contract.errors import InvalidInput
from core.hosting.cores import usable_cores
from core.hosting.limits import WRONG_CODES, Allowance
from core.hosting.tunnel import tunnel_to
from core.play import attempts
from core.play.moves import Play
from core.puzzles.links import MAX_CHARACTERS
from core.store import quota
from core.store.database import reading, writing
from core.store.records import Receipt, SavedTable, new_id
from tests.players import Solo
from tests.programs import last_word_after, listens, running, wait_for
from tests.server import ROOT, free_port
from tests.wire import Refused, Tab, post

# As the programs print it, by their issue trackers and their source.
CLOUDFLARED = """INF Requesting new quick Tunnel on trycloudflare.com...
INF |  Your quick Tunnel has been created! Visit it at (it may take some time to be reachable):  |
INF |  https://four-words-with-dashes.trycloudflare.com                                          |"""
CLOUDFLARED_OFFLINE = (
    'failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel": no such host'
)
TAILSCALE = "Available on the internet:\n\nhttps://desk.tail12.ts.net/\n|-- proxy http://127.0.0.1:8501"


def stand_in(folder, name, output, seconds=60):
    """Returns the file in which it writes its arguments."""
    (folder / name).write_text(
        f"#!{sys.executable}\nimport pathlib, sys, time\n"
        f"pathlib.Path({str(folder / 'arguments')!r}).write_text(' '.join(sys.argv[1:]))\n"
        f"print({output!r}, flush=True, file=sys.{'stderr' if name == 'cloudflared' else 'stdout'})\n"
        f"time.sleep({seconds})"
    )
    (folder / name).chmod(0o755)
    return folder / "arguments"


def new_room():
    return MakeRoom(room=rooms.new_code(), secret=rooms.new_secret())


@pytest.fixture
def public(any_database, monkeypatch):
    monkeypatch.setenv("PARLOUR_PUBLIC_URL", "https://parlour.example/games")


def test_tailscale_is_used_without_cloudflared_and_each_failure_is_explained(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InvalidInput, match="brew install cloudflared"), tunnel_to(8501):
        pass
    arguments = stand_in(tmp_path, "tailscale", TAILSCALE)
    with tunnel_to(8501) as url:
        assert (url, arguments.read_text()) == ("https://desk.tail12.ts.net", "funnel 8501")
    stand_in(tmp_path, "cloudflared", CLOUDFLARED_OFFLINE, seconds=0)
    with pytest.raises(InvalidInput, match="without giving an address"), tunnel_to(8501):
        pass
    assert "no such host" in capsys.readouterr().err


def test_a_server_behind_a_tunnel(tmp_path, database):
    arguments, port = stand_in(tmp_path, "cloudflared", CLOUDFLARED), free_port()
    command = [sys.executable, ROOT / "parlour.py", "host", "--public", "--port", port]

    def is_shut_out(source, forwarded):
        """Whether a wrong code, from a new device, meets the limit."""
        connection = http.client.HTTPConnection("127.0.0.1", port, source_address=(source, 0))
        message = json.dumps(Tab().message("class?room=BBBBBB"))
        connection.request("POST", "/parts/exchange", message, {"X-Forwarded-For": forwarded})
        return "Too many tries" in json.load(connection.getresponse())["html"]

    with running(command, PATH=str(tmp_path)) as process:
        link = last_word_after("Players anywhere", process)
        key = last_word_after("Keep this link private", process).split("key=")[1]
        assert link == "https://four-words-with-dashes.trycloudflare.com/class"
        assert arguments.read_text() == f"tunnel --no-autoupdate --url http://127.0.0.1:{port}"
        wait_for(lambda: listens(port))
        server = psutil.Process(process.pid)
        assert {one.laddr.ip for one in server.net_connections() if one.status == "LISTEN"} == {"127.0.0.1"}
        host, room = Tab(), new_room()
        sent = [host.number(one) for one in (room, UseServerKey(key=key), room)]
        answer = post(f"http://127.0.0.1:{port}", host.message(f"class?room={room.room}&view=host", sent))
        assert [bool(refusal) for refusal in answer["refusals"]] == [True, False, False]
        assert f"{link}?room={room.room}" in answer["html"]

        # The proxy, on 127.0.0.1, adds the real address after whatever the client claims.
        tries = range(2 * WRONG_CODES.address.burst)
        assert any(is_shut_out("127.0.0.1", f"claim{number}, 2001:db8::{number}") for number in tries)
        assert not is_shut_out("127.0.0.1", "2001:db8:1::1")
        assert not any(is_shut_out("127.0.0.2", "2001:db8::1") for _try in range(20))

        with socket.create_connection(("127.0.0.1", port)) as slow:
            request = f"GET /queens?p={'A' * MAX_CHARACTERS} HTTP/1.1\r\nHost: a\r\n\r\n".encode()
            for start in range(0, len(request), 1400):
                slow.sendall(request[start : start + 1400])
                time.sleep(0.01)
            assert slow.recv(12) == b"HTTP/1.1 200"

        [tunnel] = [child for child in server.children() if "--no-autoupdate" in child.cmdline()]
        process.terminate()
        process.wait(20)
        wait_for(lambda: not tunnel.is_running() or tunnel.status() == psutil.STATUS_ZOMBIE, 5)


def test_a_public_url_must_be_an_address():
    command = [sys.executable, ROOT / "parlour.py", "host", "--public-url", "parlour.example"]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (ended.returncode, "https://parlour.example.org" in ended.stderr) == (2, True)


def test_only_the_current_key_makes_rooms_and_a_new_key_leaves_hosts_their_rooms(public):
    host, room = Tab(), new_room()
    with pytest.raises(Refused, match="key is wrong"):
        host.do(UseServerKey(key=""))
    host.do(UseServerKey(key=server_key.issue()), room)
    assert f"https://parlour.example/games/class?room={room.room}" in host.open(
        f"class?room={room.room}&view=host"
    )
    server_key.issue(replace=True)
    for tab in (host, Tab()):
        with pytest.raises(Refused, match="needs its key"):
            tab.do(new_room())
    host.do(SetLocked(room=room.room, to=True))


def test_a_device_s_storage_is_bounded_and_nothing_is_lost(public, monkeypatch):
    monkeypatch.setattr(quota, "DEVICE_BYTES", 30_000)
    for store_more in (
        lambda game: StartAttempt(attempt=new_id(), game="geodes"),
        lambda game: StartTable(table=new_id()),
        lambda game: MakeShortLink(attempt=game.id, position=1, with_plan=True, sender=new_id()),
    ):
        game = Solo("geodes")
        game.move(Play(wish="wait"))
        with pytest.raises(Refused, match="are full"):
            for _try in range(30):
                game.tab.do(store_more(game))
        assert game.saved.plan == ["wait"]
        game.tab.do(SetDeleted(game=game.id, deleted=True))


def test_new_devices_do_not_lift_an_address_s_bounds(public, monkeypatch):
    monkeypatch.setattr(quota, "STORED_BYTES", Allowance(5000, 0))
    monkeypatch.setattr(quota, "NEW_SENDERS", Allowance(8, 0))
    with pytest.raises(Refused, match="Your network"):
        for _try in range(6):
            Solo("geodes", tab=Tab(address="one"))
    for _try in range(10):
        with pytest.raises(Refused):
            Solo("geodes", tab=Tab(address="one"))
    with reading() as session:
        assert session.scalar(select(func.count()).select_from(Receipt)) <= 8
    assert Solo("geodes").saved.plan == []


def test_old_receipts_and_unplayed_tables_go_and_played_games_stay(any_database, monkeypatch):
    monkeypatch.setattr(quota, "DEVICE_RECEIPTS", 3)
    tab = Tab()
    for _load in range(5):
        Solo("geodes", tab=Tab(tab.token)).move(Play(wish="wait"))
    tab.do(StartTable(table="idle"), StartTable(table="played"))
    tab.do(SealStep(table="played", turn=1, move=Play(wish={"do": "wait"})))
    with writing() as session:
        for kind, count in ((Receipt, 3), (SavedTable, 2)):
            assert session.execute(update(kind).values(updated=0)).rowcount == count
    quota.purge_receipts()
    tables.purge_untouched()
    with reading() as session:
        assert session.scalars(select(Receipt)).all() == []
    assert [table.id for table in tables.recent_alone(tab.device, 9)] == ["played"]
    assert len(attempts.played(tab.device, 9)) == 5


def test_a_container_s_quota_limits_the_cores(tmp_path, monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda process: range(16), raising=False)
    (tmp_path / "cpu").mkdir()
    (tmp_path / "cpu/cpu.cfs_period_us").write_text("100000\n")
    for name, content, cores in (
        ("cpu/cpu.cfs_quota_us", "-1\n", 16),
        ("cpu/cpu.cfs_quota_us", "7800\n", 1),
        ("cpu.max", "200000 100000\n", 2),
    ):
        (tmp_path / name).write_text(content)
        assert usable_cores(tmp_path) == cores
