"""What a worker does unasked, so that a site needs no cron job and leaves no stray process."""

import asyncio
import logging
import multiprocessing
import os
import signal
import threading

from django.contrib.sessions.backends.db import SessionStore

from combat.services.limits import forget_expired
from gndt.outage import OUTAGES, cause
from gndt.server.threads import Threads

log = logging.getLogger(__name__)

SWEEP_SECONDS = 10 * 60


def sweep() -> None:
    SessionStore.clear_expired()
    forget_expired()


async def keep_house(threads: Threads) -> None:
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        try:
            await threads.query(sweep)
        except OUTAGES as error:
            log.warning("Expired sessions were not swept: %s", cause(error))


def leave_with_supervisor() -> None:
    """A worker that outlived a killed `gndt serve` would keep its port from the next one."""
    supervisor = multiprocessing.parent_process()
    if supervisor is None:
        return

    def wait() -> None:
        supervisor.join()
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=wait, name="supervisor", daemon=True).start()
