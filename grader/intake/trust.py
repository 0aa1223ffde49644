"""Settles the files of uploaders whom the roster cannot name, as under anonymous marking.

Such a file goes by the ID typed in it, unless another uploader's file is that student's too.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from grader.model.events import NOBODY, Submission
from grader.roster.uploaders import uploader_in
from grader.store.record import Record


class Unmatched(NamedTuple):
    """A file or row, or part of one, that counts towards nobody's grade."""

    file: str
    reason: str


class Unsettled(NamedTuple):
    """A file, or a blind worksheet's row, with the LMS's number for its uploader."""

    submission: Submission
    uploader: str


def settled(
    record: Record, read: Iterable[tuple[str, Submission | Unmatched | Unsettled]]
) -> Iterator[tuple[str, Submission | Unmatched]]:
    """What is unsettled comes last, once every other claim is known."""
    waiting, sources = [], defaultdict(list)
    for file, found in read:
        if isinstance(found, Unsettled):
            waiting.append((file, found))
            continue
        if isinstance(found, Submission) and found.route == "file" and found.student != NOBODY:
            sources[found.student].append(found.source)
        yield file, found
    if not waiting:
        return

    vouched = {s: _numbers(paths) for s, paths in sources.items()}
    claimants = defaultdict(set)
    for _, (submission, uploader) in waiting:
        if submission.route == "file":
            claimants[submission.student].add(uploader)
    owners = {number: s for s, numbers in vouched.items() for number in numbers}
    for file, (submission, uploader) in waiting:
        student = submission.student
        if submission.route != "file":
            continue
        if len(claimants[student]) == 1 and not vouched.get(student):
            owners[uploader] = student
            yield file, submission
            continue
        reason = f"It says student: {student}, as does a file from another uploader."
        yield file, Unmatched(submission.source, f"{reason} Say whose it is in grader review.")
        yield file, replace(submission, student=NOBODY, notes=[f"{reason} ({uploader})"])
        if not vouched.get(student):  # so that they are not taken to have sent nothing
            problem = "Several uploaders' files name this student. See grader review."
            yield file, replace(submission, answers={}, problem=problem)

    rows = [(file, row) for file, row in waiting if row.submission.route != "file"]
    owners = _stored_owners(record) | owners if rows else owners
    for file, (row, uploader) in rows:
        if uploader in owners:
            yield file, replace(row, student=owners[uploader], notes=[])
        else:
            yield file, Unmatched(row.source, " ".join(row.notes))


def _numbers(sources: Iterable[str]) -> set[str]:
    return {uploader.number for uploader in map(uploader_in, sources) if uploader}


def _stored_owners(record: Record) -> dict[str, str]:
    return {
        number: student.id
        for student in record.people.all()
        for number in _numbers(s.source for s in record.history(student.id).submissions)
    }
