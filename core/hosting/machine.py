"""What differs between the computers that a server runs on."""

import asyncio
import socket
import sys
from collections.abc import Awaitable, Callable
from typing import Any

OPEN_FILES = 10240  # the most that every macOS allows
ACCEPT_PAUSE_SECONDS = 0.01


def raise_open_file_limit() -> None:
    """A phone holds up to seven connections, and macOS starts a program with room for 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if soft < OPEN_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(OPEN_FILES, hard), hard))


def keep_accepting_connections() -> None:
    """On Windows, asyncio stops listening for good if one client leaves while it is being accepted.

    That is CPython's issue 93821. The other event loop is no way out, since it holds only 512 sockets.
    """
    if proactor := getattr(asyncio.get_running_loop(), "_proactor", None):
        accept = proactor.accept
        proactor.accept = lambda listener: asyncio.create_task(accept_next(accept, listener))


async def accept_next(accept: Callable[[socket.socket], Awaitable[Any]], listener: socket.socket) -> Any:
    while True:
        try:
            return await accept(listener)
        except OSError:
            if listener.fileno() == -1:  # the server has closed it
                raise
            await asyncio.sleep(ACCEPT_PAUSE_SECONDS)
