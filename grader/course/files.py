"""Reads users' text files."""

from pathlib import Path

from grader.errors import InputError

MAX_FILE_BYTES = 50_000_000


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{error.strerror}. Check the path.", path) from None
    if len(data) > limit:
        raise InputError(f"The file is larger than the limit of {limit:,} bytes.", path)
    return data


def decode(data: bytes) -> str | None:
    """The text of a file, or None if it is not text."""
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=["ascii", "utf_8", "utf_16", "utf_32", "cp1252"]).best()
    return None if best is None else str(best)
