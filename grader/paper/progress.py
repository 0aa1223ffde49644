"""How far a class's papers have come."""

from dataclasses import dataclass, field

from grader.model.student import Student
from grader.paper import submitting
from grader.store.record import Record


@dataclass
class PaperProgress:
    """`absent` has each page that a paper lacks, and `not_back` the papers that lack all."""

    papers: int = 0
    boxes: int = 0
    waiting: int = 0
    absent: list[tuple[str, int]] = field(default_factory=list)
    unidentified: list[str] = field(default_factory=list)
    not_back: list[tuple[str, Student]] = field(default_factory=list)


def progress_of(record: Record) -> PaperProgress:
    progress, owners = PaperProgress(), set()
    for name, state in record.printings.states():
        if not state.submission or submitting.is_withdrawn(record, state):
            continue
        owners.add(state.claim)
        progress.papers += 1
        progress.boxes += len(state.boxes)
        progress.waiting += len(submitting.waiting(state))
        progress.absent += [(name, page) for page in state.absent]
        if not state.is_identified:
            progress.unidentified.append(name)
    for student, name in record.printings.not_back().items():
        if student not in owners:
            progress.not_back.append((name, record.people.with_id(student)))
    return progress
