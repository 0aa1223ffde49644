"""Who is looking at which case, so that people are steered to different ones.

It is only advice, and a restart forgets it. What stops a double decision is the ledger.
"""

import threading
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from grader.model.staff import Staff

LEASE = timedelta(minutes=10)
_MEMORY = 1000


class Claim(NamedTuple):
    key: str
    name: str
    since: datetime
    # What the session has passed over, the earliest first.
    skipped: tuple[str, ...]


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

    def take(
        self, keys: Iterable[str], session: str, staff: Staff, now: datetime, skip: str = ""
    ) -> str | None:
        """The first of `keys` that is free, and those that were skipped last of all.

        It takes the place of the session's earlier claim.
        """
        with self._lock:
            taken = self.of_others(session, now)
            earlier = self._claims.pop(session, None)
            skipped = (*(earlier.skipped if earlier else ()), *filter(None, [skip]))[-_MEMORY:]
            turn = {key: place for place, key in enumerate(skipped)}
            free = (key for key in keys if key not in taken and key != skip)
            key = min(free, key=lambda key: turn.get(key, -1), default=None)
            if key:
                self._claims[session] = Claim(key, staff.name, now, skipped)
            return key
