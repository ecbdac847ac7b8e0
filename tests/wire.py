"""A browser tab without the browser: the messages that the page's scripts send, and the answers."""

import html
import json
import re
import secrets
import time
import urllib.request

from core.commands.delivery import Envelope, deliver
from core.hosting.limits import Caller
from core.puzzles.puzzle import digest
from pages.menu import PAGES
from pages.web.route import Message, draw
from pages.web.visit import BACKGROUND_POLL_SECONDS

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Refused(Exception):
    pass


class Tab:
    """Tabs with the same token are on one device."""

    def __init__(self, token=None, address=None):
        self.token, self.sender, self.numbered = token or secrets.token_hex(24), secrets.token_hex(12), 0
        self.caller = Caller(digest(self.token), address or secrets.token_hex())
        self.device = self.caller.device

    def number(self, command):
        self.numbered += 1
        fields = command if isinstance(command, dict) else command.model_dump(mode="json")
        return {"sender": self.sender, "number": self.numbered, "command": fields}

    def message(self, address=None, envelopes=(), state=None):
        where = {"site": "http://127.0.0.1/", "address": address, "state": state or {}}
        return {"token": self.token, "commands": list(envelopes), **where}

    def do(self, *commands):
        """In this process."""
        for command in commands:
            if refusal := deliver(self.caller, Envelope(**self.number(command))):
                raise Refused(refusal)

    def open(self, address, **state):
        """What that address shows, once any job that it waits for has ended. In this process."""
        while True:
            self.visit, drawn = draw(PAGES, Message(**self.message(address, state=state)), self.caller)
            if (self.visit.poll_seconds or 1) > BACKGROUND_POLL_SECONDS:
                return drawn
            time.sleep(0.05)


def post(url, message):
    with DIRECT.open(f"{url}/parts/exchange", json.dumps(message).encode(), timeout=60) as response:
        return json.load(response)


def actions(page, on="action", followed_by=""):
    return [
        json.loads(html.unescape(found)) for found in re.findall(f'data-{on}="([^"]*)"{followed_by}', page)
    ]


def legal_moves(page):
    enabled = actions(page, followed_by=' aria-disabled="false"')
    return [action["move"] for action in enabled if "move" in action]


def text_of(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page)).split())
