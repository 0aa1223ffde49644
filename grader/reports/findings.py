"""What the report says about one quiz, as data."""

from collections.abc import Iterable, Mapping

import msgspec
from msgspec import Struct

from grader.errors import ExerciseError
from grader.exercise.closed import feedback_of
from grader.grading.code import code_digest
from grader.grading.grades import each_grade
from grader.grading.summaries import summaries
from grader.model.events import Appeal, Disclosure, Reply
from grader.model.grade import Grade, Summary
from grader.model.parts import Labelled, labelled_parts
from grader.render.markup import HTML
from grader.render.question import write_question
from grader.reports.copying import CopyFinder, Reach, Resemblance
from grader.reports.statistics import ClassStatistics
from grader.store.own_files import digest_of
from grader.store.record import Record

_MOST_ROWS = 15
_COMMON = 3
# Students who are named for each mistake, so that staff can look at examples.
_EXAMPLES = 3


class PartFinding(Struct):
    """`prompt` is HTML, as one student's sheet has it."""

    label: str
    title: str
    prompt: str
    students: int
    mean: float
    discrimination: float | None


class MistakeFinding(Struct):
    title: str
    feedback: str
    students: int
    examples: list[str]


class PatternFinding(Struct):
    label: str
    title: str
    pattern: str
    students: int


class Findings(Struct):
    statuses: dict[str, int]
    percents: list[float]
    parts: list[PartFinding]
    mistakes: list[MistakeFinding]
    patterns: list[PatternFinding]
    resemblances: list[Resemblance]
    reach: Reach


def stored_findings(record: Record, enrolled: Mapping[str, Summary] | None = None) -> Findings:
    """Worked out again only when something that they rest on has changed.

    Reading the summaries hands in the drafts that are due. Pass them, if that has been done.
    """
    if enrolled is None:
        briefs = summaries(record)
        enrolled = {s.id: briefs[s.id] for s in record.students() if not s.dropped}
    code = code_digest("model", "policy", "grading", "reports")
    events = record.ledger.last_event(but=(Appeal, Reply, Disclosure))
    students = list(enrolled)
    basis = digest_of(
        msgspec.json.encode([code, record.quiz, record.own.version, events, students])
    )
    stored_basis, _, data = (record.settings.get("findings") or "").partition(" ")
    if stored_basis == basis:
        return msgspec.json.decode(data, type=Findings)
    findings = findings_of(record, each_grade(record))
    record.settings.keep("findings", f"{basis} {msgspec.json.encode(findings).decode()}")
    return findings


def findings_of(record: Record, grades: Iterable[Grade]) -> Findings:
    figures, finder = ClassStatistics(), CopyFinder()
    samples: dict[tuple[str, str, str], Labelled] = {}
    slips: dict[tuple[str, str], MistakeFinding] = {}
    exercise = record.own.exercise
    for grade in grades:
        who = grade.student.id
        parts = labelled_parts(record.quiz, record.papers.variants(who, grade.paper))
        figures.add(grade, parts)
        finder.add(grade, parts)
        for item in parts:
            samples.setdefault((item.label, item.variant.exercise, item.part.step), item)
        for part in grade.parts if grade.status == "graded" else ():
            if name := part.mark.mistake:
                source = exercise(part.exercise)
                first = MistakeFinding(source.title, feedback_of(source).get(name, ""), 0, [])
                slip = slips.setdefault((part.exercise, name), first)
                slip.feedback = slip.feedback or part.mark.feedback
                if len(slip.examples) < _EXAMPLES and who not in slip.examples:
                    slip.examples.append(who)
    for key, slip in slips.items():
        slip.students = figures.mistakes[key]
    return Findings(
        dict(figures.statuses),
        figures.percents,
        [
            PartFinding(
                place[0],
                exercise(place[1]).title,
                _prompt(record, samples[place]),
                part.count,
                part.mean,
                part.discrimination,
            )
            for place, part in sorted(figures.parts.items(), key=lambda row: _order(*row[0][:2]))
        ],
        sorted(slips.values(), key=lambda slip: -slip.students)[:_MOST_ROWS],
        [
            PatternFinding(label, exercise(name).title, pattern, count)
            for (label, name, pattern), count in figures.patterns.most_common(_MOST_ROWS)
            if count >= _COMMON
        ],
        finder.resemblances(),
        finder.reach(),
    )


def _prompt(record: Record, item: Labelled) -> str:
    """Its first paragraph of words. A broken text must not cost the class its report."""
    try:
        question = write_question(record.own.exercise(item.variant.exercise), item.variant)
        prompt = next(text.prompt for text in question.parts if text.part.step == item.part.step)
        words = [piece for piece in prompt.split("\n\n") if "](figure:" not in piece]
        return HTML.prose("".join(words[:1]))
    except ExerciseError:
        return ""


def _order(label: str, exercise: str) -> tuple[int, str, int, str]:
    return int("".join(filter(str.isdigit, label))), exercise, len(label), label
