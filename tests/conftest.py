import os
import secrets

import pytest
from hypothesis import HealthCheck, settings
from sqlalchemy import create_engine, make_url

# Seeded, and without deadlines, since a first example may have to compile a solver.
settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("thorough", settings.get_profile("quick"), derandomize=False, max_examples=2000)
settings.load_profile("quick")


@pytest.fixture
def database(tmp_path, monkeypatch):
    """An empty SQLite database, which this process then uses."""
    monkeypatch.setenv("PARLOUR_DATABASE_URL", f"sqlite:///{tmp_path}/parlour.db")
    return tmp_path / "parlour.db"


@pytest.fixture
def postgres(monkeypatch):
    """The URL of a new database on the PostgreSQL server that PARLOUR_TEST_POSTGRES names."""
    if "PARLOUR_TEST_POSTGRES" not in os.environ:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "NO POSTGRESQL: set PARLOUR_TEST_POSTGRES to its URL"
        )
    server, name = make_url(os.environ["PARLOUR_TEST_POSTGRES"]), f"parlour_test_{secrets.token_hex(6)}"
    url = server.set(database=name).render_as_string(hide_password=False)
    with create_engine(
        server.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT"
    ).connect() as admin:
        admin.exec_driver_sql(f"CREATE DATABASE {name}")
        monkeypatch.setenv("PARLOUR_DATABASE_URL", url)
        yield url
        admin.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["database", "postgres"])
def any_database(request):
    request.getfixturevalue(request.param)
