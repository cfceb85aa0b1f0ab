"""`gndt`, with the server's waits cut to what a test can sit through."""

import sys

import django

from gndt.cli import main

PROGRAM = [sys.executable, "-m", __spec__.name]

if __name__ == "__main__":
    django.setup()
    from gndt.server import channels, connection, housekeeping, messages, streams

    channels.HEARTBEAT_SECONDS = streams.RECHECK_SECONDS = housekeeping.SWEEP_SECONDS = 0.3
    connection.HEAD_SECONDS = connection.STALL_SECONDS = messages.BODY_SECONDS = 1
    main()
