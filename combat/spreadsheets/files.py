"""Reads and writes CSV and XLSX files as rows of cells, knowing nothing of what the rows mean."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from combat.rules.refusals import Refusal

LARGEST_FILE = 1_000_000  # bytes
LARGEST_UNPACKED = 10_000_000  # bytes: an XLSX file is a zip archive.
MOST_ROWS = 2000
MOST_TAGS = 400_000
MOST_CELLS = 1_500_000  # Empty ones too, as a few bytes of XLSX can stand for any number of them.
TOO_MANY_ROWS = f"A spreadsheet is limited to {MOST_ROWS:,} rows."

UTF_8 = "utf-8-sig"
ENCODINGS = {
    UTF_8: "UTF-8",
    "utf-16": "UTF-16 (Excel's “Unicode Text”)",
    "cp1252": "Western European (Windows)",
    "cp1250": "Central European (Windows)",
    "cp1251": "Cyrillic (Windows)",
    "mac_roman": "Western European (Mac)",
}

# A spreadsheet program reads a cell that starts like this as a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@＝＋－＠]")
_NOT_XML = dict.fromkeys((0xFFFE, 0xFFFF), "\ufffd")  # The rules keep out the other characters that XML bars.


class Unreadable(NamedTuple):
    """A cell that holds no text or number. `problem` says what it holds, and what to do."""

    problem: str


Cell = str | Unreadable
Rows = list[tuple[int, list[Cell]]]  # The rows that are not empty, each with the number that its file shows.


class Reading(NamedTuple):
    """One way to read a file: a workbook's sheet, or a text split at one delimiter."""

    sheet: str
    rows: Rows
    fault: str = ""  # Why the rows stop short of the file's end, if they do.


def readings(content: bytes, encoding: str = UTF_8) -> list[Reading]:
    """The ways to read a file, likeliest first. Its headings decide between them."""
    if len(content) > LARGEST_FILE:
        raise Refusal(f"A spreadsheet is limited to {LARGEST_FILE:,} bytes.")
    if content.startswith(b"PK\x03\x04"):
        return _workbook(content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal("This is an old or password-protected Excel file. Save it as plain XLSX or as CSV.")
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise Refusal(
            f"Line {line} is not in {ENCODINGS[encoding]}. Choose the file's encoding, or save it as XLSX "
            "or “CSV UTF-8”. Excel's plain CSV is usually Western European, and its Unicode Text is UTF-16.",
            field="encoding",
        ) from None
    return [_split(text, delimiter) for delimiter in ",;\t|" if delimiter == "," or delimiter in text]


def _split(text: str, delimiter: str) -> Reading:
    rows: Rows = []
    number = 0
    cells: list[str] = []
    # The strict reader would refuse a space after a closing quote. The lenient one lets a quote that
    # never closes swallow the rest of the file, which then includes the empty line added here.
    lines = [*io.StringIO(text, newline=""), "\n"]
    try:
        for number, cells in enumerate(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1):
            _keep(rows, number, (c[1:] if c[:1] == "'" and _FORMULA.match(c) else c for c in cells))
            if len(rows) > 2 * MOST_ROWS:  # However many are titles or headings, the rest are too many.
                return Reading("", rows, TOO_MANY_ROWS)
    except csv.Error as error:
        return Reading("", rows, f"Row {number + 1} cannot be read: {error}. Check its quotation marks.")
    return Reading("", rows, f"Row {number} has a quotation mark that is never closed." if cells else "")


def _keep(rows: Rows, number: int, cells: Iterable[Cell]) -> None:
    trimmed = [cell.strip() if isinstance(cell, str) else cell for cell in cells]
    while trimmed and not trimmed[-1]:
        trimmed.pop()
    if trimmed:
        rows.append((number, trimmed))


def _workbook(content: bytes) -> list[Reading]:
    try:
        _check_size(content)
        with warnings.catch_warnings(action="ignore"):  # They are about styles and features that we skip.
            written = list(_cells(content, results=False))
            has_formulas = any(cell.data_type == "f" for _, _, row in written for cell in row)
            results = list(_cells(content, results=True)) if has_formulas else written
        sheets: dict[str, Rows] = {}
        for (title, number, row), (_, _, values) in zip(written, results, strict=True):
            _keep(sheets.setdefault(title, []), number, map(_text, row, values))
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
        for number, row in enumerate(sheet.rows, 1):
            seen += len(row) or 1
            if seen > MOST_CELLS:
                raise Refusal(
                    f"A workbook is limited to {MOST_CELLS:,} cells, counting empty ones in its rows."
                )
            if row:
                yield sheet.title, number, row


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


def as_csv(rows: Iterable[Sequence[str | int]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel assumes a Windows encoding.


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
