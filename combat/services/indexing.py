"""Keeps the history's index: each complete chapter's state, tags and tally."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from django.db import connection

from combat.audit.tags import marks_of
from combat.audit.tally import Tally
from combat.models import Chapter, Entry, Mark, Totals
from combat.models.index import CHAPTER, last_closed, volume_start
from combat.rules.ruleset import Ruleset
from combat.rules.state import State
from combat.selectors import history, log
from combat.selectors.games import Snapshot

_MOST_PARAMETERS = 900
# The ORM takes five times as long over a chapter's hundreds of rows, and a player is waiting.
_SAVE_MARK = """
    INSERT INTO combat_mark (game_id, tag, volume, skipped, bits) VALUES (%s, %s, %s, %s, %s)
    ON CONFLICT (game_id, tag, volume) DO UPDATE SET skipped = excluded.skipped, bits = excluded.bits
"""


def close_chapter(game: Snapshot, entries: Sequence[Entry]) -> None:
    """Index the entries of the chapter that the game's newest completes."""
    records = [entry.record({}) for entry in entries]
    _, tally = history.closed_tally(game.id)
    for entry, record in zip(entries, records, strict=True):
        tally.add(record, game.ruleset, undone=bool(entry.undone_by))
    volume = volume_start(game.head)
    marks = marks_of(records, volume)
    for tag, bitmap in _stored_marks(game.id, volume, list(marks)).items():
        marks[tag] |= bitmap
    _save_marks(game.id, volume, marks)
    state = Chapter.packed(game.state.things)
    Chapter.objects.create(game_id=game.id, last=game.head, time=entries[-1].time, state=state)
    _save_tally(game.id, game.head, tally)


def rebuild(game: Snapshot, progress: Callable[[int, int], None]) -> None:
    """Index a locked game afresh."""
    for model in (Chapter, Mark, Totals):
        model.objects.filter(game=game.id).delete()
    state = State({})
    for last in range(CHAPTER, game.head + 1, CHAPTER):
        entries = log.entries_after(game.id, last - CHAPTER, last)
        state = state.after(change for entry in entries for change in entry.changes)
        close_chapter(replace(game, head=last, state=state), entries)
        progress(last, game.head)


def rescore(game_id: int, ruleset: Ruleset, numbers: Collection[int]) -> None:
    """Take newly undone entries off the leaderboard, and put back those that an undo has restored."""
    last, tally = history.closed_tally(game_id)
    if counted := [number for number in numbers if number <= last]:
        for entry in chain.from_iterable(history.paged(game_id, counted)):
            tally.score(entry.content, ruleset, -1 if entry.undone_by else 1)
        _save_tally(game_id, last, tally)


def unmark(game: Snapshot, tags: Collection[str], numbers: Collection[int]) -> None:
    """Take tags off entries whose words or author have been erased."""
    erased: dict[int, int] = {}
    for number in numbers:
        if number <= last_closed(game.head):
            volume = volume_start(number)
            erased[volume] = erased.get(volume, 0) | 1 << number - volume
    for volume, bits in erased.items():
        marks = {tag: old & ~bits for tag, old in _stored_marks(game.id, volume, list(tags)).items()}
        for tag in [tag for tag, left in marks.items() if not left]:
            Mark.objects.filter(game=game.id, volume=volume, tag=tag).delete()
            del marks[tag]
        _save_marks(game.id, volume, marks)


def _stored_marks(game_id: int, volume: int, tags: Sequence[str]) -> dict[str, int]:
    rows = Mark.objects.filter(game=game_id, volume=volume).values_list("tag", "skipped", "bits")
    return {
        tag: Mark.unpacked(skipped, bits)
        for start in range(0, len(tags), _MOST_PARAMETERS)
        for tag, skipped, bits in rows.filter(tag__in=tags[start : start + _MOST_PARAMETERS])
    }


def _save_marks(game_id: int, volume: int, marks: Mapping[str, int]) -> None:
    rows = [(game_id, tag, volume, *Mark.packed(bitmap)) for tag, bitmap in marks.items()]
    with connection.cursor() as cursor:
        cursor.executemany(_SAVE_MARK, rows)


def _save_tally(game_id: int, last: int, tally: Tally) -> None:
    Totals(game_id=game_id, last=last, tally=vars(tally)).save()
