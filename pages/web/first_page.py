"""The HTML that a page's address gives: Streamlit's own, with a title and a description for link previews."""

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


def html_for(page: Page, query: Mapping[str, str]) -> str:
    return STREAMLIT_HTML.replace(
        STREAMLIT_TITLE, render("web/head.html", page=page, preview=page.preview(query))
    )


def with_previews(pages: Mapping[str, Page]) -> Middleware:
    def wrap(app: ASGIApp) -> Callable[[Scope, Receive, Send], object]:
        by_path = {f"{assets.prefix()}/{address}": page for address, page in pages.items()}

        async def serve(scope: Scope, receive: Receive, send: Send) -> None:
            if scope.get("method") != "GET" or scope["path"] not in by_path:
                return await app(scope, receive, send)
            request = Request(scope)
            speak(request.headers.get("accept-language", "").split(","))
            html = await run_in_threadpool(html_for, by_path[scope["path"]], request.query_params)
            return await HTMLResponse(html, headers={"Cache-Control": "no-cache"})(scope, receive, send)

        return serve

    return Middleware(wrap)  # type: ignore[arg-type]
