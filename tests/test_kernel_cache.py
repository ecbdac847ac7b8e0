"""The kernel cache, tried on a small game in a copy of `core/compiled`."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.server import ROOT

SOLVER = """
from importlib import import_module

import core.games.toy.plain as plain
from core.compiled.kernels import kernel
from core.contract.limits import SHARED
from core.games.toy import submodule
from core.games.toy.exact import IN_PACKAGE

from ..relative import RELATIVE

BY_NAME = import_module("core.games.toy.by_name").BY_NAME


@kernel
def total():
    return IN_PACKAGE + submodule.SUBMODULE + plain.PLAIN + RELATIVE + BY_NAME + SHARED
"""
CONSTANTS = {
    "games/toy/exact/__init__.py": "IN_PACKAGE",
    "games/toy/submodule.py": "SUBMODULE",
    "games/toy/plain.py": "PLAIN",
    "games/toy/relative.py": "RELATIVE",
    "games/toy/by_name.py": "BY_NAME",
    "contract/limits.py": "SHARED",
}
RUN = "from core.games.toy.exact.solver import total; print(total(), len(total.stats.cache_hits))"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def run(core, **settings):
    """The kernel's answer in a new process, and whether it came from the cache."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    command = [sys.executable, "-B", "-c", RUN]  # Python's own cache could miss an edit within one second
    answer, hits = subprocess.check_output(command, cwd=core.parent, env=environment | settings).split()
    return int(answer), "cached" if int(hits) else "compiled"


@pytest.fixture
def core(tmp_path):
    """The copy, with its kernel already in the cache."""
    core = tmp_path / "core"
    shutil.copytree(ROOT / "core/compiled", core / "compiled", ignore=shutil.ignore_patterns("__pycache__"))
    write(core / "__init__.py", "")
    write(core / "games/toy/exact/solver.py", SOLVER)
    for file, name in CONSTANTS.items():
        write(core / file, f"{name} = 0")
    assert run(core) == (0, "compiled")
    return core


def test_an_edit_to_any_imported_module_is_noticed(core):
    for edits, (file, name) in enumerate(CONSTANTS.items(), 1):
        write(core / file, f"{name} = 1")
        assert run(core) == (edits, "compiled"), file


def test_a_change_of_compile_flags_is_noticed(core):
    decorators = core / "compiled/kernels.py"
    decorators.write_bytes(decorators.read_bytes().replace(b"nogil=True", b"nogil=False"))
    assert run(core) == (0, "compiled")
    assert run(core, NUMBA_OPT="1") == (0, "compiled")
    assert run(core, NUMBA_OPT="1", NUMBA_BOUNDSCHECK="1") == (0, "compiled")


def test_an_edit_that_the_game_cannot_import_keeps_the_cache(core):
    write(core / "games/other/rules.py", "OTHER = 1")
    write(core / "store/records.py", "ABOVE = 1")
    assert run(core) == (0, "cached")
