"""Connections and transactions. Whatever goes wrong with the database comes out as StorageFault."""

import logging
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from platformdirs import user_data_path
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.orm import Session

from core.contract.errors import ParlourError
from core.i18n import _

WAIT_SECONDS = 3
MIGRATION_LOCK = 0x5041524C

# SQLite's own waiting sleeps and polls; this process's writers queue here instead.
_sqlite_writer = threading.Lock()
_opening = threading.Lock()


class StorageFault(ParlourError):
    pass


@contextmanager
def reading() -> Iterator[Session]:
    with _faults_explained(), Session(engine(), expire_on_commit=False) as session:
        yield session


@contextmanager
def writing() -> Iterator[Session]:
    """One transaction, on disk when the block ends. Load rows that it changes `with_for_update`."""
    with (
        reading() as session,
        _sole_sqlite_writer() if _is_sqlite(engine()) else nullcontext(),
        session.begin(),
    ):
        _claim(session.connection())
        yield session


def erase_deleted_rows() -> None:
    """SQLite's log keeps old copies of rows, such as deleted names, until it is emptied."""
    if _is_sqlite(engine()):
        with _faults_explained(), _sole_sqlite_writer(), engine().connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


def engine() -> Engine:
    with _opening:
        return _open(os.environ.get("PARLOUR_DATABASE_URL", ""))


@cache
def _open(address: str) -> Engine:
    url = _parsed(address) if address else _default_url()
    if url.get_backend_name() == "sqlite":
        opened = create_engine(url, connect_args={"timeout": WAIT_SECONDS}, pool_size=8, max_overflow=-1)
        event.listen(opened, "connect", _prepare_sqlite)
    else:
        # Behind a pooler, each transaction may get another connection, so no statement is prepared.
        # Some providers add "pgbouncer=true" to ask for that, and psycopg refuses the option.
        url = url.set(drivername="postgresql+psycopg").difference_update_query(["pgbouncer"])
        options = {"connect_timeout": WAIT_SECONDS, "prepare_threshold": None}
        opened = create_engine(url, connect_args=options, pool_pre_ping=True)
    _migrate(opened)
    return opened


def _parsed(address: str) -> URL:
    try:
        return make_url(address)
    except ValueError:
        raise StorageFault(_("The port in PARLOUR_DATABASE_URL is not a number.")) from None


def _default_url() -> URL:
    folder = user_data_path("parlour", appauthor=False)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return URL.create("sqlite", database=str(folder / "parlour.db"))


def _is_sqlite(database: Engine | Connection) -> bool:
    return database.dialect.name == "sqlite"


def _prepare_sqlite(connection: Any, record: object) -> None:
    connection.isolation_level = None  # transactions begin in _claim, and not when the driver sees fit
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")


def _claim(connection: Connection) -> None:
    """SQLite has no row locks, so a writer takes the whole file before it reads."""
    if _is_sqlite(connection):
        connection.exec_driver_sql("BEGIN IMMEDIATE")


@contextmanager
def _sole_sqlite_writer() -> Iterator[None]:
    if not _sqlite_writer.acquire(timeout=WAIT_SECONDS):
        raise PoolTimeout("database is locked")
    try:
        yield
    finally:
        _sqlite_writer.release()


def _migrate(database: Engine) -> None:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).parent / "migrations").replace("%", "%%"))
    with database.begin() as connection:
        _claim(connection)
        if not _is_sqlite(connection):  # several servers may start at once
            connection.execute(text("SELECT pg_advisory_xact_lock(:lock)"), {"lock": MIGRATION_LOCK})
        config.attributes["connection"] = connection
        command.upgrade(config, "head")


@contextmanager
def _faults_explained() -> Iterator[None]:
    try:
        yield
    except IntegrityError:
        raise
    except ArgumentError:
        raise StorageFault(_("PARLOUR_DATABASE_URL is not a database address.")) from None
    except ModuleNotFoundError:
        raise StorageFault(
            _("PostgreSQL needs its driver: pip install -r requirements/postgres.txt")
        ) from None
    except CommandError:
        raise StorageFault(_("The database was written by a newer Parlour. Upgrade to open it.")) from None
    except (DBAPIError, PoolTimeout, OSError) as fault:
        cause = str(getattr(fault, "orig", fault))
        logging.getLogger("parlour").warning("Database: %s", cause)
        raise StorageFault(_plain(cause)) from None


def _plain(cause: str) -> str:
    if "invalid connection option" in cause:
        return _("PARLOUR_DATABASE_URL has an option that PostgreSQL does not know.")
    if "full" in cause or "No space" in cause:
        return _("The server's disk is full, so nothing new can be saved. What was saved is safe.")
    if "locked" in cause:
        return _("The database is locked by another program. What was saved is safe; try again shortly.")
    return _("The database cannot be reached or written just now. What was saved is safe; try again shortly.")
