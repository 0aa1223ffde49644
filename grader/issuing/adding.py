"""Adds a question to the end of a quiz file, and leaves every other byte as it is."""

import tomllib
from pathlib import Path

import msgspec

from grader.errors import InputError
from grader.files.text import decode
from grader.issuing.course_file import is_course_file
from grader.issuing.toml_file import TomlFile
from grader.model.quiz import Question


def add_question(path: Path, entry: Question) -> None:
    """Makes the file if there is none. `entry` may set text, numbers and true or false."""
    old = TomlFile(path).data if path.exists() else b""
    if old and is_course_file(path):
        raise InputError("This is a course file. Preview one of its quizzes.", path)
    lines = [b"[[question]]"] + [
        name.encode() + b" = " + msgspec.json.encode(value).removesuffix(b".0")
        for name, value in msgspec.to_builtins(entry).items()
    ]
    newline = b"\r\n" if b"\r\n" in old else b"\n"
    gap = b"" if not old else newline if old.endswith(b"\n") else 2 * newline
    added = gap + newline.join(lines) + newline
    try:
        last = tomllib.loads((decode(old + added) or "").lstrip("\ufeff"))["question"][-1]
    except (ValueError, LookupError):
        last = None
    if last != msgspec.to_builtins(entry):
        remedy = "Save it as UTF-8, with a line [[question]] above each question."
        raise InputError(f"Nothing can be added at its end. {remedy}", path)
    with path.open("ab") as file:
        file.write(added)
