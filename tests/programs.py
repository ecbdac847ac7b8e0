"""Other programs that tests run."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import psutil
import pytest


def need(is_there, advice):
    if not is_there:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running(command, cwd=None, **environment):
    """With its output in a pipe. It ends with the block, and so do its children."""
    quiet = {"BROWSER": "true", "DISPLAY": "", "WAYLAND_DISPLAY": ""}
    process = subprocess.Popen(
        list(map(str, command)),
        cwd=cwd,
        env=os.environ | quiet | environment,
        stdout=subprocess.PIPE,
        text=True,
    )
    try:
        yield process
    finally:
        with suppress(psutil.NoSuchProcess):
            for one in (psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)):
                with suppress(psutil.NoSuchProcess):
                    one.kill()
        process.wait()


def last_word_after(start, process):
    """Of the next line of its output that starts so."""
    return next(line for line in process.stdout if line.startswith(start)).split("  (")[0].split()[-1]


@contextmanager
def caddy(folder, sites, port, **environment):
    """On loopback only, with a certificate authority of its own that it installs nowhere."""
    need(shutil.which("caddy"), "NO CADDY: install Debian's caddy")
    options = "admin off", "local_certs", "skip_install_trust", "auto_https disable_redirects"
    lines = "{", *options, "default_bind 127.0.0.1", "log {", "level ERROR", "}", "}", sites
    (folder / "Caddyfile").write_text("\n".join(lines))
    homes = dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(folder))
    with running(["caddy", "run"], folder, **homes, **environment):
        wait_for(lambda: listens(port), 20)
        yield
