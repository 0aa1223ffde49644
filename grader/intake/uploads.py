"""Finds the files in what was handed in. Archives are read in memory, and never unpacked."""

import io
import os
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from grader.errors import InputError
from grader.files.text import MAX_FILE_BYTES, read_bytes
from grader.roster.uploaders import uploaders_of

MAX_ANSWER_FILE_BYTES = 1_000_000
MAX_TABLE_BYTES = MAX_FILE_BYTES
MAX_LIST_BYTES = 200_000_000
MAX_ARCHIVE_FILES = 500_000
MAX_ARCHIVE_BYTES = 2_000_000_000
# For an archive in an archive, such as a student's own in the LMS's download.
MAX_INNER_ZIP_BYTES = 100_000_000
MAX_INNER_FILES = 1_000
MAX_INNER_BYTES = 20_000_000

# Enough of a file that is too large to hold its `student:` line.
HEAD_BYTES = 2_000

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
# Gradescope's export lists every upload in this file, so the folders beside it add nothing.
GRADESCOPE_LIST = "submission_metadata.yml"
_GRADESCOPE_FOLDER = re.compile(r"submission_\d+")
_LITTER = re.compile(r"\.(?!\.?$).*|__MACOSX|Thumbs\.db|desktop\.ini|~\$.*")
_HANDED_OUT = re.compile(r"sheet(\.(html|pdf|tex|md)|-.*\.(svg|png|pdf))")


class Upload(NamedTuple):
    """`source` names it for people. `parts` are the folders that may name its owner, then it.

    With a `problem`, `data` is at most the start of the file. `file` is the one on the disk.
    """

    source: str
    parts: tuple[str, ...]
    data: bytes = b""
    problem: str = ""
    file: str = ""


def find_uploads(paths: Iterable[Path]) -> Iterator[Upload]:
    for upload in _find(paths):
        if not upload.source.isascii():  # a file's name need not be valid Unicode
            source, file, *parts = map(_valid, (upload.source, upload.file, *upload.parts))
            upload = upload._replace(source=source, file=file, parts=tuple(parts))
        yield upload._replace(file=upload.file or upload.source)


def _valid(name: str) -> str:
    return name.encode(errors="replace").decode()


def _find(paths: Iterable[Path]) -> Iterator[Upload]:
    for path in dict.fromkeys(paths):
        if not path.exists():
            raise InputError("There is no such file or folder. Check the path.", path)
        whole = Path(os.path.abspath(path))
        if path.is_dir():
            yield from _folder(path, (whole.name,))
            continue
        # A table or a zip that the instructor names is theirs, whatever its folder is called,
        # unless an LMS gave the name.
        parts, is_upload = whole.parts[-2:], bool(uploaders_of(whole.parts[-2:]))
        if path.suffix.lower() == ".zip":
            yield from _outer_archive(path, parts if is_upload else ())
        elif path.suffix.lower() in TABLE_SUFFIXES:
            yield _file(path, parts if is_upload else parts[-1:], MAX_TABLE_BYTES)
        else:
            yield _file(path, parts, max(MAX_TABLE_BYTES, _limit(path.name)))


def _folder(root: Path, parts: tuple[str, ...]) -> Iterator[Upload]:
    pending = [(root, parts)]
    while pending:
        folder, parts = pending.pop()
        try:
            entries = {entry.name: entry for entry in os.scandir(folder)}
        except OSError as error:
            yield Upload(str(folder), (*parts, ""), problem=f"{error.strerror}.")
            continue
        if folder.name == "instructor" and "record.sqlite" in entries:
            continue
        # A student's repository holds much else.
        names = ["answers.txt"] if {".git", "answers.txt"} <= entries.keys() else sorted(entries)
        if {"grades.csv", "feedback"} <= entries.keys():  # our own results, which may hold keys
            names = [name for name in names if name not in ("grades.csv", "feedback")]
        if GRADESCOPE_LIST in entries:
            names = [name for name in names if not _GRADESCOPE_FOLDER.fullmatch(name)]
        inner = []
        for name in names:
            entry, path, here = entries[name], folder / name, (*parts, name)
            if _LITTER.fullmatch(name) or (
                _HANDED_OUT.fullmatch(name) and "answers.txt" in entries
            ):
                continue
            if entry.is_dir(follow_symlinks=False):
                inner.append((path, here))
            elif not entry.is_file(follow_symlinks=False):
                # A link in a student's repository could point at a classmate's answers.
                yield Upload(str(path), here, problem="This is a link or a device, not a file.")
            elif name.lower().endswith(".zip"):
                yield from _outer_archive(path, here)
            else:
                yield _file(path, here, _limit(name))
        pending += reversed(inner)


