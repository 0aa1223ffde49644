"""What keeps pages and secrets to themselves: headers, and logs without links."""

import hashlib
import logging
import re
from base64 import b64encode

from flask import Response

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


class RedactingFormatter(logging.Formatter):
    """Flask and waitress both name the path of a request that fails."""

    def format(self, record: logging.LogRecord) -> str:
        return _LINK.sub(r"/\1/[secret]", super().format(record))
