"""The instructor's exercises, plain questions and page frames, stored by the hash of their content.

Marking runs the stored version, so a half-made edit or a moved folder changes no grade.
"""

import hashlib
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, Self

import msgspec

from grader.exercise.bank import is_own, load_exercise
from grader.exercise.model import Exercise
from grader.exercise.plain import Plain, is_plain, plain_exercise
from grader.exercise.sources import files_used
from grader.files.writing import write_files
from grader.store import layout
from grader.store.database import Database


class OwnFiles:
    """One version of them. `digests` is by path from the quiz file."""

    def __init__(self, db: Database, digests: dict[str, str]) -> None:
        self._db, self.digests = db, dict(sorted(digests.items()))
        self.version = digest_of(msgspec.json.encode(self.digests))[:16]
        # The contents of a version that is not stored yet.
        self._contents: Mapping[str, bytes] = {}

    @classmethod
    def read(
        cls, db: Database, source: Path, names: Sequence[str], typed: Mapping[str, bytes]
    ) -> Self | None:
        """The version that lies in `source` now, unless some of it is absent.

        `typed` are files made of what the quiz file itself holds.
        """
        if not all((source / name).exists() for name in names):
            return None
        contents = {
            Path(os.path.relpath(path, source)).as_posix(): path.read_bytes()
            for name in names
            for path in _files_of(source / name, db.folder)
        } | {**typed}
        found = cls(db, {name: digest_of(data) for name, data in contents.items()})
        found._contents = contents
        return found

    def store(self) -> None:
        rows = [(self.digests[name], data) for name, data in self._contents.items()]
        self._db.run_many("INSERT OR IGNORE INTO files VALUES (?, ?)", rows)

    def differences(self, other: "OwnFiles") -> list[str]:
        return sorted({name for name, _ in self.digests.items() ^ other.digests.items()})

    def exercise(self, name: str) -> Exercise[Any]:
        """Ours by its ID, or the instructor's by its path or its place in the quiz file."""
        if is_plain(name):
            return _stored_plain(name, self.folder)
        return load_exercise(name, self.folder) if is_own(name) else load_exercise(name)

    @cached_property
    def folder(self) -> Path:
        """Where this version is unpacked, deep enough that names such as ../x.py stay inside."""
        in_place = self._db.is_writable and not self._db.is_copy
        root = (self._db.folder / layout.UNPACKED).resolve() if in_place else Path(_scratch().name)
        depth = ["_"] * max((Path(name).parts.count("..") for name in self.digests), default=0)
        if not (root / self.version).is_dir():
            root.mkdir(exist_ok=True)
            draft = Path(mkdtemp(dir=root))
            query = "SELECT data FROM files WHERE digest = ?"
            stored = {name: self._db.value(query, digest) for name, digest in self.digests.items()}
            draft.joinpath(*depth).mkdir(parents=True, exist_ok=True)
            write_files(draft.joinpath(*depth), self._contents or stored)
            with suppress(OSError):  # another process was quicker
                draft.rename(root / self.version)
            shutil.rmtree(draft, ignore_errors=True)
        return root.joinpath(self.version, *depth)


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _files_of(path: Path, issued: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield from files_used(path)
        return
    # The issued folder may lie among the frames, and is none of them.
    outside = issued.resolve().is_relative_to(path.resolve())
    for file in filter(Path.is_file, path.rglob("*")):
        if not (outside and file.resolve().is_relative_to(issued.resolve())):
            yield file


@cache
def _stored_plain(name: str, folder: Path) -> Exercise[Any]:
    plain = msgspec.json.decode((folder / f"{name}.json").read_bytes(), type=Plain)
    return plain_exercise(name, plain, folder)


@cache
def _scratch() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="ml-grader-")
