"""Serves the scripts and style sheets that sit beside the Python which uses them, and Plotly's script."""

import gzip
from functools import cache
from importlib.resources import files
from pathlib import Path
from zlib import crc32

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

PAGES = Path(__file__).parent.parent
STYLES = "web/all.css"
SOURCES = {
    **{script.relative_to(PAGES).as_posix(): [script] for script in PAGES.rglob("*.js")},
    STYLES: sorted(PAGES.rglob("*.css"), key=lambda sheet: (sheet.parent.name != "web", sheet)),
    "web/plotly.js": [Path(str(files("plotly") / "package_data" / "plotly.min.js"))],
}


def route() -> Route:
    return Route(path("{name:path}"), _serve)


def path(name: str) -> str:
    return f"{prefix()}/parts/{name}"


def prefix() -> str:
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


@cache
def _packed(name: str) -> tuple[bytes, str]:
    content = b"".join(source.read_bytes() for source in SOURCES[name])
    return gzip.compress(content, 6), f'"{crc32(content)}"'


def _serve(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in SOURCES:
        return Response(status_code=404)
    content, tag = _packed(name)
    headers = {"Cache-Control": "no-cache", "ETag": tag}
    if request.headers.get("If-None-Match") == tag:
        return Response(status_code=304, headers=headers)
    kind = "text/css" if name == STYLES else "text/javascript"
    return Response(content, media_type=kind, headers=headers | {"Content-Encoding": "gzip"})
