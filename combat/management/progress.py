"""Shows how far a long command has got."""

import time

from django.core.management.base import OutputWrapper


class Progress:
    """Call it with the work done and the whole. A terminal gets one changing line, and a file a few lines."""

    def __init__(self, stream: OutputWrapper, doing: str) -> None:
        self._stream = stream
        self._doing = doing
        self._gap, self._ending = (0.2, "\r") if stream.isatty() else (5.0, "\n")
        self._due = time.monotonic() + 1

    def __call__(self, done: int, whole: int) -> None:
        if (now := time.monotonic()) >= self._due and whole:
            self._due = now + self._gap
            self._stream.write(f"{self._doing}: {done / whole:.0%}", style_func=str, ending=self._ending)
