"""Starts a program that carries a public HTTPS address to a port on loopback."""

import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from core.contract.errors import InvalidInput


class Tunnel(NamedTuple):
    arguments: str
    address_line: str  # a pattern for the line of its output that gives the address


TUNNELS = {
    "cloudflared": Tunnel(
        "tunnel --no-autoupdate --url http://127.0.0.1:{port}", r"\| +(https://[\w-]+\.trycloudflare\.com) "
    ),
    "tailscale": Tunnel("funnel {port}", r"^(https://[\w.-]+\.ts\.net)/?$"),
}
NONE_INSTALLED = """--public needs one of these programs on the PATH:
  cloudflared (no account)  https://github.com/cloudflare/cloudflared/releases
      or: brew install cloudflared    or: winget install Cloudflare.cloudflared
  tailscale (an account; the address stays the same)  https://tailscale.com/download
With any other tunnel, use --public-url."""


@contextmanager
def tunnel_to(port: int) -> Iterator[str]:
    """Gives the public address. The tunnel ends with the block."""
    name, program = next(((name, path) for name in TUNNELS if (path := shutil.which(name))), ("", ""))
    if not program:
        raise InvalidInput(NONE_INSTALLED)
    print(f"Starting {name}…", flush=True)
    process = subprocess.Popen(
        [program, *TUNNELS[name].arguments.format(port=port).split()],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    assert process.stdout
    try:
        address = _address_in(process.stdout, name)
        threading.Thread(target=_report_faults, args=(process.stdout, name), daemon=True).start()
        yield address
    finally:
        process.terminate()


def _address_in(output: Iterable[str], name: str) -> str:
    for line in output:
        if found := re.search(TUNNELS[name].address_line, line):
            return found[1]
        print(line, end="", file=sys.stderr)  # it may be asking the user to sign in
    raise InvalidInput(f"{name} ended without giving an address. Its own words are above.")


def _report_faults(output: Iterable[str], name: str) -> None:
    """It must be read to the end, or the program would stop at a full pipe."""
    for line in output:
        if " ERR " in line:
            print(line, end="", file=sys.stderr)
    print(f"{name} has ended, so the public address no longer works.", file=sys.stderr)
