"""Parlour as pip installs it, used from a folder that has a `core.py` and a `pages/` of its own."""

import ast
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import time
import venv
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.server import ROOT, Server

USERS_IMPORTS = "import core, pages.home"
PARLOURS_IMPORTS = """
import parlour
from parlour import game_named, solve
assert solve(game_named("queens").new("lesson")).proven
import parlour.streamlit_app
"""
ONLY_THE_USERS_MODULES = """
assert core.OWNER == pages.home.OWNER == "user"
assert {name for name in sys.modules if name.split(".")[0] in ("core", "pages")} == {
    "core", "pages", "pages.home"
}
assert sys.path == path_before
assert parlour.__file__.startswith(sys.prefix)
"""


def pip(*arguments):
    subprocess.run(
        [sys.executable, "-m", "pip", "--quiet", *arguments, "--no-deps", "--no-index"], check=True
    )


def build_wheel(source, folder):
    pip("wheel", source, "--wheel-dir", folder, "--no-build-isolation", "--no-cache-dir")
    [wheel] = folder.glob("*.whl")
    return wheel


def contents(wheel):
    with ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return build_wheel(ROOT, tmp_path_factory.mktemp("wheel"))


@pytest.fixture(scope="module")
def scripts(wheel, tmp_path_factory):
    """The scripts folder of a new environment, which holds the wheel and borrows our dependencies."""
    environment = tmp_path_factory.mktemp("environment")
    venv.create(environment, symlinks=os.name != "nt")
    pip("--python", environment, "install", wheel)
    paths = sysconfig.get_paths("venv", {"base": environment})
    borrowed = [folder for folder in sys.path if folder.endswith("-packages")]
    Path(paths["purelib"], "dependencies.pth").write_text("\n".join(borrowed))
    return paths["scripts"]


@pytest.fixture(autouse=True)
def users_folder(tmp_path, monkeypatch):
    (tmp_path / "pages").mkdir()
    for file in ("core.py", "pages/home.py"):
        (tmp_path / file).write_text('OWNER = "user"')
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))  # so that the command and its children see them too


def python(scripts, *lines):
    return subprocess.check_output([shutil.which("python", path=scripts), "-c", "\n".join(lines)], text=True)


def test_the_wheel_holds_one_package_with_every_file_and_no_caches(wheel):
    folders = [ROOT / "core", ROOT / "pages", ROOT / ".streamlit"]
    sources = [path for folder in folders for path in folder.rglob("*") if "__pycache__" not in path.parts]
    expected = {f"parlour/{path.relative_to(ROOT).as_posix()}" for path in sources if path.is_file()}
    packed = {name for name in contents(wheel) if ".dist-info/" not in name}
    assert packed == expected | {"parlour/__init__.py", "parlour/streamlit_app.py"}


def test_no_file_in_the_wheel_imports_a_top_level_core_or_pages(wheel):
    """This also reaches the page scripts, and imports inside functions."""
    top_level = re.compile(r"(from|import|import_module\(f?') ?(core|pages)\b")
    for name, text in contents(wheel).items():
        if name.endswith(".py"):
            for node in ast.walk(ast.parse(text)):
                if isinstance(node, ast.Import | ast.ImportFrom | ast.Call):
                    assert not top_level.match(ast.unparse(node)), f"{name}, line {node.lineno}"


def test_the_sdist_builds_the_same_wheel(wheel, tmp_path):
    command = [sys.executable, "-m", "hatchling", "build", "--target", "sdist", "--directory", tmp_path]
    subprocess.run(command, cwd=ROOT, check=True)
    [sdist] = tmp_path.glob("*.tar.gz")
    assert contents(build_wheel(sdist, tmp_path)) == contents(wheel)


@pytest.mark.parametrize(
    "imports",
    [(USERS_IMPORTS, PARLOURS_IMPORTS), (PARLOURS_IMPORTS, USERS_IMPORTS)],
    ids=["user first", "parlour first"],
)
def test_it_solves_beside_a_users_own_core_and_pages(scripts, imports):
    python(scripts, "import sys; path_before = sys.path[:]", *imports, ONLY_THE_USERS_MODULES)


def test_the_python_example_in_the_docs_runs(scripts):
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/command-line.md").read_text("utf-8"), re.S)
    best, losses, causes = python(scripts, example).splitlines()
    score, bound, proven, _step = best.split(maxsplit=3)
    assert (score, proven) == (bound, "True")
    assert len(ast.literal_eval(losses)) == 2
    assert sum(amount for _cause, amount, _lesson in ast.literal_eval(causes)) > 0


def test_the_command_serves_the_app_and_compiles_the_solvers(scripts, tmp_path):
    kernels = tmp_path / "kernels"
    server = Server(f"sqlite:///{tmp_path}/parlour.db", NUMBA_CACHE_DIR=str(kernels))
    command = [shutil.which("parlour", path=scripts), "--port", str(server.port)]
    server.process = subprocess.Popen(command, env=server.environment)
    try:
        deadline = time.monotonic() + 120
        # With no player, only the warm-up process can have compiled a kernel.
        while not (server.answers() and any(kernels.rglob("*.nbi"))):
            assert server.process.poll() is None and time.monotonic() < deadline
            time.sleep(0.1)
    finally:
        server.kill()
