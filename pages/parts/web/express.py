"""A surface for a whole class at once, whose moves skip Streamlit's rerun and so cost half as much.

The page hands the browser a secret ticket for a plain HTTP route, which calls the same `paint`.
Whenever the route cannot answer, after a restart for instance, the browser goes through Streamlit
instead, and gets a new ticket.
"""

import asyncio
import secrets
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import streamlit as st
from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from core.contract.errors import ParlourError
from core.play.moves import Move
from core.puzzles.files import parse_json
from pages.parts.web import assets
from pages.parts.web.surface import Inbox, mount, painting, sent_to


class Picture(NamedTuple):
    html: Markup
    script: str | None
    poll_seconds: float


# Takes the new moves, and gives None if the whole page must rerun. It may not call Streamlit.
Paint = Callable[[list[Move]], Picture | None]

MAX_REQUEST_BYTES = 100_000

# With more threads competing for the GIL, the one that holds the database crawls, and all queue behind it.
_painters = ThreadPoolExecutor(2, "express")


class Lane:
    def __init__(self, key: str, paint: Paint) -> None:
        self.inbox, self.paint = Inbox(key), paint
        self.ticket, self.version = secrets.token_urlsafe(24), 0
        self.context, self.lock = copy_context(), threading.Lock()

    def answer(self, batch: object) -> dict[str, Any] | None:
        with self.lock:
            with self.inbox.receiving(batch) as moves:
                picture = self.context.run(self.paint, moves)
            if picture is None:
                return None
            self.version += 1
            data = self.context.run(painting, self.inbox, *picture)
            return data | {"ticket": self.ticket, "version": self.version}


# A lane lives as long as its Streamlit session holds it.
_lanes: WeakValueDictionary[str, Lane] = WeakValueDictionary()


def express_surface(key: str, paint: Paint) -> None:
    lane = st.session_state["lane"] = Lane(key, paint)
    _lanes[lane.ticket] = lane
    mount(lane.answer(sent_to(key)) or st.rerun())


def route() -> Route:
    return Route(assets.address("express/{ticket}"), _serve, methods=["POST"])


async def _serve(request: Request) -> Response:
    lane = _lanes.get(request.path_params["ticket"])
    if lane and int(request.headers.get("content-length", MAX_REQUEST_BYTES)) < MAX_REQUEST_BYTES:
        with suppress(ParlourError):  # Streamlit will meet the same fault, and show it
            batch = parse_json((await request.body()).decode(errors="replace"))
            if data := await asyncio.wrap_future(_painters.submit(lane.answer, batch)):
                return JSONResponse(data)
    return Response(status_code=204)
