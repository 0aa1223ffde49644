"""A starter course for an instructor to edit."""

import shutil
from importlib.resources import as_file, files
from pathlib import Path

from grader.errors import InputError


def init_course(folder: Path) -> list[Path]:
    """Writes a course file, quizzes, a roster and an exercise in `folder`. Overwrites nothing."""
    with as_file(files("grader.templates") / "starter") as starter:
        copies = {
            source: folder / source.relative_to(starter)
            for source in sorted(starter.rglob("*.*"))
            if source.suffix != ".pyc"
        }
        for target in copies.values():
            if target.exists():
                raise InputError("This file exists already. Name a new folder.", target)
        for source, target in copies.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
    return list(copies.values())
