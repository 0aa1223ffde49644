"""Finds how far a workbook's cells reach without loading it.

The library sets memory aside for every cell up to the farthest, and dies if there is too little.
"""

import re
from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import iterparse
from zipfile import ZipFile

# A filled cell's place in Excel's XML. An empty one ends in />.
_PLACE = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]{1,3})(\d{1,9})["'][^<>]*(?<!/)>""")


def extents(book: ZipFile) -> Iterator[tuple[int, int]]:
    """The height and width of each sheet."""
    for name in book.namelist():
        if name == "content.xml":
            with book.open(name) as content:
                yield from _open_document(content)
        elif name.endswith(".xml"):
            yield _excel(book.read(name))


def _excel(sheet: bytes) -> tuple[int, int]:
    height, last = 0, b""
    for place in _PLACE.finditer(sheet):
        height, last = max(height, int(place[2])), max(last, place[1].rjust(3, b"@"))
    return height, sum((letter - 64) * 26**power for power, letter in enumerate(reversed(last)))


def _open_document(content: IO[bytes]) -> Iterator[tuple[int, int]]:
    row = column = height = width = 0
    is_filled = False
    for _, element in iterparse(content):
        tag = element.tag.rpartition("}")[2]
        times = next((int(n) for key, n in element.items() if key.endswith("-repeated")), 1)
        if tag.endswith("table-cell"):
            column += times
            if any(key.endswith("value-type") for key in element.attrib):
                width, is_filled = max(width, column), True
        elif tag == "table-row":
            row += times
            height, column, is_filled = row if is_filled else height, 0, False
            element.clear()
        elif tag == "table":
            yield height, width
            row = height = width = 0
