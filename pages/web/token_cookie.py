"""Keeps a copy of the browser's token in a cookie, which Safari does not erase after seven days unused.

The cookie never authorises anything. It only gives the token back to a page of this site.
"""

import re
import secrets

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from pages.web import assets

TOKEN_PATTERN = "^[0-9a-f]{48}$"
# Another site's page cannot add a header without the server's consent, which is never given.
HEADER = "Parlour-Token"
KEEP_SECONDS = 400 * 86_400  # the longest that browsers allow


def route() -> Route:
    return Route(assets.path("token"), _serve, methods=["POST"])


async def _serve(request: Request) -> Response:
    if HEADER not in request.headers:
        return Response(status_code=403)
    name = f"parlour-token-{request.url.port or 0}"  # a cookie is shared by all the ports of a host
    known = (request.headers[HEADER], request.cookies.get(name, ""))
    token = next((token for token in known if re.match(TOKEN_PATTERN, token)), secrets.token_hex(24))
    response = PlainTextResponse(token, headers={"Cache-Control": "no-store"})
    is_https = request.headers.get("Origin", "").startswith("https:")
    # With no path, the browser uses this route's folder, under whatever prefix a proxy adds.
    response.set_cookie(
        name, token, KEEP_SECONDS, path=None, secure=is_https, httponly=True, samesite="strict"
    )
    return response
