"""Who is looking at which case, so that people are steered to different ones.

It is only advice, and a restart forgets it. What stops a double decision is the ledger.
"""

import threading
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from grader.model.staff import Staff

LEASE = timedelta(minutes=10)


class Claim(NamedTuple):
    key: str
    name: str
    since: datetime


class Claims:
    """One for each session, since people may share a link."""

    def __init__(self) -> None:
        self._claims: dict[str, Claim] = {}
        self._lock = threading.RLock()

    def of_others(self, session: str, now: datetime) -> dict[str, str]:
        """The name of whoever has each case."""
        with self._lock:
            self._claims = {s: c for s, c in self._claims.items() if now - c.since < LEASE}
            return {c.key: c.name for owner, c in self._claims.items() if owner != session}

    def take(self, keys: Iterable[str], session: str, staff: Staff, now: datetime) -> str | None:
        """The first of `keys` that is free. It takes the place of the session's earlier claim."""
        with self._lock:
            taken = self.of_others(session, now)
            self._claims.pop(session, None)
            key = next((key for key in keys if key not in taken), None)
            if key:
                self._claims[session] = Claim(key, staff.name, now)
            return key
