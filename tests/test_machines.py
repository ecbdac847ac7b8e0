"""Other computers: their Pythons, their limits and their faults."""

import asyncio
import os
import runpy
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest

from core.hosting.machine import accept_next
from tests.server import ROOT, Server

RUN = runpy.run_path(str(ROOT / "run.py"))
MAC = "macosx-11.0-universal2"


@pytest.mark.parametrize(
    ("python", "wanted"),
    [
        (((3, 9), MAC, "arm64", False), "install Python 3.14"),
        (((3, 14), MAC, "x86_64", False), "install Python 3.13"),
        (((3, 15), "linux-x86_64", "x86_64", False), "install Python 3.14"),
        (((3, 14), "linux-x86_64", "x86_64", True), "free-threaded"),
        (((3, 13), "win-arm64", "ARM64", False), "Windows installer (64-bit)"),
        (((3, 13), "win32", "AMD64", False), "Windows installer (64-bit)"),
    ],
)
def test_an_unfit_python_is_told_in_one_line_which_to_install(python, wanted):
    [line] = RUN["advice"](*python).splitlines()
    assert wanted in line


def test_fit_pythons_are_accepted():
    fit = [((3, 13), MAC, "x86_64"), ((3, 14), MAC, "arm64"), ((3, 11), "win-amd64", "ARM64")]
    assert [RUN["advice"](*python, False) for python in fit] == [None] * 3


@pytest.mark.skipif(os.name == "nt", reason="Windows copies a launcher")
def test_the_environment_links_to_the_interpreter_even_where_it_was_copied_before(tmp_path):
    (tmp_path / "run.py").write_bytes((ROOT / "run.py").read_bytes())
    (tmp_path / "requirements.txt").touch()
    (tmp_path / "parlour.py").write_text("print('started')")
    (tmp_path / ".venv/bin").mkdir(parents=True)
    (tmp_path / ".venv/bin/python").write_text("an earlier copy")
    assert subprocess.check_output([sys.executable, tmp_path / "run.py"], text=True) == "started\n"
    assert (tmp_path / ".venv/bin/python").is_symlink()


@pytest.mark.skipif(sys.platform != "linux", reason="it sets the limit as Linux does")
def test_a_server_started_with_256_open_files_holds_400_connections(database):
    this = psutil.Process()
    limits = this.rlimit(psutil.RLIMIT_NOFILE)
    with ExitStack() as stack:
        this.rlimit(psutil.RLIMIT_NOFILE, (256, limits[1]))
        try:
            server = stack.enter_context(Server(f"sqlite:///{database}"))
        finally:
            this.rlimit(psutil.RLIMIT_NOFILE, limits)
        for _connection in range(400):
            stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        assert server.answers()


def test_a_failed_accept_is_tried_again_until_the_listener_is_closed():
    outcomes = [ConnectionResetError(), OSError(), "client", OSError()]

    async def accept(listener):
        if isinstance(outcome := outcomes.pop(0), OSError):
            raise outcome
        return outcome

    async def check():
        with socket.socket() as listener:
            assert await accept_next(accept, listener) == "client"
        with pytest.raises(OSError):
            await accept_next(accept, listener)

    with ThreadPoolExecutor() as threads:  # Playwright may be running a loop in this thread
        threads.submit(asyncio.run, check()).result()
