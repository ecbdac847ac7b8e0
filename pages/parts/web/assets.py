"""Serves the scripts and style sheets that sit beside the Python which uses them."""

from pathlib import Path

import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

PARTS = Path(__file__).parent.parent
# Browsers resolve this against the page's address, so it also works under a proxy's prefix.
FOLDER = "parts"
TYPES = {".js": "text/javascript", ".css": "text/css"}
FILES = {
    path.relative_to(PARTS).as_posix(): path for path in sorted(PARTS.rglob("*")) if path.suffix in TYPES
}
STYLE_SHEETS = sorted(
    (name for name in FILES if name.endswith(".css")), key=lambda name: not name.startswith("web/")
)


def route() -> Route:
    return Route(address("{name:path}"), _serve)


def address(path: str) -> str:
    prefix = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    return f"{prefix}/{FOLDER}/{path}"


def loader(script: str) -> str:
    """A component's whole JavaScript. Streamlit resends it with every repaint, so it only names the real one."""
    return f"""export default async (component) =>
        (await import(new URL("{FOLDER}/{script}", location.href))).default(component)"""


async def _serve(request: Request) -> Response:
    path = FILES.get(request.path_params["name"])
    if path is None:
        return Response(status_code=404)
    return FileResponse(path, media_type=TYPES[path.suffix], headers={"Cache-Control": "no-cache"})
