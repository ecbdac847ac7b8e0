import pytest


@pytest.fixture(params=["database", "postgres"])
def any_database(request):
    request.getfixturevalue(request.param)
