"""Start the Streamlit server."""

import os
import signal
import socket
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import segno

from core.classroom import server_key
from core.contract.errors import InvalidInput
from core.hosting.network import local_addresses
from core.hosting.public import URL_VARIABLE, public_url
from core.hosting.tunnel import tunnel_to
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
        print("Players on this network open", links[0])
        if links[1:]:
            print("If that does not open, try", " or ".join(links[1:]))
    else:
        print("This computer is on no network yet, so only it can play.")
    print(f"Make a room at http://localhost:{port}/class  (Ctrl-C stops the server)", flush=True)
    _serve(EVERYWHERE, port, "/class")


def serve_through_tunnel(port: int) -> None:
    _check(LOOPBACK, port)
    # Stopping by a signal must end the tunnel too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), tunnel_to(port) as url:
        key_page = _go_public(url)
        # A tunnel's address may change at each start, and a browser keeps its rooms by address.
        print(f"On this computer, use http://localhost:{port}{key_page}", flush=True)
        _run_streamlit(LOOPBACK, port, key_page)
    os._exit(0)


def serve_behind_proxy(port: int, url: str) -> None:
    _check(LOOPBACK, port)
    _go_public(url)
    print(f"Point the proxy at http://{LOOPBACK}:{port}", flush=True)
    _serve(LOOPBACK, port, None)


def _go_public(url: str) -> str:
    """Prints the links, and returns the page that gives the server key."""
    os.environ[URL_VARIABLE] = url = url.rstrip("/")
    key_page = f"/class?{urlencode({'key': server_key.issue()})}"
    segno.make(f"{url}/class").terminal(compact=True)
    print(f"Players anywhere open {url}/class  (Ctrl-C stops the server)")
    print(f"Keep this link private. Whoever opens it can make rooms: {url}{key_page}")
    return key_page


def _check(address: str, port: int) -> None:
    try:
        socket.create_server((address, port)).close()
    except OSError:
        raise InvalidInput(f"Port {port} is in use or not allowed. Choose another with --port.") from None
    with reading():  # a database that cannot be opened is better reported here than on every page
        pass


def _serve(address: str, port: int, first_page: str | None) -> None:
    _run_streamlit(address, port, first_page)
    os._exit(0)  # everything is saved, and a thread that is compiling a solver cannot be interrupted


def _run_streamlit(address: str, port: int, first_page: str | None) -> None:
    from streamlit.web import cli

    has_screen = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if first_page and has_screen:
        threading.Thread(target=_open_when_ready, args=(port, first_page), daemon=True).start()
    options = {"server.address": address, "server.port": port, "logger.hideWelcomeMessage": "true"}
    if url := public_url():  # so that its WebSocket is accepted even if the proxy changes the host name
        options["browser.serverAddress"] = urlsplit(url).hostname
    arguments = ["run", str(APP), *(f"--{name}={value}" for name, value in options.items())]
    with cli.main.make_context("streamlit", arguments) as context, suppress(KeyboardInterrupt):
        cli.main.invoke(context)


def _open_when_ready(port: int, page: str) -> None:
    while True:
        time.sleep(0.1)
        with socket.socket() as probe:
            if probe.connect_ex((LOOPBACK, port)) == 0:
                break
    webbrowser.open(f"http://localhost:{port}{page}")
