"""A hash of our own code, so that what it worked out is not reused after an upgrade."""

import hashlib
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np


@cache
def code_digest(*packages: str) -> str:
    """Of all that a mark depends on, the bank included, and of these further packages."""
    home = Path(__file__).parents[1]
    sources = [home / "grading" / "marker.py", home / "issuing" / "keys.py"]
    folders = [home / name for name in ("answers", "exercise", "marking", *packages)]
    for folder in (*folders, Path(str(files("grader.exercises")))):
        sources += sorted([*folder.rglob("*.py"), *folder.rglob("*.md")])
    code = b"".join(map(Path.read_bytes, sources))
    return hashlib.sha256(np.__version__.encode() + code).hexdigest()
