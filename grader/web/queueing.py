"""Times each request on arrival, and lets no session take more than one of waitress's threads."""

import re
import threading
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from grader.web.access.gate import WAITED

# Waitress hands a request's headers on, and nothing else. What a client sends here is overwritten.
_ARRIVED = "X_GRADER_ARRIVED"
_SESSION = re.compile(r"grader-[0-9a-f]{8}=([\w-]+)")
# A long report must not hold up the other tabs of a member of staff.
_UNQUEUED = ("/assets/", "/staff")


def timed(app: WSGIApplication) -> WSGIApplication:
    def call(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if arrived := environ.pop(f"HTTP_{_ARRIVED}", None):
            environ[WAITED] = time.monotonic() - float(arrived)
        return app(environ, start_response)

    return call


class Lanes:
    """Stands before waitress's dispatcher. A session's requests pass one by one, in order."""

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher, self.shutdown = dispatcher, dispatcher.shutdown
        self._waiting: dict[str, deque[Any]] = {}
        self._lock = threading.Lock()

    def add_task(self, channel: Any) -> None:
        """Waitress calls this once the channel's request has come in whole."""
        request = channel.requests[0]
        request.headers[_ARRIVED] = repr(time.monotonic())
        lane = " ".join(_SESSION.findall(request.headers.get("COOKIE", "")))
        if not lane or getattr(request, "path", "").startswith(_UNQUEUED):
            self._dispatcher.add_task(channel)
            return
        with self._lock:
            if lane in self._waiting:
                self._waiting[lane].append(channel)
                return
            self._waiting[lane] = deque()
        self._dispatcher.add_task(_Turn(self, lane, channel))

    def advance(self, lane: str) -> None:
        """The lane's next request goes to the back of the common queue."""
        with self._lock:
            if not self._waiting[lane]:
                del self._waiting[lane]
                return
            channel = self._waiting[lane].popleft()
        self._dispatcher.add_task(_Turn(self, lane, channel))


@dataclass
class _Turn:
    lanes: Lanes
    lane: str
    channel: Any

    def service(self) -> None:
        try:
            self.channel.service()
        finally:
            self.lanes.advance(self.lane)

    def cancel(self) -> None:
        self.channel.cancel()
