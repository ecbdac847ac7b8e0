"""The HTML that a page's address gives: Streamlit's own, with a link preview and a check of the browser."""

import re
from collections.abc import Callable, Mapping
from importlib.resources import files

from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from core.i18n import speak
from pages.web import assets
from pages.web.templates import render
from pages.web.visit import Page

STREAMLIT_HTML = (files("streamlit") / "static" / "index.html").read_text(encoding="utf-8")
STREAMLIT_TITLE = "<title>Streamlit</title>"
STREAMLIT_NOSCRIPT = re.compile("<noscript>.*</noscript>", re.DOTALL)


def html_for(page: Page, query: Mapping[str, str]) -> str:
    head = render("web/head.html", page=page, preview=page.preview(query))
    before, after = STREAMLIT_NOSCRIPT.split(STREAMLIT_HTML)
    return before.replace(STREAMLIT_TITLE, head) + str(render("web/browser_check.html")) + after


def with_previews(pages: Mapping[str, Page]) -> Middleware:
    def wrap(app: ASGIApp) -> Callable[[Scope, Receive, Send], object]:
        page_path = re.compile(re.escape(assets.prefix()) + "/([^/.]*)")

        async def serve(scope: Scope, receive: Receive, send: Send) -> None:
            if scope.get("method") != "GET" or not (found := page_path.fullmatch(scope["path"])):
                return await app(scope, receive, send)
            request = Request(scope)
            speak(request.headers.get("accept-language", "").split(","))
            html = await run_in_threadpool(html_for, pages.get(found[1], pages[""]), request.query_params)
            return await HTMLResponse(html, headers={"Cache-Control": "no-cache"})(scope, receive, send)

        return serve

    return Middleware(wrap)  # type: ignore[arg-type]
