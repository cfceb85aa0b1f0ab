"""Reads a request's body from ASGI messages, and writes a response as them."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import IO, Any

from django.conf import settings
from django.http import HttpResponse, HttpResponseBase

Scope = dict[str, Any]
Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

BODY_SECONDS = 120


class Refused(Exception):
    """A request that is answered without reaching Django."""

    def __init__(self, status: int, reason: str) -> None:
        self.response = HttpResponse(reason, status=status, content_type="text/plain; charset=utf-8")


def _too_large(limit: int) -> Refused:
    return Refused(413, f"That is more than the {limit // 2**20} MB that this site takes at once.")


async def read_body(scope: Scope, receive: Receive, body: IO[bytes]) -> None:
    """All of the body, or a refusal: half of `Firing Rifle at Bo x3` is a different order."""
    headers = dict(scope["headers"])
    has_files = headers.get(b"content-type", b"").startswith(b"multipart/form-data")
    limit = settings.GNDT_UPLOAD_MAX_SIZE if has_files else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    if int(headers.get(b"content-length", 0)) > limit:
        raise _too_large(limit)
    try:
        async with asyncio.timeout(BODY_SECONDS):
            while (message := await receive())["type"] == "http.request":
                body.write(message.get("body", b""))
                if body.tell() > limit:
                    raise _too_large(limit)
                if not message.get("more_body"):
                    body.seek(0)
                    return
    except TimeoutError:
        raise Refused(408, f"The request did not arrive within {BODY_SECONDS} seconds.") from None
    except OSError:
        raise Refused(503, "The site has no room for an upload just now. Try again soon.") from None
    raise Refused(400, "The request was cut short.")


def head(response: HttpResponseBase) -> Message:
    headers = [(name.encode("ascii"), value.encode("latin-1")) for name, value in response.items()]
    headers += [
        (b"Set-Cookie", cookie.OutputString().encode("ascii")) for cookie in response.cookies.values()
    ]
    return {"type": "http.response.start", "status": response.status_code, "headers": headers}


def part(body: bytes) -> Message:
    return {"type": "http.response.body", "body": body, "more_body": True}


def end(body: bytes = b"") -> Message:
    return {"type": "http.response.body", "body": body}


async def send_whole(response: HttpResponse, send: Send) -> None:
    await send(head(response))
    await send(end(response.content))


async def disconnection(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
