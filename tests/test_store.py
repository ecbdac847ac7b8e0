import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event

from core.play import attempts
from core.play.moves import make_moves
from core.puzzles.puzzle import preset_puzzle
from core.store import database as store
from core.store.database import StorageFault, engine
from core.store.records import Record
from tests.players import numbered
from tests.server import free_port

PUZZLE = preset_puzzle("management")
CARD = {"turn": 1, "kind": "closed"}


def wait_once(attempt, number):
    with attempts.changing("device", attempt.id) as saved:
        make_moves(saved, numbered(("play", {"do": "wait"}), first=number))


@pytest.mark.parametrize("kind", ["database", "postgres"])
def test_the_migrations_build_the_tables_that_the_code_expects(kind, request):
    request.getfixturevalue(kind)
    with engine().connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Record.metadata) == []


def test_a_locked_database_says_so_and_loses_nothing(database, monkeypatch):
    monkeypatch.setattr(store, "WAIT_SECONDS", 0.05)
    attempt = attempts.start("device", PUZZLE)
    wait_once(attempt, 1)
    with closing(sqlite3.connect(database)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StorageFault, match="locked"):
            wait_once(attempt, 2)
    wait_once(attempt, 2)
    assert len(attempts.find("device", attempt.id).plan) == 2


def test_a_full_disk_says_so_and_loses_nothing(database):
    attempt = attempts.start("device", PUZZLE)
    wait_once(attempt, 1)
    event.listen(engine(), "checkout", lambda connection, *_: connection.execute("PRAGMA max_page_count = 1"))
    with pytest.raises(StorageFault, match="disk is full"):
        attempts.start("device", preset_puzzle("management", seed=1).varied({"cards": [CARD] * 2000}))
    assert [len(saved.plan) for saved in attempts.recent("device", 9)] == [1]


@pytest.mark.parametrize(
    ("url", "message"),
    [
        (f"postgresql://parlour:hunter2@127.0.0.1:{free_port()}/parlour", "cannot be reached"),
        ("sqlite:////no/such/folder/parlour.db", "cannot be reached"),
        ("my database", "not a database address"),
    ],
    ids=["no server", "no folder", "no URL"],
)
def test_an_unreachable_database_gives_a_plain_message(url, message, monkeypatch):
    monkeypatch.setenv("PARLOUR_DATABASE_URL", url)
    with pytest.raises(StorageFault, match=message):
        attempts.recent("device", 1)


def test_a_database_from_a_later_release_is_left_alone(database):
    with closing(sqlite3.connect(database)) as later:
        later.executescript(
            "CREATE TABLE alembic_version (version_num); INSERT INTO alembic_version VALUES ('9999')"
        )
    with pytest.raises(StorageFault, match="newer Parlour"):
        attempts.recent("device", 1)
