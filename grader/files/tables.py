"""Reads a CSV file, a TSV file or a workbook as rows of text."""

import csv
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Sequence
from datetime import date, time
from itertools import islice

from grader.errors import InputError
from grader.files.extent import extents
from grader.files.text import decode

# A line number and that line's cells.
Row = tuple[int, list[str]]

MAX_UNPACKED_BYTES = 300_000_000
MAX_ROWS = 500_000
MAX_CELLS = 10_000_000
MAX_COLUMNS = 16_384
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# What zipfile and the XML parser raise.
_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, SyntaxError, ValueError)
_DELIMITERS = "\t;,|"
# A spreadsheet may save a million of them below the table.
_EMPTY_ROWS = ",;\t\r\n"
# Excel's way to name the delimiter, and to keep the zeros of ="007".
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_QUOTED_FORMULA = re.compile(r'="([^"]*)"')


def read_table(data: bytes, name: str) -> list[Row]:
    """The rows that hold anything, titles included, with each cell trimmed."""
    rows = ((line, [_trimmed(cell) for cell in cells]) for line, cells in _saved_rows(data, name))
    return [(line, cells) for line, cells in rows if any(cells) and cells[0][:3] != "```"]


def _saved_rows(data: bytes, name: str) -> list[Row]:
    if data.startswith(_WORKBOOK_SIGNATURES):
        return _workbook_rows(data, name)
    # Counted first, since a row costs far more memory than its bytes.
    filled = data.rstrip(_EMPTY_ROWS.encode())
    cells = max(filled.count(mark.encode()) for mark in _DELIMITERS)
    _check_size(max(filled.count(b"\n"), filled.count(b"\r")), cells, name)
    text = decode(data)
    if text is None or "\0" in text or text.startswith("%PDF"):
        remedy = "Save it as CSV (UTF-8) or as .xlsx."
        raise InputError(f"This is not a table: it holds bytes that are not text. {remedy}", name)
    text = text.lstrip("\ufeff").rstrip(_EMPTY_ROWS) + "\n"
    if named := _SEP_LINE.match(text):
        text, delimiter = text[named.end() :], named[1]
    else:
        delimiter = max(_DELIMITERS, key=lambda mark: _evenness(text[:50_000], mark))
    return _text_rows(text, delimiter, name)


def _check_size(rows: int, cells: int, name: str) -> None:
    if rows > MAX_ROWS or cells > MAX_CELLS:
        limit = f"A table may have at most {MAX_ROWS:,} rows and {MAX_CELLS:,} cells."
        remedy = "Delete any stray cell far below or to the right of it, or split it."
        raise InputError(f"{limit} {remedy}", name)


def _evenness(sample: str, delimiter: str) -> tuple[int, bool]:
    """How many rows `delimiter` cuts to one width. Cells such as [1, 2] mislead csv.Sniffer."""
    rows = islice(csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter), 200)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    most = max(widths.values(), default=0)
    return most, not most and delimiter == ","


def _text_rows(text: str, delimiter: str, name: str) -> list[Row]:
    # A last line that a quotation mark left open would swallow.
    source = io.StringIO(text + "\n\0", newline="")
    padded = f'{delimiter} "' in text
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=padded)
    rows, line = [], 1
    unclosed = 'A quotation mark (") is never closed, or a cell is too long. Mend that cell.'
    try:
        for cells in reader:
            if len(cells) > MAX_COLUMNS:
                raise InputError(f"A row may have at most {MAX_COLUMNS:,} cells.", name, line)
            rows.append((line, cells))
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(unclosed, name, line) from None
    line, cells = rows.pop()
    if cells != ["\0"]:
        raise InputError(unclosed, name, line)
    return rows


def _workbook_rows(data: bytes, name: str) -> list[Row]:
    """The visible sheet with the most rows, since a cover or notes may come first."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if data.startswith(b"PK"):
            _check_packed(zipfile.ZipFile(io.BytesIO(data)), name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        rows: Sequence[Sequence[object]] = []
        most = 0
        for about in book.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                continue
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            height, width = (last + 1 for last in sheet.end or (0, 0))
            _check_size(height, height * width, name)
            cells = sheet.to_python(skip_empty_area=False)
            if (filled := sum(map(any, cells))) > most:
                rows, most = cells, filled
    except (CalamineError, *_DAMAGED):
        remedy = "Save it as CSV or as .xlsx, with no password."
        raise InputError(f"This cannot be opened as a workbook. {remedy}", name) from None
    return [(line, [_as_text(cell) for cell in cells]) for line, cells in enumerate(rows, 1)]


def _check_packed(book: zipfile.ZipFile, name: str) -> None:
    if sum(member.file_size for member in book.infolist()) > MAX_UNPACKED_BYTES:
        limit = f"The workbook unpacks to more than {MAX_UNPACKED_BYTES:,} bytes."
        raise InputError(f"{limit} Save the one sheet as CSV.", name)
    for height, width in extents(book):
        _check_size(height, height * width, name)


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    return cell.isoformat() if isinstance(cell, date | time) else str(cell)


def _trimmed(cell: str) -> str:
    cell = cell.strip().strip("\u200b\ufeff")
    return quoted[1] if cell[:1] == "=" and (quoted := _QUOTED_FORMULA.fullmatch(cell)) else cell
