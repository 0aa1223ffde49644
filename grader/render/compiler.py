"""The one Typst compiler of this process, which keeps its fonts and its cache."""

import json
import threading
from functools import cache
from pathlib import Path
from typing import Any

import typst

from grader.render.pages import TEMPLATES

_LOCK = threading.Lock()


def compile_typst(source: str, root: Path | None = None, **options: Any) -> bytes:
    """`root` is the only folder that `source` can read."""
    with _LOCK:
        result = _compiler(root or TEMPLATES).compile(source.encode(errors="replace"), **options)
    assert isinstance(result, bytes)
    return result


def query_typst(source: str, label: str) -> list[Any]:
    """The values of the metadata that has this label, in the document's order."""
    with _LOCK:
        compiler = typst.Compiler(source.encode(errors="replace"), TEMPLATES, _fonts())
        return list(json.loads(compiler.query(label, field="value")))


def literal(text: str) -> str:
    """`text` as a Typst string, in which nothing is markup."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


@cache
def _compiler(root: Path) -> typst.Compiler:
    return typst.Compiler(root=root, font_paths=_fonts())


@cache
def _fonts() -> typst.Fonts:
    # The system's fonts are for names in scripts that Typst's own do not cover.
    return typst.Fonts(include_system_fonts=True)
