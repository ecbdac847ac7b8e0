"""A browser without the browser: it speaks to the server as the page's scripts do."""

import asyncio
import gzip
import html
import json
import re
import secrets
from contextlib import closing, suppress
from urllib.parse import urlsplit

from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

RESEND_SECONDS = 1  # as in outbox.js
LEGAL_TAP = re.compile(r'data-move="([^"]*)" aria-disabled="false"')


class Phone:
    def __init__(self):
        self.token, self.tab, self.numbered = secrets.token_hex(24), secrets.token_hex(6), 0
        self.socket = None

    async def open(self, url, page, query=""):
        await self.close()
        self.page, self.query, self.surfaces, self.states = page, query, {}, {}
        self.url, self.heard, self.page_hash = url, asyncio.Event(), ""
        address = f"{url.replace('http', 'ws')}/_stcore/stream"
        self.socket = await connect(
            address,
            subprotocols=["streamlit"],
            max_size=None,
            proxy=None,
            open_timeout=60,
            ping_interval=None,
        )
        self.listening = asyncio.create_task(self._listen())
        await self._rerun()
        visitor = await self.until(lambda: self.surfaces.get("visitor"))
        self.states[visitor["id"]] = {"browser": {"token": self.token, "languages": ["en"]}}
        await self._rerun()

    async def close(self):
        if self.socket:
            await self.socket.close()
            await asyncio.gather(self.listening, return_exceptions=True)

    async def until(self, condition):
        while not (met := condition()):
            if self.listening.done():
                raise ConnectionError("the server has gone")
            self.heard.clear()
            await self.heard.wait()
        return met

    async def surface(self, prefix):
        """The name of the latest surface that starts with this, once there is one."""
        return await self.until(
            lambda: next((name for name in reversed(self.surfaces) if name.startswith(prefix)), None)
        )

    def shows(self, name):
        return self.surfaces[name]["html"]

    def legal_taps(self, name):
        moves = (json.loads(html.unescape(move)) for move in LEGAL_TAP.findall(self.shows(name)))
        return [move for move in moves if move["kind"] == "play"]

    def number(self, kind, value=None, stamp=None):
        self.numbered += 1
        return {"number": self.numbered, "kind": kind, "value": value, "stamp": stamp}

    async def deliver(self, name, move, done=None):
        """Send a numbered move, and resend it until the repaint that acknowledges it."""
        done = done or (lambda: self.surfaces[name]["acknowledged"] == [self.tab, move["number"]])
        patience = RESEND_SECONDS
        while not done():
            await self._send(name, [move])
            with suppress(TimeoutError):
                await asyncio.wait_for(self.until(done), patience)
            patience = min(2 * patience, 4)

    async def join(self, nickname):
        move = self.number("join", {"nickname": nickname})
        await self.deliver(
            await self.surface("joining"),
            move,
            lambda: any(name.startswith("round-") for name in self.surfaces),
        )

    async def poll(self, name):
        await self._send(name, [])

    async def _send(self, name, moves):
        batch, surface = {"tab": self.tab, "moves": moves}, self.surfaces[name]
        if "ticket" in surface and (data := await self._post(f"/parts/express/{surface['ticket']}", batch)):
            self.surfaces[name] |= data
        else:
            await self._rerun(surface, {"event": "moves", "value": batch})

    async def _post(self, path, batch):
        address, body = urlsplit(self.url), json.dumps(batch)
        reader, writer = await asyncio.open_connection(address.hostname, address.port)
        with closing(writer):
            headers = f"Host: {address.netloc}\r\nAccept-Encoding: gzip\r\nContent-Length: {len(body)}"
            writer.write(f"POST {path} HTTP/1.0\r\n{headers}\r\n\r\n{body}".encode())
            head, _blank_line, content = (await reader.read()).partition(b"\r\n\r\n")
        with suppress(ValueError, EOFError):  # no answer, or one cut off
            return json.loads(gzip.decompress(content) if b"gzip" in head else content)

    async def _rerun(self, surface=None, trigger=None):
        message = BackMsg()
        rerun = message.rerun_script
        rerun.page_name, rerun.query_string = self.page, self.query
        rerun.page_script_hash = self.page_hash
        for widget, value in self.states.items():
            rerun.widget_states.widgets.add(id=widget, json_value=json.dumps(value))
        if surface:
            rerun.fragment_id = surface["fragment"]
            rerun.widget_states.widgets.add(
                id=_make_trigger_id(surface["id"], "events"), json_trigger_value=json.dumps([trigger])
            )
        await self.socket.send(message.SerializeToString())

    async def _listen(self):
        try:
            async for frame in self.socket:
                message = ForwardMsg.FromString(frame)
                if message.HasField("page_info_changed"):
                    self.query = message.page_info_changed.query_string
                self.page_hash = message.navigation.page_script_hash or self.page_hash
                component = message.delta.new_element.bidi_component
                if component.id:
                    data = json.loads(component.json)
                    self.surfaces[data.get("name", "visitor")] = data | {
                        "id": component.id,
                        "fragment": message.delta.fragment_id,
                    }
                    self.heard.set()
        finally:
            self.heard.set()
