"""Finds the table in a file: its heading row, the field that each column means, and the rows below."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from combat.rules.editing import field_called
from combat.rules.fields import Spec, is_blank
from combat.rules.refusals import MistakeList, Refusal, listed
from combat.rules.text import near_misses, reads_as, shortened
from combat.spreadsheets.readings import MOST_ROWS, TOO_MANY_ROWS, Cell, Reading, Rows, Unreadable

ROWS_ABOVE_HEADINGS = 20
MOST_COLUMNS = 200


class Table(NamedTuple):
    """`columns` has each column's field and label, and `rows` each row's number and cells."""

    sheet: str
    columns: dict[str, str]
    left_out: list[str]  # The headings that mean nothing to the game.
    rows: list[tuple[int, list[str]]]


def table_in(readings: Sequence[Reading], specs: Mapping[str, Spec[Any]]) -> Table:
    reading, place = _headings(readings, specs)
    if reading.fault:
        raise Refusal(reading.fault)
    (top, headings), *rows = reading.rows[place:]
    rows = [(number, cells) for number, cells in rows if cells != headings]  # As on each printed page.
    if len(rows) > MOST_ROWS:
        raise Refusal(TOO_MANY_ROWS)
    if not rows:
        raise Refusal(f"There are headings in row {top}, but no rows below them.")
    places, left_out = _columns(top, headings, specs)
    _check_cells(rows, set(places.values()), left_out)
    return Table(
        reading.sheet,
        {field: f"{_letters(place)} ({specs[field].name})" for field, place in places.items()},
        [shortened(str(headings[place])) for place in left_out],
        [(number, [_at(cells, place) for place in places.values()]) for number, cells in rows],
    )


def _columns(
    top: int, headings: Sequence[Cell], specs: Mapping[str, Spec[Any]]
) -> tuple[dict[str, int], list[int]]:
    """Each field's column, and the columns to leave out. A heading that looks mistyped is a mistake."""
    if len(headings) > MOST_COLUMNS:
        raise Refusal(f"A spreadsheet is limited to {MOST_COLUMNS} columns, and this has {len(headings):,}.")
    mistakes = MistakeList()
    places: dict[str, int] = {}
    unknown: dict[int, str] = {}
    for place, heading in enumerate(headings):
        where = f"Row {top}, column {_letters(place)}"
        try:
            field = field_called(str(heading)[:200], specs)
        except Refusal as refusal:
            if heading:
                unknown[place] = f"{where}: {refusal} Rename or delete the column."
            continue
        if (first := places.setdefault(field, place)) != place:
            mistakes.note(f"{where}: Column {_letters(first)} is already {specs[field].name}. Keep one.")
    missing = [spec.name for field, spec in specs.items() if field not in places]
    for place, message in unknown.items():
        # With nothing but Name recognised, this is probably the wrong file.
        if len(places) == 1 or near_misses(str(headings[place])[:100], missing, likeness=0.7):
            mistakes.note(message)
    mistakes.refuse()
    return places, list(unknown)


def _check_cells(rows: Rows, read: Collection[int], left_out: Collection[int]) -> None:
    mistakes = MistakeList()
    for number, cells in rows:
        for place, cell in enumerate(cells):
            if not cell or place in left_out:
                continue
            if isinstance(cell, Unreadable):
                mistakes.note(f"Row {number}, column {_letters(place)} holds {cell.problem}.")
            elif place not in read and not is_blank(cell):
                mistakes.note(
                    f"Row {number}, column {_letters(place)}: “{shortened(cell)}” has no heading above it. "
                    "Give it one, or put quotation marks around a cell that holds a comma."
                )
    mistakes.refuse()


def _headings(readings: Sequence[Reading], specs: Mapping[str, Spec[Any]]) -> tuple[Reading, int]:
    """Of the rows near the top that have a Name, the one with the most known headings."""
    known = {_letters_only(word) for key, spec in specs.items() for word in (key, spec.name)}
    best, most = None, 0
    for reading in readings:
        for place, (_, cells) in enumerate(reading.rows[: ROWS_ABOVE_HEADINGS + 1]):
            words = {_letters_only(str(cell)[:200]) for cell in cells[:MOST_COLUMNS]}
            if "name" in words and len(words & known) > most:
                best, most = (reading, place), len(words & known)
    if best:
        return best
    others = [spec.name for key, spec in specs.items() if key not in ("name", "retired")][:4]
    raise Refusal(
        f"No row near the top has the heading Name. The headings are {listed(['Name', *others, 'so on'])}."
    )


def _letters_only(heading: str) -> str:
    return reads_as(heading).translate({ord(gap): None for gap in " _-"})


def _at(cells: Sequence[Cell], place: int) -> str:
    return str(cells[place]) if place < len(cells) else ""


def _letters(place: int) -> str:
    """A column as a spreadsheet names it: 0 is A, and 26 is AA."""
    return (_letters(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)
