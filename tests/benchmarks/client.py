"""A signed-in connection that costs far less than the server it times."""

import asyncio
import gzip
import time
from urllib.parse import urlencode

import httptools

from tests.server import new_token
from tests.site.wire import request_head

HTMX = {"HX-Request": "true"}


class Line(asyncio.Protocol):
    """Each request gives the seconds that it took, and fails on any status but the expected one."""

    @classmethod
    async def open(cls, site, username=None):
        _, line = await asyncio.get_running_loop().create_connection(cls, "127.0.0.1", site.port)
        line.cookies, line.port = site.cookies(username), site.port
        return line

    def connection_made(self, transport):
        self.transport, self.parser, self.done = transport, httptools.HttpResponseParser(self), None

    def connection_lost(self, error):
        if self.done and not self.done.done():
            self.done.set_exception(ConnectionError("The server hung up"))

    def data_received(self, data):
        self.parser.feed_data(data)

    def on_header(self, name, value):
        self.headers[name.lower()] = value

    def on_body(self, body):
        self.size += len(body)
        if self.size < 20_000_000:
            self.pieces.append(body)

    def on_message_complete(self):
        self.done.set_result(time.perf_counter())

    @property
    def text(self):
        body = b"".join(self.pieces)
        return (gzip.decompress(body) if b"content-encoding" in self.headers else body).decode()

    async def request(self, method, path, body=b"", headers=None, status=200):
        loop = asyncio.get_running_loop()
        if self.transport.is_closing():
            await loop.create_connection(lambda: self, "127.0.0.1", self.port)
        self.headers, self.pieces, self.size, self.done = {}, [], 0, loop.create_future()
        headers = {"Accept-Encoding": "gzip", "Content-Length": len(body), **(headers or {})}
        message = request_head(method, path, self.cookies, headers) + body
        start = time.perf_counter()
        self.transport.write(message)
        end = await asyncio.wait_for(self.done, 1800)
        assert self.parser.get_status_code() == status, (
            f"{path}: {self.parser.get_status_code()} {self.text[:2000]}"
        )
        return end - start

    def get(self, path, headers=None):
        return self.request("GET", path, headers=headers)

    def post(self, path, data, headers=HTMX, status=200):
        headers = {"Content-Type": "application/x-www-form-urlencoded", **headers}
        return self.request("POST", path, urlencode(data, doseq=True).encode(), headers, status)

    def comment(self, slug, text):
        return self.post(f"/games/{slug}/comments/", {"text": text, "token": new_token()})

    def floor(self):
        return self.post("/floor/", {"text": "Firing Rifle at Bo x3", "token": new_token()})
