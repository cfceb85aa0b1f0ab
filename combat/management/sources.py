"""Opens what a command is given, a slug or a file, and says in one sentence why it cannot."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from django.core.management.base import CommandError

from combat.models import Game


def game_id(slug: str, way_out: str = "") -> int:
    try:
        return Game.objects.get(slug=slug).pk
    except Game.DoesNotExist:
        raise CommandError(f"No game has the slug “{slug}”. {way_out}".strip()) from None


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from None
