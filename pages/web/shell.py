"""Streamlit's part: the menu, the theme, and the component that holds the surface on which pages are drawn."""

from functools import cache
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from core.i18n import LANGUAGES, language

LOADER = """export default async (component) =>
    (await import(new URL("parts/web/surface.js", location.href))).default(component)"""


def mount_surface() -> None:
    """Outside the pages, so that it stays while they change. It tells Streamlit only the menu's language."""
    spoken = _surface()(key="surface", on_language_change=lambda: None).get("language")
    language.set(spoken if spoken in list(LANGUAGES) else "en")


def streamlit_page(address: str, title: str, in_menu: bool) -> Any:
    def name_the_tab() -> None:
        st.set_page_config(page_title=f"{title} · Parlour" if address else title)

    visibility: Any = "visible" if in_menu else "hidden"
    return st.Page(
        name_the_tab, title=title, url_path=address or None, default=not address, visibility=visibility
    )


def listening_address() -> str:
    return st.get_option("server.address")


@cache
def _surface() -> Any:
    return st.components.v2.component("surface", js=LOADER, isolate_styles=False)


def _without_error_dialogs(app: ASGIApp) -> ASGIApp:
    """Streamlit would cover the board while the server is away. Its host settings can switch that off."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        is_asked = scope.get("path", "").endswith("/_stcore/host-config")
        settings = (
            {"allowedOrigins": st.get_option("client.allowedOrigins"), "blockErrorDialogs": True}
            if is_asked
            else None
        )
        await (JSONResponse(settings) if settings else app)(scope, receive, send)

    return serve


NO_ERROR_DIALOGS = Middleware(_without_error_dialogs)
