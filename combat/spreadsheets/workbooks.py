"""Reads and writes XLSX."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any

from combat.rules.refusals import Refusal
from combat.spreadsheets.readings import Cell, Reading, Rows, Unreadable, keep

LARGEST_UNPACKED = 10_000_000  # bytes: an XLSX file is a zip archive.
MOST_TAGS = 400_000
MOST_CELLS = 1_500_000  # Empty ones too, as a few bytes of XLSX can stand for any number of them.

_MERGED_DOWN = re.compile(rb'mergeCell ref="([A-Z]{1,2})([0-9]{1,7}):\1([0-9]{1,7})"')
_NOT_XML = dict.fromkeys((0xFFFE, 0xFFFF), "\ufffd")  # The rules keep out the other characters that XML bars.


def sheets_of(content: bytes) -> list[Reading]:
    try:
        _check_size(content)
        with warnings.catch_warnings(action="ignore"):  # They are about styles and features that we skip.
            written = list(_cells(content, results=False))
            has_formulas = any(cell.data_type == "f" for _, _, row in written for cell in row)
            results = list(_cells(content, results=True)) if has_formulas else written
        sheets: dict[str, Rows] = {}
        for (title, number, row), (_, _, values) in zip(written, results, strict=True):
            keep(sheets.setdefault(title, []), number, map(_text, row, values))
    except Refusal:
        raise
    except Exception:  # openpyxl passes on whatever its zip, XML and number parsers raise.
        raise Refusal("This file is damaged, or is not XLSX. Save it again as XLSX or as CSV.") from None
    return [Reading(title, rows) for title, rows in sheets.items()]


def _check_size(content: bytes) -> None:
    """Refuse a workbook that would be slow to parse, before parsing it."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
            raise Refusal(f"A workbook is limited to {LARGEST_UNPACKED:,} bytes once it is unpacked.")
        # zipfile never gives more of a member than the size that the archive declares for it.
        unpacked = b"".join(archive.open(member).read(member.file_size) for member in archive.infolist())
    if unpacked.count(b"<") > MOST_TAGS:
        raise Refusal(
            f"A workbook is limited to {MOST_TAGS:,} XML tags, or about 70,000 cells. Save it as CSV."
        )
    if b"<!ENTITY" in unpacked.replace(b"\0", b""):
        raise Refusal("This workbook defines XML entities, which can expand to any size. Save it again.")


def _cells(content: bytes, *, results: bool) -> Iterator[tuple[str, int, Sequence[Any]]]:
    """Each row of each visible sheet, starting with the sheet that was open when the file was saved."""
    from openpyxl import load_workbook  # Importing it would slow the start of every command.

    book = load_workbook(io.BytesIO(content), read_only=True, data_only=results, keep_links=False)
    seen = 0
    for sheet in sorted(book.worksheets, key=lambda sheet: sheet is not book.active):
        if sheet.sheet_state != "visible":
            continue
        sheet.reset_dimensions()  # Some programs record the wrong ones.
        for number, row in enumerate(_unmerged(sheet), 1):
            seen += len(row) or 1
            if seen > MOST_CELLS:
                raise Refusal(
                    f"A workbook is limited to {MOST_CELLS:,} cells, counting empty ones in its rows."
                )
            if row:
                yield sheet.title, number, row


def _unmerged(sheet: Any) -> Iterator[Sequence[Any]]:
    """A sheet's rows. A cell merged down a column, such as a team beside its soldiers, is in each of them."""
    from openpyxl.cell.read_only import EMPTY_CELL
    from openpyxl.utils import column_index_from_string

    starting: dict[int, list[tuple[int, int]]] = {}
    with sheet._get_source() as xml:  # In read-only mode, openpyxl does not say which cells are merged.
        for column, first, last in _MERGED_DOWN.findall(xml.read()):
            place = column_index_from_string(column.decode()) - 1
            starting.setdefault(int(first), []).append((place, int(last)))
    running: dict[int, tuple[Any, int]] = {}
    for number, row in enumerate(sheet.rows, 1):
        if running and any(cell.value is not None for cell in row):
            running = {place: run for place, run in running.items() if number <= run[1]}
            cells = [*row, *[EMPTY_CELL] * (max(running, default=0) + 1 - len(row))]
            row = [running[place][0] if place in running else cell for place, cell in enumerate(cells)]
        running |= {place: (row[place], last) for place, last in starting.get(number, ()) if place < len(row)}
        yield row


def _text(written: Any, result: Any) -> Cell:
    value = result.value
    if value is None:
        uncalculated = written.data_type == "f" and result.data_type == "n"
        return Unreadable("a formula with no result. Open the file and save it again") if uncalculated else ""
    if result.data_type == "e":
        return Unreadable(f"the error {value}. Correct its formula")
    if result.data_type == "d":
        return Unreadable("a date or time. Format the cell as text or as a number, and type it again")
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:.15g}" if isinstance(value, float) else str(value)  # Spreadsheets keep 15 digits.


def as_xlsx(rows: Sequence[Sequence[str | int]], title: str) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font

    book = Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = title, "B2"
    for number, row in enumerate(rows, 1):
        for place, value in enumerate(row, 1):
            if value != "":
                cell = sheet.cell(number, place, value.translate(_NOT_XML) if type(value) is str else value)
                if isinstance(value, str) and value[0] in "=+-@#":
                    cell.data_type, cell.quotePrefix = "s", True
    for heading, cells in zip(sheet[1], zip(*rows, strict=True), strict=True):
        heading.font = Font(bold=True)
        sheet.column_dimensions[heading.column_letter].width = min(40, max(len(str(c)) for c in cells) + 3)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
