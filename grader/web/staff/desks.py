"""Deals the waiting boxes out in screens, so that no two people get the same.

Like a claim on a case, it is only advice, and a restart forgets it.
"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from grader.paper.confirming import SCREEN, Waiting
from grader.web.staff.claims import LEASE


@dataclass
class _Desk:
    since: datetime
    keys: set[str] = field(default_factory=set)
    skipped: set[str] = field(default_factory=set)


class Desks:
    """One for each session."""

    def __init__(self) -> None:
        self._desks: dict[str, _Desk] = {}
        self._lock = threading.Lock()

    def deal(self, waiting: Sequence[Waiting], session: str, now: datetime) -> list[Waiting]:
        """What the session has skipped comes last."""
        with self._lock:
            self._desks = {s: d for s, d in self._desks.items() if now - d.since < LEASE}
            own = self._desks.pop(session, _Desk(now))
            taken = {key for desk in self._desks.values() for key in desk.keys}
            free = [item for item in waiting if item.key not in taken]
            dealt = sorted(free, key=lambda item: item.key in own.skipped)[:SCREEN]
            self._desks[session] = _Desk(now, {item.key for item in dealt}, own.skipped)
            return dealt

    def skip(self, keys: set[str], session: str) -> None:
        with self._lock:
            if session in self._desks:
                self._desks[session].skipped |= keys
