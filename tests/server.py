"""A real Parlour server on loopback, for browser tests and benchmarks."""

import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).parent.parent


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    def __init__(self, database_url, **environment):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        quiet = {"BROWSER": f'"{sys.executable}" -c "" %s'}  # it would open one where there is a display
        self.environment = os.environ | {"PARLOUR_DATABASE_URL": database_url} | quiet | environment

    def start(self):
        command = [sys.executable, ROOT / "parlour.py", "--port", str(self.port)]
        self.process = subprocess.Popen(command, env=self.environment, stdout=subprocess.DEVNULL)
        deadline = time.monotonic() + 120
        while not self.answers():
            assert self.process.poll() is None, "the server ended as it started"
            assert time.monotonic() < deadline, "the server did not start"
            time.sleep(0.05)
        return self

    def answers(self):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with direct.open(f"{self.url}/_stcore/health", timeout=5):
                return True
        except OSError:
            return False

    def wait_until_warm(self):
        """Until the process that compiles the solvers has ended, and the server has loaded them."""
        process = psutil.Process(self.process.pid)
        while process.children() or process.cpu_percent(0.5) > 10:
            time.sleep(0.2)

    def kill(self):
        """Without warning, as SIGKILL does."""
        if self.process.poll() is None:
            for process in (psutil.Process(self.process.pid), *psutil.Process(self.process.pid).children()):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.process.wait()

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.kill()
