"""The entry: navigation, start-up and shut-down."""

import ctypes
import gc
import platform
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st

from core.i18n import _
from core.solving.queue import QUEUE
from core.solving.warm import warming
from pages.parts import visitor
from pages.parts.boards import BOARDS
from pages.parts.web import assets, express
from pages.parts.web.guard import guarded, notice

ICON = Path(__file__).parent / "pages" / "parts" / "web" / "icon.svg"
M_MMAP_THRESHOLD = -3  # from malloc.h


def main() -> None:
    st.set_page_config(page_icon=str(ICON), layout="wide")
    st.logo(str(ICON))
    known = visitor.recognise()
    pages = [
        st.Page("pages/home.py", title="Parlour", default=True),
        *(st.Page(f"pages/{name}.py", title=_(board.title)) for name, board in BOARDS.items()),
        st.Page("pages/lab.py", title=_("Solver lab")),
        st.Page("pages/classroom.py", title=_("Class"), url_path="class"),
        st.Page("pages/table.py", title=_("Table"), visibility="hidden"),
        st.Page("pages/my_games.py", title=_("My games"), url_path="my-games"),
    ]
    page = st.navigation(pages, position="top")
    if known:
        body, footer = st.container(key="page"), st.container(key="footer")
        with footer:
            visitor.language_switch()
        with body, guarded():
            page.run()


def apologise(fault: Exception) -> bool:
    """Streamlit has already logged it."""
    notice(_("Something went wrong on our side. Your saved games are safe; reload to go on."))
    return True


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # Many short reruns share this process: let each finish its turn, and keep each collection short.
    sys.setswitchinterval(0.015)
    gc.set_threshold(5000)
    if platform.libc_ver()[0] == "glibc":  # or each thread's heap would hoard the solvers' freed tables
        ctypes.CDLL(None).mallopt(M_MMAP_THRESHOLD, 2**20)
    with warming():
        yield
    QUEUE.stop_all()


app = st.App(main, lifespan=lifespan, routes=[express.route(), assets.route()], on_script_error=apologise)
