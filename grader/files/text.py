"""Reads users' files."""

import math
from pathlib import Path

from grader.errors import InputError

MAX_FILE_BYTES = 50_000_000
_FIRST_READ = 65_536
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            # In two steps, as read() reserves all the memory that it is asked for.
            data = file.read(min(limit + 1, _FIRST_READ))
            if len(data) == _FIRST_READ:
                data += file.read(limit + 1 - _FIRST_READ)
    except OSError as error:
        raise InputError(f"{error.strerror}. Check the path.", path) from None
    if len(data) > limit:
        raise InputError(f"The file is larger than the limit of {limit:,} bytes.", path)
    return data


def decode(data: bytes) -> str | None:
    """The text of a file, or None if it is not text."""
    from charset_normalizer import from_bytes

    # Maths looks like noise to the library's statistics, so valid UTF-8 wins whatever its score.
    found = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    best = min(found, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    return None if best is None else str(best)
