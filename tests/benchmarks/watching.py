"""Live streams: how soon the last watcher has an entry, and what watchers cost."""

import asyncio
import os
import resource
import time

from tests.benchmarks.measuring import medians, process_status
from tests.benchmarks.playing import Duels
from tests.benchmarks.sites import GAME
from tests.server import new_token
from tests.site.wire import request_head


class Watcher(asyncio.Protocol):
    def __init__(self, crowd):
        self.crowd, self.tail = crowd, b""
        self.answered = asyncio.get_running_loop().create_future()

    def data_received(self, data):
        if not self.answered.done():
            self.answered.set_result(data[:12])
        crowd = self.crowd
        if self in crowd.waiting:
            if crowd.awaited in self.tail + data:
                crowd.waiting.remove(self)
            self.tail = data[-50:]
            if not crowd.waiting:
                crowd.served.set_result(time.perf_counter())


class Crowd:
    def __init__(self, site):
        self.site, self.connections, self.waiting = site, [], set()

    async def grow_to(self, size):
        loop = asyncio.get_running_loop()
        while len(self.connections) < size:
            batch = [
                await loop.create_connection(lambda: Watcher(self), "127.0.0.1", self.site.port)
                for _ in range(100)
            ]
            for transport, _ in batch:
                transport.write(request_head("GET", GAME + "stream/"))
            assert set(await asyncio.gather(*(watcher.answered for _, watcher in batch))) == {b"HTTP/1.1 200"}
            self.connections += batch

    async def leave(self):
        while self.connections:
            self.connections.pop()[0].abort()
        await asyncio.sleep(1)

    async def hear(self, duels):
        """The seconds from sending a round until every watcher has it."""
        await asyncio.sleep(
            len(self.connections) / 2500
        )  # The server batches a game that has just been busy.
        self.awaited, self.served = new_token().encode(), asyncio.get_running_loop().create_future()
        self.waiting = {watcher for _, watcher in self.connections}
        start = time.perf_counter()
        await duels.round(talk=f". {self.awaited.decode()}")
        return await asyncio.wait_for(self.served, 60) - start


async def measure(sites, report):
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    site = sites.fresh(1000)
    duels, crowd, pid = await Duels.start(site), Crowd(site), site.process.pid

    alone, watched = [], []
    for _ in range(3):
        await crowd.leave()
        alone.append((await duels.all_at_once()).rate)
        await crowd.grow_to(1000)
        watched.append((await duels.all_at_once()).rate)
    report.row("Rounds while 1,000 watch", sorted(watched)[1], sorted(alone)[1], "none", least=0.6, unit="/s")
    await crowd.hear(duels)
    [floor] = await medians(duels.floor)
    [last] = await medians(lambda: crowd.hear(duels), times=20)
    report.row("From a post to the last of 1,000 watchers", last, floor, "floor", most=25)

    def held():
        files = [os.readlink(entry) for entry in os.scandir(f"/proc/{pid}/fd")]  # noqa: PTH115
        return process_status(pid, "Threads") + sum(name.endswith(".sqlite3") for name in files)

    memory, threads = process_status(pid, "VmRSS"), held()
    await crowd.grow_to(10_000)
    report.row("To the last of 10,000", await crowd.hear(duels), floor, "floor")
    report.row(
        "Memory for each", (process_status(pid, "VmRSS") - memory) / 9000, 25, "budget", most=1, unit="KB"
    )
    report.row("Threads and database connections", held(), threads, "1,000 watchers", most=1.5, unit="")
    await crowd.leave()
