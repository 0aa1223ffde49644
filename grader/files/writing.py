"""Writes files so that a full disk or a kill leaves the old one or the new one."""

import io
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

from grader.errors import InputError

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


@contextmanager
def replacing_bytes(path: Path) -> Iterator[BinaryIO]:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("wb") as file:
            yield file
        draft.replace(path)
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """For UTF-8 text."""
    with (
        replacing_bytes(path) as file,
        io.TextIOWrapper(file, "utf-8", errors="replace", newline="") as text,
    ):
        yield text


def write_file(path: Path, data: bytes) -> None:
    with replacing_bytes(path) as file:
        file.write(data)


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        write_file(folder / name, data)


def check_replaceable(path: Path, option: str, suffix: str) -> None:
    """A report replaces only its like: a slip such as `--junit answers/*` must cost no file."""
    if path.suffix.lower() != suffix and path.is_file():
        with path.open("rb") as file:
            if file.read(1) not in (b"<", b""):
                reason = "This is not an earlier report, so it is not replaced."
                raise InputError(f"{reason} Give {option} a name that ends in {suffix}.", path)


def spreadsheet_text(text: str) -> str:
    """`text` as a cell that no spreadsheet takes for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text
