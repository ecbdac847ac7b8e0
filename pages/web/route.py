"""The one route. A tab sends its unanswered commands and its address, and gets back the page to show."""

import asyncio
import json
import logging
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from datetime import UTC, tzinfo
from typing import Annotated, Any
from urllib.parse import parse_qsl, quote
from zoneinfo import ZoneInfo

from pydantic import Field
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from core.classroom.identity import identified
from core.commands.delivery import Envelope, apology, deliver
from core.contract.errors import InvalidInput, ParlourError
from core.contract.schema import Model, validate
from core.hosting.limits import Caller
from core.hosting.network import arriving_from
from core.i18n import LANGUAGES, _, language, speak
from core.puzzles.files import parse_json
from core.puzzles.puzzle import digest
from core.store.database import StorageFault, reading
from pages.web import assets
from pages.web.templates import render
from pages.web.token_cookie import TOKEN_PATTERN
from pages.web.visit import Download, Page, Unchanged, Visit

MAX_REQUEST_BYTES = 16_000_000  # an upload, in base64, and a large draft in the editor
MAX_COMMANDS = 100
PATIENCE_SECONDS = 0.3  # most jobs end within this, and then appear without a flash of "working"

# With many more threads competing for the GIL, the one that holds the database crawls.
_threads = ThreadPoolExecutor(4, "route")


class Message(Model):
    token: Annotated[str, Field(pattern=TOKEN_PATTERN)]
    languages: tuple[str, ...] = ()  # the most wanted first
    zone: str = ""
    site: str
    address: str | None = None  # none when the tab is about to leave, and needs no page
    state: dict[str, Any] = Field(default_factory=dict)
    version: str | None = None
    commands: Annotated[tuple[Envelope, ...], Field(max_length=MAX_COMMANDS)] = ()


def route(pages: Mapping[str, Page]) -> Route:
    async def serve(request: Request) -> Response:
        try:
            if int(request.headers.get("content-length", MAX_REQUEST_BYTES)) >= MAX_REQUEST_BYTES:
                raise InvalidInput(_("That is too large to send."))
            message = validate(Message, parse_json((await request.body()).decode(errors="replace")))
            return await _answer(pages, message, arriving_from(request.client.host if request.client else ""))
        except StorageFault as fault:  # the tab keeps its commands, and sends them again
            return PlainTextResponse(str(fault), 503)
        except (InvalidInput, ClientDisconnect) as fault:
            return PlainTextResponse(str(fault).encode(errors="replace"), 422)

    return Route(assets.path("exchange"), serve, methods=["POST"])


async def _answer(pages: Mapping[str, Page], message: Message, client_address: str) -> Response:
    speak(message.languages)
    caller = Caller(digest(message.token), client_address, _zone_named(message.zone))

    def work() -> tuple[list[str | None], Visit, str | Download | None]:
        refusals = [deliver(caller, envelope) for envelope in message.commands]
        return refusals, *draw(pages, message, caller)

    refusals, visit, drawn = await asyncio.wrap_future(_threads.submit(copy_context().run, work))
    if visit.awaited:
        job = asyncio.wrap_future(visit.awaited.future)
        job.add_done_callback(asyncio.Future.exception)  # the view reports a fault, so asyncio need not
        await asyncio.wait([job], timeout=PATIENCE_SECONDS)
        if (
            job.done() or visit.version is None
        ):  # a view with a version is too costly to draw for progress alone
            again = _threads.submit(copy_context().run, draw, pages, message, caller)
            visit, drawn = await asyncio.wrap_future(again)
    if isinstance(drawn, Download):
        return Response(
            drawn.content, media_type="application/octet-stream", headers={"File-Name": quote(drawn.name)}
        )
    answer = {
        "refusals": refusals,
        "html": drawn,
        "address": visit.link(),
        "poll": visit.poll_seconds,
        "remember": visit.remembered,
        "version": visit.version,
    }
    return Response(
        json.dumps(answer, ensure_ascii=False).encode(errors="replace"), media_type="application/json"
    )


def draw(pages: Mapping[str, Page], message: Message, caller: Caller) -> tuple[Visit, str | Download | None]:
    name, _mark, query = (message.address or "").partition("?")
    given = {key: value.replace("\0", "") for key, value in parse_qsl(query, keep_blank_values=True)}
    with reading() as session:
        caller = identified(session, caller)
    page = name if name in pages else ""
    visit = Visit(caller, message.site, page, given, message.state, message.version, message.token)
    if message.address is None:
        return visit, None
    try:
        body = pages[visit.page].view(visit)
    except Unchanged:
        return visit, None
    except StorageFault:
        raise
    except Exception as fault:
        if not isinstance(fault, ParlourError):
            logging.getLogger("parlour").exception("A view failed")
        visit.version = None
        body = render("web/fault.html", text=str(fault) if isinstance(fault, ParlourError) else apology())
    if isinstance(body, Download):
        return visit, body
    return visit, render("web/page.html", body=body, languages=LANGUAGES, language=language.get())


def _zone_named(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):  # some browsers hide theirs
        return UTC
