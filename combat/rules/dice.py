"""Where faces come from, and what a typed roll asks for."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

MOST_DICE = 1000


class Dice(Protocol):
    def faces(self, count: int, sides: int) -> list[int]: ...


class Pool(NamedTuple):
    """Dice to roll. `keep` is "h2" for the highest two, "l1" for the lowest, or empty for all."""

    count: int  # type: ignore[assignment]
    sides: int
    modifier: int = 0
    keep: str = ""

    def __str__(self) -> str:
        keep = f"k{self.keep}" if self.keep else ""
        return f"{self.count}d{self.sides}{keep}{f'{self.modifier:+}' if self.modifier else ''}"

    def kept(self, faces: Sequence[int]) -> Sequence[int]:
        """The positions of the faces that count. Of equal faces, the first is kept."""
        if not self.keep:
            return range(len(faces))
        ranked = sorted(range(len(faces)), key=faces.__getitem__, reverse=self.keep[0] == "h")
        return sorted(ranked[: int(self.keep[1:])])

    def total(self, faces: Sequence[int]) -> int:
        return sum([faces[index] for index in self.kept(faces)] if self.keep else faces) + self.modifier
