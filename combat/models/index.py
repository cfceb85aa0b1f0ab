"""What is derived from the log so that its history is quick to search, whatever its length.

A post adds nothing here unless it completes a chapter. Readers scan the open chapter themselves.
"""

import zlib
from collections.abc import Mapping

import orjson
from django.db import models

from combat.models.games import Game
from combat.rules.state import Fields

CHAPTER = 128
VOLUME = 64 * CHAPTER


def last_closed(head: int) -> int:
    """The last entry that is in a complete chapter."""
    return head - head % CHAPTER


def volume_start(number: int) -> int:
    """The first entry of the volume that holds this one."""
    return number - (number - 1) % VOLUME


class Chapter(models.Model):
    """The state after entry `last`, and that entry's time."""

    game = models.ForeignKey(Game, on_delete=models.PROTECT, db_index=False)
    last = models.PositiveIntegerField()
    time = models.DateTimeField()
    state = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "last"], name="chapter_is_unique")]
        indexes = [models.Index(fields=["game", "time", "last"], name="chapters_by_time")]

    def __str__(self) -> str:
        return f"Up to #{self.last}"

    @staticmethod
    def packed(things: Mapping[str, Fields]) -> bytes:
        return zlib.compress(orjson.dumps(things), 1)

    @property
    def things(self) -> dict[str, Fields]:
        things: dict[str, Fields] = orjson.loads(zlib.decompress(self.state))
        return things


class Mark(models.Model):
    """A bitmap of the entries that have a tag, in the volume that starts at entry `volume`.

    Its `skipped` lowest bits are zero and not stored, which keeps a rare tag small.
    """

    game = models.ForeignKey(Game, on_delete=models.PROTECT, db_index=False)
    tag = models.TextField()
    volume = models.PositiveIntegerField()
    skipped = models.PositiveIntegerField()
    bits = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "tag", "volume"], name="mark_is_unique")]
        indexes = [models.Index(fields=["game", "volume"], name="marks_by_volume")]

    def __str__(self) -> str:
        return self.tag

    @staticmethod
    def packed(bitmap: int) -> tuple[int, bytes]:
        skipped = (bitmap & -bitmap).bit_length() - 1
        return skipped, (bitmap >> skipped).to_bytes((bitmap.bit_length() - skipped + 7) // 8, "little")

    @staticmethod
    def unpacked(skipped: int, bits: bytes | memoryview) -> int:
        return int.from_bytes(bits, "little") << skipped


class Totals(models.Model):
    """The tally of a game's entries up to `last`, the end of its newest chapter."""

    game = models.OneToOneField(Game, primary_key=True, on_delete=models.PROTECT)
    last = models.PositiveIntegerField()
    tally = models.JSONField()

    def __str__(self) -> str:
        return f"Up to #{self.last}"
