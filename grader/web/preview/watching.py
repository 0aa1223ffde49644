"""Notices when a file that a page was made from is saved."""

import hashlib
from collections.abc import Iterable
from pathlib import Path


class Watch:
    def __init__(self, files: Iterable[Path]) -> None:
        self._files = frozenset(files)

    def include(self, files: set[Path]) -> bool:
        """Returns whether any of them is new."""
        known, self._files = self._files, self._files | files
        return not files <= known

    def stamp(self) -> str:
        states = [_state(path) for path in sorted(self._files)]
        return hashlib.sha256(repr(states).encode()).hexdigest()[:16]


def _state(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
