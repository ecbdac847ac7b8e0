"""The entry: the menu, the routes, start-up and shut-down."""

import ctypes
import gc
import platform
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from uvicorn.protocols.http import h11_impl

from core.classroom.timekeeper import keeping_time
from core.hosting.machine import keep_accepting_connections, raise_open_file_limit
from core.i18n import _
from core.solving.queue import QUEUE
from core.solving.warm import warming
from pages.menu import PAGES
from pages.web import assets, route, shell, token_cookie
from pages.web.first_page import with_previews

ICON = Path(__file__).parent / "pages" / "web" / "icon.svg"
M_MMAP_THRESHOLD = -3  # from malloc.h
MAX_REQUEST_HEAD_BYTES = 2**16


def main() -> None:
    st.set_page_config(page_icon=str(ICON), layout="wide")
    st.logo(str(ICON))
    shell.mount_surface()
    menu = [shell.streamlit_page(address, _(page.title), page.in_menu) for address, page in PAGES.items()]
    st.navigation(menu, position="top").run()


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    raise_open_file_limit()
    keep_accepting_connections()
    # Many short requests share this process: let each finish its turn, and keep each collection short.
    sys.setswitchinterval(0.015)
    gc.set_threshold(5000)
    if platform.libc_ver()[0] == "glibc":  # or each thread's heap would keep the solvers' freed tables
        ctypes.CDLL(None).mallopt(M_MMAP_THRESHOLD, 2**20)
    # Streamlit has no option for this, and the usual 16 KB is too little for a long link.
    h11_impl.DEFAULT_MAX_INCOMPLETE_EVENT_SIZE = MAX_REQUEST_HEAD_BYTES
    with warming(), keeping_time():
        yield
    QUEUE.stop_all()


app = st.App(
    main,
    lifespan=lifespan,
    routes=[route.route(PAGES), token_cookie.route(), assets.route()],
    middleware=[shell.NO_ERROR_DIALOGS, with_previews(PAGES)],
)
