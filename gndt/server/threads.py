"""The few threads that run Django, each with one lasting database connection."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from django.db import close_old_connections

T = TypeVar("T")

LANE_WIDTH = 2


class Threads:
    def __init__(self, count: int, name: str) -> None:
        self._pool = ThreadPoolExecutor(count, name)
        self._lanes: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    def run(self, work: Callable[..., T], *arguments: Any) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._pool, work, *arguments)

    def query(self, work: Callable[..., T], *arguments: Any) -> asyncio.Future[T]:
        """For work outside a request, where Django would not replace a connection that has died."""

        def on_a_live_connection() -> T:
            close_old_connections()
            return work(*arguments)

        return self.run(on_a_live_connection)

    def lane(self, name: str) -> asyncio.Semaphore:
        """Work of one kind takes only some of the threads, and the rest of it queues without one.

        So a locked game, a flood of sign-ins or a crowd of downloads does not hold up the other pages.
        """
        lane = self._lanes.get(name)
        if lane is None:
            lane = self._lanes[name] = asyncio.Semaphore(LANE_WIDTH)
        return lane
