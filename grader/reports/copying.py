"""Finds wrong answers that are right for a classmate's variant, in time linear in the class."""

import math
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from grader.answers.kinds import Entries, Numeric
from grader.answers.numbers import round_half_away
from grader.model.grade import Grade
from grader.model.parts import Labelled

# A pair is listed when an honest class of this size would show one as strong less often.
LISTED_BELOW = 0.001
# A key that more students share is no evidence, and following it up would take quadratic time.
_MAX_OWNERS = 20


@dataclass
class Resemblance:
    """`chance` bounds how often coincidence gives such a match anywhere in the class."""

    student: str
    classmate: str
    labels: list[str]
    chance: float


class CopyFinder:
    """Keeps hashes in flat arrays, so that a very large class fits in memory."""

    def __init__(self) -> None:
        self.students: list[str] = []
        self.places: dict[tuple[str, str], int] = {}
        self.keys = array("q")
        self.key_owners = array("i")
        self.key_places = array("i")
        self.wrong = array("q")
        self.wrong_owners = array("i")
        self.wrong_places = array("i")

    def add(self, grade: Grade, parts: Sequence[Labelled]) -> None:
        owner = len(self.students)
        self.students.append(grade.student.id)
        marks = {part.label: part.mark for part in grade.parts}
        for label, variant, part, _ in parts:
            if isinstance(part.kind, Numeric):
                place = self.places.setdefault((label, variant.exercise), len(self.places))
                self.keys.append(_fingerprint(label, part.key, variant.decimals))
                self.key_owners.append(owner)
                self.key_places.append(place)
                mark = marks.get(label)
                if mark and mark.entries and mark.status != "correct":
                    self.wrong.append(_fingerprint(label, mark.entries, variant.decimals))
                    self.wrong_owners.append(owner)
                    self.wrong_places.append(place)

    def resemblances(self) -> list[Resemblance]:
        return sorted(self._search(), key=lambda found: found.chance) if self.wrong else []

    def _search(self) -> Iterator[Resemblance]:
        size = len(self.students)
        order = np.argsort(np.asarray(self.keys), kind="stable")
        keys, owners = np.asarray(self.keys)[order], np.asarray(self.key_owners)[order]
        starts = np.searchsorted(keys, np.asarray(self.wrong), "left")
        ends = np.searchsorted(keys, np.asarray(self.wrong), "right")
        # How often two students' keys agree at each place, with one agreement added for caution.
        places = np.asarray(self.key_places)[order]
        sharing = np.searchsorted(keys, keys, "right") - np.searchsorted(keys, keys, "left") - 1
        issued = np.bincount(places)
        background = (np.bincount(places, sharing) + 2) / np.maximum(issued * (issued - 1), 2)
        labels = [label for label, _ in self.places]

        for student, group in groupby(range(len(self.wrong)), self.wrong_owners.__getitem__):
            tried: defaultdict[str, int] = defaultdict(int)
            matches: defaultdict[int, dict[str, float]] = defaultdict(dict)
            for index in group:
                place = self.wrong_places[index]
                tried[_question(labels[place])] += 1
                count = int(ends[index] - starts[index])
                if 0 < count <= _MAX_OWNERS:
                    rate = max(float(background[place]), (count - 1) / max(size - 1, 1))
                    for owner in owners[starts[index] : ends[index]].tolist():
                        matches[owner][labels[place]] = rate
            matches.pop(student, None)
            for classmate, rates in matches.items():
                chance = size * (size - 1) * _chance(rates, tried)
                if chance < LISTED_BELOW:
                    pair = self.students[student], self.students[classmate]
                    yield Resemblance(*pair, list(rates), chance)


def _chance(rates: dict[str, float], tried: dict[str, int]) -> float:
    """The chance for one pair. Parts of one question hang together, so each counts once."""
    rarest: dict[str, float] = {}
    for label, rate in rates.items():
        question = _question(label)
        rarest[question] = min(rarest.get(question, 1.0), rate * tried[question])
    return math.comb(len(tried), len(rarest)) * math.prod(rarest.values())


def _question(label: str) -> str:
    return label.rstrip("abcdefghijklmnopqrstuvwxyz")


def _fingerprint(label: str, entries: Entries, decimals: int) -> int:
    # Text, because Python hashes -1.0 and -2.0 alike.
    rounded = [round_half_away(x, decimals) for x in entries if isinstance(x, float)]
    return hash(f"{label}{rounded}")
