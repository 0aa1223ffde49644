"""Running figures on a class's answers: how hard each part was, and what went wrong."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from grader.answers.kinds import Entries, Numeric
from grader.exercise.model import Part
from grader.model.grade import Grade
from grader.model.parts import Labelled

# Past this many patterns, the rarest are forgotten, which bounds memory.
_MAX_PATTERNS = 200_000


@dataclass
class PartStatistics:
    """Sums of x, the share earned on this part, and y, the score on other questions."""

    count: int = 0
    x: float = 0.0
    y: float = 0.0
    xx: float = 0.0
    yy: float = 0.0
    xy: float = 0.0

    def add(self, x: float, y: float) -> None:
        self.count += 1
        self.x += x
        self.y += y
        self.xx += x * x
        self.yy += y * y
        self.xy += x * y

    @property
    def mean(self) -> float:
        return self.x / self.count

    @property
    def discrimination(self) -> float | None:
        """Pearson's correlation of the two; None where either does not vary."""
        spreads = self.xx - self.x**2 / self.count, self.yy - self.y**2 / self.count
        if min(spreads) < 1e-9 * self.count:
            return None
        return (self.xy - self.x * self.y / self.count) / math.sqrt(math.prod(spreads))


@dataclass
class ClassStatistics:
    statuses: Counter[str] = field(default_factory=Counter)
    percents: list[float] = field(default_factory=list)
    # By label, exercise and step.
    parts: dict[tuple[str, str, str], PartStatistics] = field(default_factory=dict)
    # Students who made each mistake, by exercise and name.
    mistakes: Counter[tuple[str, str]] = field(default_factory=Counter)
    # Wrong answers without a name, by label, exercise and what they have in common.
    patterns: Counter[tuple[str, str, str]] = field(default_factory=Counter)

    def add(self, grade: Grade, parts: Sequence[Labelled]) -> None:
        self.statuses[grade.status] += 1
        if grade.status != "graded":
            return
        self.percents.append(grade.percent if grade.max_score else 0)
        issued = {item.label: item for item in parts}
        by_question: dict[int, float] = {}
        for part in grade.parts:
            question = id(issued[part.label].variant)
            by_question[question] = by_question.get(question, 0) + part.score
        total = sum(by_question.values())
        for part in grade.parts:
            item, mark = issued[part.label], part.mark
            place = part.label, part.exercise, part.step
            if place not in self.parts:
                self.parts[place] = PartStatistics()
            share = part.score / part.points if part.override and part.points else mark.share
            self.parts[place].add(share, total - by_question[id(item.variant)])
            if mark.status == "wrong" and mark.entries:
                for pattern in _patterns(item.part, mark.entries):
                    self.patterns[part.label, part.exercise, pattern] += 1
        self.mistakes.update(
            dict.fromkeys(((p.exercise, p.mark.mistake) for p in grade.parts if p.mark.mistake), 1)
        )
        if len(self.patterns) > _MAX_PATTERNS:
            self.patterns = Counter(dict(self.patterns.most_common(_MAX_PATTERNS // 10)))


def _patterns(part: Part, answer: Entries) -> Iterator[str]:
    """Students have different numbers, so a shared error shows in how answer and key relate."""
    yield f"the answer {part.kind.echo(answer)[:80]}"
    if not isinstance(part.kind, Numeric) or part.judged or len(answer) != len(part.key):
        return
    pairs = [
        (typed, key)
        for typed, key in zip(answer, part.key, strict=True)
        if isinstance(typed, float) and isinstance(key, float)
    ]
    typed, key = max(pairs, key=lambda pair: abs(pair[1]))
    slack = 1e-9 + 3 * max(part.tolerance, default=0)
    if key and typed:
        ratio = float(f"{typed / key:.3g}")
        if ratio != 1 and all(abs(t - ratio * k) <= slack * (1 + abs(ratio)) for t, k in pairs):
            yield f"the key times {ratio:g}"
    offset = round(typed - key, 3)
    if offset and all(abs(t - k - offset) <= slack for t, k in pairs):
        yield f"the key {'plus' if offset > 0 else 'minus'} {abs(offset):g}"
    if len(pairs) > 1 and all(part.kind.matches(answer[::-1], part.key, part.tolerance)):
        yield "the key in reverse order"
