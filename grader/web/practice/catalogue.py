"""What can be practised: the bank, and in a course the instructor's own exercises."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

from grader.answers.answer_file import question_of
from grader.exercise.bank import exercise_ids, is_own, load_exercise
from grader.exercise.conventions import Value, resolve_conventions
from grader.exercise.draw import Difficulty
from grader.exercise.model import Exercise, Variant
from grader.exercise.variants import Request
from grader.grading.grades import standing
from grader.grading.totals import grades_of
from grader.model.grade import Standing
from grader.model.student import Student
from grader.store.course import CourseRecord
from grader.store.record import Record
from grader.web.practice.assigned import Assigned, OwnKeys

OWN = "own"
TOPICS = {
    "perceptron": "Perceptrons",
    "network": "Networks",
    "backprop": "Backpropagation",
    "descent": "Gradient descent",
    "conv": "Convolution",
    "pool": "Pooling",
    "recurrent": "Recurrent networks",
    "training": "Training deep networks",
    "attention": "Attention",
    "bandit": "Bandits",
    "policy": "Policy gradients",
    "planning": "Planning",
    "mdp": "Markov decision processes",
    "q": "Q-learning",
    OWN: "From your instructor",
}


class Slip(NamedTuple):
    """A named mistake that the student made in a quiz."""

    quiz: str
    label: str
    exercise: str
    difficulty: Difficulty
    feedback: str


def topic_of(name: str) -> str:
    return OWN if is_own(name) else name.partition(".")[0]


class Catalogue:
    """The bank alone."""

    def __init__(self, conventions: Mapping[str, Value]) -> None:
        self._conventions = dict(conventions)

    def names(self) -> list[str]:
        return exercise_ids()

    def exercise(self, name: str) -> Exercise[Any]:
        return load_exercise(name)

    def request(self, name: str, difficulty: Difficulty) -> Request:
        return Request(difficulty, self._conventions)

    def gives_away(self, variant: Variant) -> bool:
        """Whether its solution would show a key that is still secret."""
        return False

    def slips(self) -> list[Slip]:
        return []


class CourseCatalogue(Catalogue):
    """For one student. A quiz whose questions are hidden from them adds nothing to it."""

    def __init__(self, course: CourseRecord, student: Student, assigned: Assigned) -> None:
        stated = course.record().quiz if course.is_lone else course.course
        super().__init__(resolve_conventions(stated.preset or "cs540", stated.conventions))
        self._course, self._student, self._assigned = course, student, assigned

    def names(self) -> list[str]:
        return exercise_ids() + [name for name in self._asked if is_own(name)]

    def exercise(self, name: str) -> Exercise[Any]:
        return self._asked[name].own.exercise(name) if is_own(name) else load_exercise(name)

    def request(self, name: str, difficulty: Difficulty) -> Request:
        """In the conventions of the latest quiz that asks it."""
        if name not in self._asked:
            return super().request(name, difficulty)
        quiz = self._asked[name].quiz
        entry = next(entry for entry in quiz.question if name in entry.names)
        return Request(difficulty, quiz.request(entry).conventions)

    def gives_away(self, variant: Variant) -> bool:
        if self._own_keys.shown_by(self.exercise(variant.exercise), variant):
            return True
        return any(self._assigned.holds(record, variant) for record, _ in self._standings)

    def slips(self) -> list[Slip]:
        """The latest first, from the quizzes whose feedback the student may read."""
        found: dict[tuple[str, str], Slip] = {}
        for name, grade in reversed(grades_of(self._course, self._student).items()):
            quiz, shows = self._course.record(name).quiz, grade.standing.shows
            if grade.status != "graded" or shows in ("none", "score") or grade.standing.hidden:
                continue
            for part in grade.parts:
                if part.mark.mistake and part.falls_short and part.exercise in self.names():
                    level = quiz.slots[question_of(part.label) - 1].difficulty
                    slip = Slip(quiz.title, part.label, part.exercise, level, part.mark.feedback)
                    found.setdefault((part.exercise, part.mark.mistake), slip)
        return list(found.values())

    @cached_property
    def _standings(self) -> list[tuple[Record, Standing]]:
        records = [r for r in self._course.records() if r.papers.has(self._student.id)]
        return [(record, standing(record, self._student)) for record in records]

    @cached_property
    def _asked(self) -> dict[str, Record]:
        seen = [record for record, own in self._standings if not own.hidden]
        return {name: r for r in seen for entry in r.quiz.question for name in entry.names}

    @cached_property
    def _own_keys(self) -> OwnKeys:
        secret = [record for record, own in self._standings if own.shows != "released"]
        return OwnKeys([v for record in secret for v in record.papers.variants(self._student.id)])
