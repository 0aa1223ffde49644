"""GitHub Actions: annotations on a file's lines, the job summary, and safe log lines."""

import os
import re
from collections.abc import Iterable, Sequence

# GitHub drops a summary of over 1 MiB, and shows ten annotations of each level in a step.
MAX_SUMMARY_BYTES = 900_000
MAX_ANNOTATIONS = 10

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$#!@:]")


def inert(text: str) -> str:
    """`text` as one line that neither a terminal nor a CI runner takes for a command."""
    return re.sub(":(?=:)", ": ", _CONTROL.sub(" ", text)).replace("##[", "## [")


def annotation(level: str, message: str, file: str, line: int | None, title: str) -> str:
    """`level` is error, warning or notice. `file` is made relative to the repository."""
    if os.path.isabs(file):
        file = os.path.relpath(file, os.environ.get("GITHUB_WORKSPACE", "."))
    properties = {"file": file.replace(os.sep, "/"), "line": line, "title": title}
    listed = ",".join(
        f"{name}={_escape(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
        if value
    )
    return f"::{level} {listed}::{_escape(message[:2000])}"


def _escape(text: str) -> str:
    return "%0A".join(inert(line).replace("%", "%25") for line in text.splitlines())


def append_summary(
    title: str, lines: Iterable[str], header: Sequence[str], rows: Iterable[Sequence[str]]
) -> None:
    """Adds paragraphs and a table to the job's summary. Outside a job it does nothing."""
    if not (path := os.environ.get("GITHUB_STEP_SUMMARY")):
        return
    with open(path, "ab") as file:
        for text in _summary(title, lines, header, rows):
            if file.tell() > MAX_SUMMARY_BYTES:
                file.write(b"\nThe rest is left out, to fit GitHub's limit.\n")
                break
            file.write(text.encode())
        file.write(b"\n")


def _summary(
    title: str, lines: Iterable[str], header: Sequence[str], rows: Iterable[Sequence[str]]
) -> Iterable[str]:
    yield f"## {_plain(title)}\n\n"
    yield from (f"{_plain(line)}\n\n" for line in lines)
    yield _row(header) + "|---" * len(header) + "|\n"
    yield from map(_row, rows)


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(_plain, cells))} |\n"


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", inert(text[:1000]))
