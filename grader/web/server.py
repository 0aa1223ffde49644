"""Runs the web pages on waitress."""

import logging
import socket
from collections.abc import Callable
from pathlib import Path

from flask import Flask
from waitress import create_server

from grader.errors import InputError
from grader.store.record import Record
from grader.web.app import practice_app, quiz_app
from grader.web.security import MAX_REQUEST_BYTES, RedactingFormatter

LOOPBACK = "127.0.0.1"


def serve(
    folder: Path,
    port: int = 8000,
    host: str = LOOPBACK,
    practice: bool = True,
    ready: Callable[[str], None] = print,
) -> None:
    """Serves an issued quiz until interrupted. `ready` gets the address once it listens."""
    with Record(folder) as record:
        _listen(host, port).close()  # a port in use is refused before any slow work
        with record.db.serving() as crashed:
            # After a crash students are waiting, so the server comes back at once.
            _run(quiz_app(folder, practice, prepare=not crashed), host, port, ready)


def practice(
    history: Path, port: int = 0, preset: str = "cs540", ready: Callable[[str], None] = print
) -> None:
    """Serves practice to this machine alone. `history` is the file that keeps the rounds."""
    _run(practice_app(history, preset), LOOPBACK, port, ready)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        reason = f"Cannot listen on {host}, port {port}: {error.strerror}."
        raise InputError(f"{reason} Choose another --port, or 0 for any free one.") from None


def _run(app: Flask, host: str, port: int, ready: Callable[[str], None]) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(handlers=[handler], force=True)
    # A queue is normal at a deadline, and would otherwise log a line for each request.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    listener = _listen(host, port)
    server = create_server(
        app,
        sockets=[listener],
        threads=4,
        # Under the usual limit of 1,024 open files. Idle browsers soon give their place up.
        connection_limit=900,
        channel_timeout=10,
        cleanup_interval=2,
        asyncore_use_poll=True,
        # The pages refuse a smaller body themselves, and say what to do about it.
        max_request_body_size=20 * MAX_REQUEST_BYTES,
        ident="grader",
    )
    ready(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
    server.run()
