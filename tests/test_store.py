import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event, make_url, text

from core.commands.delivery import Envelope, deliver
from core.commands.solo import SoloMove
from core.games import game_named
from core.play import attempts
from core.play.moves import Play
from core.store import database as store
from core.store.database import StorageFault, engine
from core.store.records import Record
from tests.players import Solo
from tests.server import free_port
from tests.wire import Tab, text_of

WAIT = Play(wish={"do": "wait"})
CARD = {"turn": 1, "kind": "closed"}


@pytest.mark.parametrize("kind", ["database", "postgres"])
def test_the_migrations_build_the_tables_that_the_code_expects(kind, request):
    request.getfixturevalue(kind)
    with engine().connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Record.metadata) == []


def test_a_locked_database_says_so_and_loses_nothing(database, monkeypatch):
    monkeypatch.setattr(store, "WAIT_SECONDS", 0.05)
    solo = Solo("management")
    solo.move(WAIT)
    second = Envelope(**solo.tab.number(SoloMove(attempt=solo.id, position=1, move=WAIT)))
    with closing(sqlite3.connect(database)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StorageFault, match="locked"):
            deliver(solo.tab.caller, second)
    deliver(solo.tab.caller, second)
    assert len(solo.saved.plan) == 2


def test_a_full_disk_says_so_and_loses_nothing(database):
    solo = Solo("management")
    solo.move(WAIT)
    event.listen(engine(), "checkout", lambda connection, *_: connection.execute("PRAGMA max_page_count = 1"))
    large = game_named("management").new("classic").to_json() | {"cards": [CARD] * 2000}
    with pytest.raises(StorageFault, match="disk is full"):
        Solo("management", tab=solo.tab, instance=large)
    assert [len(saved.plan) for saved in attempts.recent(solo.tab.device, 9)] == [1]


@pytest.mark.parametrize(
    ("url", "message"),
    [
        (f"postgresql://parlour:hunter2@127.0.0.1:{free_port()}/parlour", "cannot be reached"),
        ("sqlite:////no/such/folder/parlour.db", "cannot be reached"),
        ("my database", "not a database address"),
        ("postgresql://parlour@127.0.0.1:port/parlour", "port .* is not a number"),
        (f"postgresql://parlour@127.0.0.1:{free_port()}/parlour?schema=public", "has an option"),
    ],
    ids=["no server", "no folder", "no URL", "bad port", "unknown option"],
)
def test_an_unreachable_database_gives_a_plain_message(url, message, monkeypatch):
    monkeypatch.setenv("PARLOUR_DATABASE_URL", url)
    with pytest.raises(StorageFault, match=message):
        attempts.recent("device", 1)


def test_postgresql_is_fit_for_a_transaction_pooler(postgres, monkeypatch):
    pooled = make_url(postgres).update_query_dict({"pgbouncer": "true"})
    monkeypatch.setenv("PARLOUR_DATABASE_URL", pooled.render_as_string(hide_password=False))
    with engine().connect() as connection:
        count = text("SELECT count(*) FROM pg_prepared_statements")
        assert [connection.scalar(count) for _repeat in range(20)] == [0] * 20


def test_a_nul_in_an_id_is_not_blamed_on_the_database(any_database):
    for address in ("geodes?attempt=a%00", "table?table=a%00", "class?room=a%00", "geodes?attempt=a\0"):
        assert "database" not in text_of(Tab().open(address))


def test_a_database_from_a_later_release_is_left_alone(database):
    with closing(sqlite3.connect(database)) as later:
        later.executescript(
            "CREATE TABLE alembic_version (version_num); INSERT INTO alembic_version VALUES ('9999')"
        )
    with pytest.raises(StorageFault, match="newer Parlour"):
        attempts.recent("device", 1)
