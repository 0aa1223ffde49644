"""Recognises the variants that a class was given, so that practice never solves one."""

import threading

import msgspec

from grader.exercise.givens import numbers_in
from grader.exercise.model import Variant
from grader.store.record import Record


class Assigned:
    """Follows the record, which may gain students while the server runs."""

    def __init__(self) -> None:
        self._prints: set[int] = set()
        self._last_row = 0
        self._lock = threading.Lock()

    def holds(self, record: Record, variant: Variant) -> bool:
        with self._lock:
            for paper in record.papers.after(self._last_row):
                for issued in paper.variants():
                    self._prints.update(_fingerprints(issued))
                self._last_row = paper.id
            return not self._prints.isdisjoint(_fingerprints(variant))


def _fingerprints(variant: Variant) -> tuple[int, int]:
    """The same givens; or the same numbers and keys, which is one question in another story."""
    givens = msgspec.json.encode(variant.givens, order="sorted")
    numbers = frozenset(numbers_in(variant.givens))
    keys = tuple(part.answer for part in variant.parts)
    return hash((variant.exercise, givens)), hash((variant.exercise, numbers, keys))