def _limit(name: str, is_inner: bool = False) -> int:
    name = name.lower()
    if is_inner or not name.endswith((*TABLE_SUFFIXES, GRADESCOPE_LIST, ".zip")):
        return MAX_ANSWER_FILE_BYTES
    if name.endswith(".zip"):
        return MAX_INNER_ZIP_BYTES
    return MAX_TABLE_BYTES if name.endswith(TABLE_SUFFIXES) else MAX_LIST_BYTES


def _file(path: Path, parts: tuple[str, ...], limit: int) -> Upload:
    try:
        return Upload(str(path), parts, read_bytes(path, limit))
    except InputError as error:
        head = b""
        with suppress(OSError), path.open("rb") as file:
            head = file.read(HEAD_BYTES)
        return Upload(str(path), parts, head, str(error).removeprefix(f"{path}: "))


def _outer_archive(path: Path, parts: tuple[str, ...]) -> Iterator[Upload]:
    whole = Upload(str(path), parts, file=str(path))
    return _archive(path, whole, MAX_ARCHIVE_FILES, MAX_ARCHIVE_BYTES)


def _archive(file: Path | io.BytesIO, whole: Upload, files: int, size: int) -> Iterator[Upload]:
    whole = whole._replace(data=b"")
    refused = whole._replace(parts=whole.parts or (whole.source,))
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        yield refused._replace(problem="This zip is damaged or cut short. Download it again.")
        return
    with archive:
        members = [(member, _parts(member)) for member in archive.infolist() if not member.is_dir()]
        members = [(m, parts) for m, parts in members if not any(map(_LITTER.fullmatch, parts))]
        lists = [parts[:-1] for _, parts in members if parts[-1] == GRADESCOPE_LIST]
        if lists:
            export = min(lists, key=len)
            members = [(m, parts) for m, parts in members if not _is_listed(parts, export)]
        # Of what is over its own limit, only the start is read. Photos do not grow.
        is_inner = not isinstance(file, Path)
        read = [m for m, parts in members if m.file_size <= _limit(parts[-1], is_inner)]
        growth = sum(max(0, m.file_size - m.compress_size) for m in read)
        if not 0 < len(members) <= files or growth > size:
            limits = f"A zip must hold 1 to {files:,} files, and grow by at most {size:,} bytes."
            yield refused._replace(problem=limits)
            return
        answered = {parts[:-1] for _, parts in members if parts[-1] == "answers.txt"}
        for member, parts in members:
            if _HANDED_OUT.fullmatch(parts[-1]) and parts[:-1] in answered:
                continue
            upload = Upload("/".join([whole.source, *parts]), (*whole.parts, *parts))
            limit = _limit(parts[-1], is_inner)
            upload = _member(archive, member, upload._replace(file=whole.file), limit)
            is_zip = upload.data and not upload.problem and parts[-1].lower().endswith(".zip")
            if is_zip and not is_inner:
                inner = io.BytesIO(upload.data)
                yield from _archive(inner, upload, MAX_INNER_FILES, MAX_INNER_BYTES)
            else:
                yield upload


def _is_listed(parts: tuple[str, ...], export: tuple[str, ...]) -> bool:
    inside = parts[: len(export)] == export and len(parts) > len(export)
    return inside and bool(_GRADESCOPE_FOLDER.fullmatch(parts[len(export)]))


def _parts(member: zipfile.ZipInfo) -> tuple[str, ...]:
    return tuple(re.split(r"[/\\]", member.filename))


def _member(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, upload: Upload, limit: int
) -> Upload:
    size = member.file_size + 1
    if member.file_size > limit:
        upload = upload._replace(problem=f"The file is larger than the limit of {limit:,} bytes.")
        size = HEAD_BYTES
    # Other methods unpack a whole block at once, whatever size the member claims.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return upload._replace(problem="The zip uses a rare compression. Unpack it first.")
    try:
        with archive.open(member) as file:
            return upload._replace(data=file.read(size))
    except Exception:  # zipfile passes on whatever its decompressor and decrypter raise
        return upload._replace(problem="It is damaged, or has a password. Download the zip again.")
