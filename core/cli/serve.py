"""Start the Streamlit server."""

import os
import socket
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path

import segno

from core.contract.errors import InvalidInput
from core.hosting.network import local_addresses
from core.store.database import reading

APP = Path(__file__).parents[2] / "streamlit_app.py"
LOOPBACK = "127.0.0.1"
EVERYWHERE = "0.0.0.0"


def serve_here(port: int) -> None:
    _check(LOOPBACK, port)
    print(f"Parlour is at http://localhost:{port}  (Ctrl-C stops it)", flush=True)
    _serve(LOOPBACK, port, "/")


def serve_network(port: int) -> None:
    _check(EVERYWHERE, port)
    links = [f"http://{address}:{port}/class" for address in local_addresses()]
    if links:
        segno.make(links[0]).terminal(compact=True)
        print("Players on this network open", " or ".join(links))
    else:
        print("This computer is on no network yet, so only it can play.")
    print(f"Make a room at http://localhost:{port}/class  (Ctrl-C stops the server)", flush=True)
    _serve(EVERYWHERE, port, "/class")


def _check(address: str, port: int) -> None:
    try:
        socket.create_server((address, port)).close()
    except OSError:
        raise InvalidInput(f"Port {port} is in use or not allowed. Choose another with --port.") from None
    with reading():  # a database that cannot be opened is better reported here than on every page
        pass


def _serve(address: str, port: int, first_page: str) -> None:
    from streamlit.web import cli

    if sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        threading.Thread(target=_open_when_ready, args=(port, first_page), daemon=True).start()
    options = {"server.address": address, "server.port": port, "logger.hideWelcomeMessage": "true"}
    arguments = ["run", str(APP), *(f"--{name}={value}" for name, value in options.items())]
    with cli.main.make_context("streamlit", arguments) as context, suppress(KeyboardInterrupt):
        cli.main.invoke(context)
    os._exit(0)  # everything is saved, and a thread that is compiling a solver cannot be interrupted


def _open_when_ready(port: int, page: str) -> None:
    while True:
        time.sleep(0.1)
        with socket.socket() as probe:
            if probe.connect_ex((LOOPBACK, port)) == 0:
                break
    webbrowser.open(f"http://localhost:{port}{page}")
