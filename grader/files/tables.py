"""Reads a CSV file, a TSV file or a workbook as rows of text."""

import csv
import io
import re
import zipfile
from collections import Counter
from datetime import date, time
from itertools import islice

from grader.errors import InputError
from grader.files.text import decode

# A line number and that line's cells.
Row = tuple[int, list[str]]

MAX_UNPACKED_BYTES = 300_000_000
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DELIMITERS = "\t;,|"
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
    text = decode(data)
    if text is None or "\0" in text or text.startswith("%PDF"):
        remedy = "Save it as CSV (UTF-8) or as .xlsx."
        raise InputError(f"This is not a table: it holds bytes that are not text. {remedy}", name)
    text = text.lstrip("\ufeff")
    if named := _SEP_LINE.match(text):
        text, delimiter = text[named.end() :], named[1]
    else:
        delimiter = max(_DELIMITERS, key=lambda mark: _evenness(text[:50_000], mark))
    return _text_rows(text, delimiter, name)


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
            members = zipfile.ZipFile(io.BytesIO(data)).infolist()
            if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
                limit = f"The workbook unpacks to more than {MAX_UNPACKED_BYTES:,} bytes."
                raise InputError(f"{limit} Save the one sheet as CSV.", name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        ]
    except (CalamineError, zipfile.BadZipFile):
        remedy = "Save it as CSV or as .xlsx, with no password."
        raise InputError(f"This cannot be opened as a workbook. {remedy}", name) from None
    rows = max(sheets, key=lambda sheet: sum(map(any, sheet)), default=[])
    return [(line, [_as_text(cell) for cell in cells]) for line, cells in enumerate(rows, 1)]


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    return cell.isoformat() if isinstance(cell, date | time) else str(cell)


def _trimmed(cell: str) -> str:
    cell = cell.strip().strip("\u200b\ufeff")
    return quoted[1] if cell[:1] == "=" and (quoted := _QUOTED_FORMULA.fullmatch(cell)) else cell
