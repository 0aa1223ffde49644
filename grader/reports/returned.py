"""A student's paper as it is returned: with marks, and with keys once they may see them."""

from collections.abc import Iterable
from functools import cached_property

import msgspec

from grader.exercise.givens import is_complete
from grader.exercise.model import Variant
from grader.exercise.plain import is_plain
from grader.issuing.papers import paper_of
from grader.model.events import Accommodation, Disclosure, Event, Extension, ExtraTime, Start
from grader.model.grade import Grade
from grader.policy.access import is_at_work
from grader.policy.lateness import in_days
from grader.render.paper import Marked, Paper
from grader.store.record import Record

_MORE_TIME: tuple[type[Event], ...] = (Extension, Accommodation, ExtraTime, Start)
_NOT_GRADED = {
    "missing": "No answers were received.",
    "unreadable": "What you handed in could not be read. Ask your instructor what to do.",
    "excused": "You are excused from this quiz, so it is left out of your total.",
    "held": "Your work was received. It has no score yet, as your instructor has to look at it.",
}


def marked_paper(record: Record, grade: Grade, in_use: frozenset[bytes] = frozenset()) -> Paper:
    """The grade's own notes are for staff, and stay out. So do the keys that are `in_use`."""
    variants = record.papers.variants(grade.student.id, grade.paper)
    paper = paper_of(record, grade.student, variants)
    paper.points |= {label: 0.0 for label in paper.points if record.quiz.policy.drops(label)}
    paper.notes = remarks(grade)
    if grade.status == "graded":
        paper.score = grade.score
        paper.marks = marks_of(grade)
    paper.withheld = {n for n, variant in enumerate(variants, 1) if _print(variant) in in_use}
    if paper.withheld and grade.standing.shows == "released":
        numbers = " and ".join(map(str, sorted(paper.withheld)))
        paper.notes.append(f"The solution of question {numbers} comes once everyone has handed in.")
    return paper


def marks_of(grade: Grade) -> dict[str, Marked]:
    return {p.label: Marked(p.typed, p.mark, p.score, p.override) for p in grade.parts}


def remarks(grade: Grade) -> list[str]:
    """What a student is told about their total."""
    if grade.status != "graded":
        return [_NOT_GRADED[grade.status]]
    said = []
    if grade.override:
        said.append(f"Your total is set by staff: {grade.override}")
    elif grade.penalty:
        lost = f"{round(grade.penalty, 2):g} of the points that you earned"
        late = f"{in_days(grade.days_late)} late" if grade.days_late else "late"
        said.append(f"Your work was {late}, which costs {lost}.")
    if grade.bonus:
        said.append(f"Your total includes a bonus of {grade.bonus:g}.")
    return said


class Keys:
    """Which keys may go out now, and a note in the ledger of those that do."""

    def __init__(self, record: Record) -> None:
        self._record = record

    @cached_property
    def in_use(self) -> frozenset[bytes]:
        """The questions of students who are still at work, which classmates may share."""
        record, now = self._record, self._record.now()
        extended = {who for kind in _MORE_TIME for who in record.ledger.students(kind)}
        working = [student for student in extended if is_at_work(record.history(student), now)]
        return frozenset(_print(v) for who in working for v in record.papers.variants(who))

    def note_disclosure(self, grades: Iterable[Grade]) -> None:
        """Call it before the released pages of these students go out."""
        record, due = self._record, []
        for grade in grades:
            if grade.standing.shows == "released":
                who = grade.student.id
                if record.history(who).disclosed_at(grade.paper) is None:
                    due.append(Disclosure(student=who, paper=grade.paper))
                if grade.paper == 1 and self._shares_keys:
                    due.append(Disclosure(paper=1))
                    self._shares_keys = False
        if due and (record.db.is_rehearsal or record.db.is_writable):
            with record.writing():
                for disclosure in due:
                    record.ledger.add(disclosure)

    @cached_property
    def _shares_keys(self) -> bool:
        """Whether a first paper's page gives away, for the first time, a key that all have."""
        record = self._record
        if record.history(None).of(Disclosure):
            return False
        return any(
            (
                is_plain(variant.exercise)
                or is_complete(record.own.exercise(variant.exercise).givens, entry.givens)
            )
            and _print(variant) not in self.in_use
            for entry, variant in zip(record.quiz.slots, record.papers.sample(), strict=True)
        )


def _print(variant: Variant) -> bytes:
    """A plain question's key is the same in whatever order its options stand."""
    givens = {} if is_plain(variant.exercise) else variant.givens
    return msgspec.json.encode([variant.exercise, givens], order="sorted")
