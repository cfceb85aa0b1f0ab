"""Ways of timing. Work and its baseline take turns, so that a noisy machine slows both alike."""

import asyncio
import re
import time
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple


async def medians(*works, times=200, seconds=20):
    """The median of each work's seconds. Each is a function that returns an awaitable of its own time."""
    for work in works * 3:
        await work()
    samples, deadline = [], time.monotonic() + seconds
    while len(samples) < times and (len(samples) < 5 or time.monotonic() < deadline):
        samples.append([await work() for work in works])
    return [median(column) for column in zip(*samples, strict=True)]


class Load(NamedTuple):
    rate: float
    p50: float
    p99: float


async def load(works, seconds=4):
    """Run each work over and over, all at once."""
    samples, start = [], time.perf_counter()

    async def repeat(work):
        while time.perf_counter() < start + seconds:
            samples.append(await work())

    await asyncio.gather(*map(repeat, works))
    return Load(len(samples) / (time.perf_counter() - start), median(samples), quantiles(samples, n=100)[-1])


def best_of(work, times=5):
    """The least time that a plain function took."""
    spans = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        spans.append(time.perf_counter() - start)
    return min(spans)


def process_status(pid, field):
    """A number from Linux's /proc/PID/status, such as VmRSS in KB."""
    found = re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) if found else 0  # A process that has just ended has no memory lines.
