"""Sends a streaming response. It borrows a thread for one piece at a time, so a paused one holds none."""

import asyncio
import logging
from collections.abc import Iterator

from django.core.exceptions import PermissionDenied
from django.http import StreamingHttpResponse

from gndt.server.messages import Receive, Refused, Send, disconnection, end, head, part, send_whole
from gndt.server.threads import Threads

log = logging.getLogger(__name__)

PIECE = 64 * 1024
# Each holds a page of entries in memory for as long as its reader dawdles.
MOST_AT_ONCE = 128


class Downloads:
    def __init__(self, threads: Threads) -> None:
        self._threads = threads
        self._open = 0

    async def serve(
        self, response: StreamingHttpResponse, with_body: bool, receive: Receive, send: Send
    ) -> None:
        gone = asyncio.create_task(disconnection(receive))
        pieces = _pieces(iter(response if with_body else ()))
        self._open += 1
        crowded = self._open > MOST_AT_ONCE
        begun = False
        try:
            piece = await self._next(pieces)
            if crowded and len(piece) == PIECE:
                await send_whole(
                    Refused(503, "Too many downloads are under way. Try again soon.").response, send
                )
                return
            await send(head(response))
            begun = True
            while piece and not gone.done():
                await send(part(piece))
                piece = await self._next(pieces)
            await send(end())
        except PermissionDenied as refusal:
            if begun:  # uvicorn closes the connection of an unfinished answer, so the client sees the cut.
                log.info("A download was broken off, because its reader has lost access")
            else:
                await send_whole(Refused(403, str(refusal)).response, send)
        finally:
            self._open -= 1
            gone.cancel()
            await self._threads.run(response.close)

    async def _next(self, pieces: Iterator[bytes]) -> bytes:
        async with self._threads.lane("downloads"):
            return await self._threads.query(next, pieces, b"")


def _pieces(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """In even sizes: the server copies whatever it is given, and keeps the copy until it has been read."""
    piece = b""
    for chunk in chunks:
        rest = memoryview(chunk)
        while rest:
            room = PIECE - len(piece)
            piece, rest = piece + rest[:room], rest[room:]
            if len(piece) == PIECE:
                yield piece
                piece = b""
    yield piece
