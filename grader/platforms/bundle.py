"""Packs what a machine elsewhere needs to mark a quiz: this very program, and the record."""

import hashlib
import io
import sys
from base64 import urlsafe_b64encode
from collections.abc import Mapping
from contextlib import suppress
from importlib import metadata, resources
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from grader.issuing.keys import check_keys
from grader.store import layout
from grader.store.backup import portable_record
from grader.store.record import Record

# File contents by relative path.
Files = dict[str, bytes]

PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
_DISTRIBUTION = "ml-grader"
_LINUX = {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix"}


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

    pins = "".join(f"{name}=={number}\n" for name, number in sorted(_libraries().items()))
    return {
        f"ml_grader-{version}-py3-none-any.whl": zipped(files),
        "requirements.txt": pins.encode(),
    }


def _libraries() -> dict[str, str]:
    """The installed version of all that the program needs on Linux, directly or not."""
    versions: dict[str, str] = {}
    pending = [(_DISTRIBUTION, "")]
    seen = set(pending)
    while pending:
        name, extra = pending.pop()
        for needed in map(Requirement, metadata.requires(name) or []):
            if needed.marker and not needed.marker.evaluate({**_LINUX, "extra": extra}):
                continue
            library = canonicalize_name(needed.name)
            # What only Linux needs may not be installed here.
            with suppress(metadata.PackageNotFoundError):
                versions[library] = metadata.version(library)
                wanted = {(library, option) for option in ("", *needed.extras)} - seen
                seen |= wanted
                pending += wanted
    return versions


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
