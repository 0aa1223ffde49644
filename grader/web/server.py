"""Runs the web pages on waitress."""

import logging
import socket
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from flask import Flask
from waitress import create_server

from grader.errors import InputError
from grader.store.course import CourseRecord
from grader.web.access.headers import RedactingFormatter
from grader.web.access.limits import MAX_STAFF_BYTES
from grader.web.app import course_app, practice_app, preview_app
from grader.web.queueing import Lanes, timed
from grader.web.upkeep import upkeep

LOOPBACK = "127.0.0.1"
_MAX_CONNECTIONS = 3000
# For the record, its log, templates and uploads, in every thread.
_SPARE_FILES = 80


def serve(
    folder: Path,
    port: int = 8000,
    host: str = LOOPBACK,
    practice: bool = True,
    ready: Callable[[str], None] = print,
) -> None:
    """Serves a course or quiz until interrupted. `ready` gets the address once it listens."""
    with CourseRecord(folder) as course:
        _listen(host, port).close()  # a port in use is refused before any slow work
        with course.db.serving():
            app = course_app(folder, practice)
            with closing(app.extensions["pool"]), upkeep(folder, app.extensions["sheets"]):
                _run(app, host, port, ready)


def practice(
    history: Path, port: int = 0, preset: str = "cs540", ready: Callable[[str], None] = print
) -> None:
    """Serves practice to this machine alone. `history` is the file that keeps the rounds."""
    _run(practice_app(history, preset), LOOPBACK, port, ready)


def preview(
    quiz: Path, port: int = 0, course: Path | None = None, ready: Callable[[str], None] = print
) -> None:
    """Serves a quiz file's questions, keys and all, to this machine alone."""
    _run(preview_app(quiz, course), LOOPBACK, port, ready)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        reason = f"Cannot listen on {host}, port {port}: {error.strerror}."
        raise InputError(f"{reason} Choose another --port, or 0 for any free one.") from None


def _connections() -> int:
    """As many as the limit on open files has room for, once it is raised as far as allowed."""
    if sys.platform == "win32":
        return 500  # its select() takes 512
    import resource

    def finite(limit: int) -> int:
        return sys.maxsize if limit == resource.RLIM_INFINITY else limit

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = min(_MAX_CONNECTIONS + _SPARE_FILES, finite(hard))
    if finite(soft) < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return max(10, files - _SPARE_FILES)


def _run(app: Flask, host: str, port: int, ready: Callable[[str], None]) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(handlers=[handler], force=True)
    # A queue is normal at a deadline, and would otherwise log a line for each request.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    # A request gives the interpreter up at each query. Beside one that computes, it would wait
    # 5 ms to get it back each time.
    sys.setswitchinterval(0.0005)
    listener, connections = _listen(host, port), _connections()
    server = create_server(
        timed(app),
        sockets=[listener],
        threads=4,
        connection_limit=connections,
        # Idle browsers soon give their place up, and sooner where places are few.
        channel_timeout=10 if connections == _MAX_CONNECTIONS else 2,
        cleanup_interval=1,
        asyncore_use_poll=True,
        # The pages refuse a smaller body themselves, and say what to do about it.
        max_request_body_size=2 * MAX_STAFF_BYTES,
        # The header only makes the sender's own cookie Secure, so anyone may send it.
        trusted_proxy="*",
        trusted_proxy_headers={"x-forwarded-proto"},
        ident="grader",
    )
    server.task_dispatcher = Lanes(server.task_dispatcher)
    ready(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
    server.run()
