"""One of many browsers in a load test. Like a real one, it also holds a socket to Streamlit open."""

import asyncio
import gzip
import json
import time
from contextlib import closing
from urllib.parse import urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from tests.wire import Tab


class Phone(Tab):
    def __init__(self, url, token=None):
        super().__init__(token)
        self.server, self.socket = urlsplit(url), None

    async def open(self, address):
        await self.close()
        self.address, self.version = address, None
        stream = f"ws://{self.server.netloc}/_stcore/stream"
        self.socket = await connect(
            stream, subprotocols=["streamlit"], proxy=None, open_timeout=60, ping_interval=None
        )
        first_run = BackMsg()
        first_run.rerun_script.page_name = address.partition("?")[0]
        await self.socket.send(first_run.SerializeToString())
        while not ForwardMsg.FromString(await self.socket.recv()).HasField("script_finished"):
            pass
        await self.exchange()

    async def close(self):
        if self.socket:
            await self.socket.close()

    async def exchange(self, *commands):
        body = json.dumps(self.message(self.address, map(self.number, commands)) | {"version": self.version})
        while (answer := await self._post(body)) is None:
            await asyncio.sleep(1.5)
        self.page, self.version = answer["html"] or self.page, answer["version"]
        self.address, self.poll_seconds = answer["address"], answer["poll"]

    async def poll_until(self, moment):
        while self.poll_seconds and time.monotonic() + self.poll_seconds < moment:
            await asyncio.sleep(self.poll_seconds)
            await self.exchange()
        await asyncio.sleep(moment - time.monotonic())

    async def _post(self, body):
        reader, writer = await asyncio.open_connection(self.server.hostname, self.server.port)
        with closing(writer):
            headers = f"Host: {self.server.netloc}\r\nAccept-Encoding: gzip\r\nContent-Length: {len(body)}"
            writer.write(f"POST /parts/exchange HTTP/1.0\r\n{headers}\r\n\r\n{body}".encode())
            head, _blank_line, content = (await reader.read()).partition(b"\r\n\r\n")
        if head.split()[1] != b"200":
            return None
        return json.loads(gzip.decompress(content) if b"gzip" in head else content)
