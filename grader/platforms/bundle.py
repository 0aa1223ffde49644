"""Packs what a machine elsewhere needs to mark a quiz: this very program, and the record."""

import hashlib
import io
import re
import sys
from base64 import urlsafe_b64encode
from collections.abc import Mapping
from importlib import metadata, resources
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from grader.issuing.keys import check_keys
from grader.store import layout
from grader.store.backup import portable_record
from grader.store.record import Record

# File contents by relative path.
Files = dict[str, bytes]

PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
_DISTRIBUTION = "ml-grader"


def template(name: str) -> bytes:
    text = (resources.files("grader.templates") / "platforms" / name).read_text(encoding="utf-8")
    return text.replace("PYTHON_VERSION", PYTHON).encode()


def program(with_exercises: bool) -> Files:
    """A wheel of the installed source, and the versions of the libraries that it runs on here.

    The program is never installed by name, which could fetch a stranger's package.
    """
    version = metadata.version(_DISTRIBUTION)
    files: Files = {}
    for package in ("grader", "grader.templates", *["grader.exercises"] * with_exercises):
        root = Path(str(resources.files(package)))
        for path in sorted(root.rglob("*")):
            name = f"{package.replace('.', '/')}/{path.relative_to(root).as_posix()}"
            wanted = with_exercises or not name.startswith("grader/exercises/")
            if wanted and path.is_file() and "__pycache__" not in path.parts:
                files[name] = path.read_bytes()
    info = f"ml_grader-{version}.dist-info"
    texts = {
        "METADATA": f"Metadata-Version: 2.1\nName: {_DISTRIBUTION}\nVersion: {version}\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "entry_points.txt": "[console_scripts]\ngrader = grader.cli:main\n",
    }
    files |= {f"{info}/{name}": text.encode() for name, text in texts.items()}
    listed = [f"{name},sha256={_hash(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{info}/RECORD"] = "".join([*listed, f"{info}/RECORD,,\n"]).encode()

    needed = [line for line in metadata.requires(_DISTRIBUTION) or [] if "extra ==" not in line]
    names = [re.split(r"[^\w.-]", line)[0] for line in needed]
    pins = "".join(f"{name}=={metadata.version(name)}\n" for name in names)
    return {
        f"ml_grader-{version}-py3-none-any.whl": zipped(files),
        "requirements.txt": pins.encode(),
    }


def _hash(data: bytes) -> str:
    return urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()


def issued_quiz(record: Record) -> Files:
    """A folder quiz/ that `grade` can use: keys and all, but without the students' links."""
    for paper in record.papers:
        check_keys(record.own, paper.student, paper.variants())
    return {f"quiz/{layout.RECORD}": portable_record(record)}


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            entry = ZipInfo(name)
            entry.create_system = 3  # Unix, so that the mode counts wherever the zip was made
            entry.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, data, ZIP_DEFLATED)
    return buffer.getvalue()
