"""Holds a watcher's stream open, with no thread and no database connection."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from combat.views.live import Watch
from gndt.outage import OUTAGES
from gndt.server.channels import Channels
from gndt.server.messages import Receive, Send, disconnection, end, part

PING = b"event: ping\ndata:\n\n"
RECHECK_SECONDS = 30

# Given the watcher's position, says whether their request would still be let in.
Recheck = Callable[[int], Awaitable[bool]]


async def hold(channels: Channels, watch: Watch, recheck: Recheck, receive: Receive, send: Send) -> None:
    feeding = asyncio.create_task(_feed(channels, watch, recheck, send))
    try:
        # Ending the response is a disconnection too.
        await disconnection(receive)
    finally:
        if not feeding.cancel():
            feeding.result()


async def _feed(channels: Channels, watch: Watch, recheck: Recheck, send: Send) -> None:
    after, members_only, checked = watch.after, watch.members_only, time.monotonic()
    try:
        with channels.watching(watch.game_id) as channel:
            while (batch := await channel.next_after(after)) or not channel.closed:
                if batch and batch.readers is not None:
                    members_only = True
                    if watch.user_id not in batch.readers:
                        break
                if members_only and time.monotonic() - checked > RECHECK_SECONDS:
                    if not await recheck(after):
                        break
                    checked = time.monotonic()
                # This waits while a slow reader's buffer is full, and holds up nobody else.
                await send(part(batch.payload if batch else PING))
                if batch:
                    after = batch.last
                del batch
    except OUTAGES:
        pass  # The browser reconnects, and resumes where it was.
    except Exception:
        await send(end())
        raise
    await send(end())
