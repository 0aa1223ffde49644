"""What guards every request: headers, form tokens, rate limits and logs without secrets."""

import hashlib
import logging
import re
import threading
import time
from base64 import b64encode
from collections.abc import Callable
from hmac import compare_digest

from flask import Response, abort, g, request

# Below waitress's threshold for spilling a body to disk, so a full disk cannot lose a request.
MAX_REQUEST_BYTES = 500_000


_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'{}; "
    "font-src 'self'; img-src data:; connect-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": _POLICY.format(""),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}
_STYLE = re.compile(r"<style>(.*?)</style>", re.DOTALL)
_LINK = re.compile(r"/([si])/[\w-]{16,}")


def add_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def whole_page(html: str) -> Response:
    """A self-contained page of ours, whose own style sheet the policy allows by its hash."""
    digests = [hashlib.sha256(style.encode()).digest() for style in _STYLE.findall(html)]
    allowed = "".join(f" 'sha256-{b64encode(digest).decode()}'" for digest in digests)
    return Response(html, headers={"Content-Security-Policy": _POLICY.format(allowed)})


def same_secret(given: str, secret: str) -> bool:
    return compare_digest(given.encode(errors="replace"), secret.encode())


def guard_forms(secret: str) -> None:
    """Sets the token that this visitor's forms carry, and refuses a post that lacks it."""
    g.csrf = hashlib.sha256(f"form/{secret}".encode()).hexdigest()[:32]
    if request.method == "POST":
        foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        if foreign or not same_secret(request.form.get("csrf", ""), g.csrf):
            abort(403, "This form is out of date or came from another site. Open your link again.")


class RateLimit:
    """A bucket for each link, never for an address, which a whole class may share."""

    def __init__(
        self, burst: int, per_second: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.burst, self.per_second, self.clock = burst, per_second, clock
        self._buckets: dict[str, tuple[float, float]] = {}
        self._lock = threading.Lock()

    def allows(self, who: str) -> bool:
        with self._lock:
            now = self.clock()
            left, then = self._buckets.get(who, (self.burst, now))
            left = min(self.burst, left + (now - then) * self.per_second)
            self._buckets[who] = (left - 1 if left >= 1 else left, now)
            return left >= 1


class RedactingFormatter(logging.Formatter):
    """Flask and waitress both name the path of a request that fails."""

    def format(self, record: logging.LogRecord) -> str:
        return _LINK.sub(r"/\1/[secret]", super().format(record))
