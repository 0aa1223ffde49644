"""Recognises the variants that a class was given, so that practice never solves one."""

import threading

import msgspec

from grader.course.record import Record
from grader.exercise.givens import numbers_in
from grader.exercise.model import Variant


class Assigned:
    """Follows the record, which may gain students while the server runs."""

    def __init__(self) -> None:
        self._prints: set[int] = set()
        self._last_row = 0
        self._lock = threading.Lock()

    def holds(self, record: Record, variant: Variant) -> bool:
        with self._lock:
            query = "SELECT rowid, student FROM variants WHERE rowid > ? ORDER BY rowid"
            for row, student in record.db.execute(query, (self._last_row,)).fetchall():
                for issued in record.variants(student):
                    self._prints.update(_fingerprints(issued))
                self._last_row = row
            return not self._prints.isdisjoint(_fingerprints(variant))


def _fingerprints(variant: Variant) -> tuple[int, int]:
    """The same givens; or the same numbers and keys, which is one question in another story."""
    givens = msgspec.json.encode(variant.givens, order="sorted")
    numbers = frozenset(numbers_in(variant.givens))
    keys = tuple(part.answer for part in variant.parts)
    return hash((variant.exercise, givens)), hash((variant.exercise, numbers, keys))
