"""Share links. A link carries the whole puzzle, so it opens on any server and outlives any generator."""

import base64
import json
import zlib

from core.contract.errors import InvalidInput
from core.contract.game import Plan
from core.contract.schema import Instance
from core.games import game_of, instance_from
from core.i18n import _
from core.puzzles.files import parse_json

FORMAT = "1"  # then URL-safe base64, unpadded, of zlib-compressed JSON: [instance, plan or null]
MAX_CHARACTERS = 30_000  # browsers and the server take somewhat more in an address
MAX_JSON_BYTES = 1_000_000


def pack(instance: Instance, plan: Plan | None = None) -> str:
    content = json.dumps([instance.to_json(), plan and list(plan)], separators=(",", ":")).encode()
    token = FORMAT + base64.urlsafe_b64encode(zlib.compress(content, 9)).decode().rstrip("=")
    if len(token) > MAX_CHARACTERS or len(content) > MAX_JSON_BYTES:
        raise InvalidInput(_("This puzzle is too large for a link. Download it and send the file."))
    return token


def unpack(token: str) -> tuple[Instance, Plan | None]:
    """The puzzle, and the legal plan to beat if there is one."""
    if len(token) > MAX_CHARACTERS:
        raise InvalidInput(_("This link is too long to be one of ours."))
    damaged = InvalidInput(_("This link is incomplete or damaged. Ask for it again, and copy all of it."))
    inflater = zlib.decompressobj()
    try:
        content = inflater.decompress(base64.urlsafe_b64decode(token[1:] + "=="), MAX_JSON_BYTES + 1)
        data, steps = parse_json(content.decode())
    except (ValueError, TypeError, zlib.error):
        raise damaged from None
    if not token.startswith(FORMAT) or not inflater.eof:
        raise damaged
    instance = instance_from(data)
    if not steps:
        return instance, None
    plan = game_of(instance).read_plan(steps)
    game_of(instance).referee(instance, plan)
    return instance, plan
