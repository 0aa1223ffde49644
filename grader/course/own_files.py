"""Keeps a copy of the instructor's exercises and frames, so that a moved record still works."""

import os
from collections.abc import Iterator
from pathlib import Path

from grader.course.files import write_files
from grader.course.record import Record


def outdated_copies(record: Record) -> dict[str, bytes]:
    """The course's files that the record lacks or has in another version, by relative path."""
    found = {}
    for path in own_files(record):
        name, data = os.path.relpath(path, record.course), path.read_bytes()
        copy = Path(os.path.normpath(record.course_copy / name))
        if not copy.is_file() or copy.read_bytes() != data:
            found[name] = data
    return found


def copy_own_files(record: Record) -> None:
    if files := outdated_copies(record):
        record.course_copy.mkdir(parents=True, exist_ok=True)
        write_files(record.course_copy, files)


def own_files(record: Record) -> Iterator[Path]:
    """An exercise may import its neighbours, so they go with it."""
    issued = record.folder.resolve()
    for name in record.quiz.own_files:
        path = record.course / name
        if path.is_dir():
            files = [file for file in path.rglob("*") if not file.is_relative_to(issued)]
        else:
            files = [
                file for kind in ("py", "md", "json") for file in path.parent.glob(f"*.{kind}")
            ]
        yield from filter(Path.is_file, files)
