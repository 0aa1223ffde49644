"""The uploads that the autograder notes in its results, and Gradescope's export of those."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct

from grader.files.text import decode
from grader.intake.answer_table import Unmatched, wrong_quiz
from grader.model.events import Submission
from grader.roster.owners import Owners

# Some exports end a YAML document between two submissions.
_DOCUMENT_MARK = re.compile(r"^(?:\.\.\.|---)[ \t]*\r?$", re.MULTILINE)


class Noted(Struct, omit_defaults=True):
    """One upload, as it stands in `extra_data` for as long as the course is on Gradescope."""

    student: str
    answers: dict[str, str]
    source: str
    time: datetime
    rivals: dict[str, str] = {}
    score: float | None = None

    def submission(self) -> Submission:
        source = f"Gradescope: {self.source}"
        upload = Submission(student=self.student, route="gradescope", source=source, time=self.time)
        upload.answers, upload.rivals, upload.score = self.answers, self.rivals, self.score
        return upload


def noted_in(results: Any) -> list[Noted] | None:
    """None if these are not the results of a run that got as far as noting any."""
    noted = ((results or {}).get("extra_data") or {}).get("attempts")
    return None if noted is None else msgspec.convert(noted, list[Noted])


def read_export(owners: Owners, source: str, data: bytes) -> Iterator[Submission | Unmatched]:
    import yaml

    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    try:
        listed = yaml.load(_DOCUMENT_MARK.sub("", decode(data) or ""), loader)
        found = [item for name in listed for item in _entry(owners, source, name, listed[name])]
    except (yaml.YAMLError, msgspec.ValidationError, AttributeError, TypeError, RecursionError):
        found = [Unmatched(source, "This is not Gradescope's list. Export the submissions again.")]
    yield from found


def _entry(owners: Owners, source: str, name: str, entry: Any) -> Iterator[Submission | Unmatched]:
    """The active run need not be the latest, so the earlier ones are read too."""
    results = [run.get(":results") or {} for run in (entry, *(entry.get(":history") or ()))]
    uploads = {upload.time: upload for run in results for upload in noted_in(run) or ()}
    place = f"{source}, {name}"
    named = (str((run.get("extra_data") or {}).get("quiz", "")) for run in results)
    if other := wrong_quiz(owners.record, next(filter(None, named), "")):
        yield Unmatched(place, other)
        return
    if not uploads:
        who = ", ".join(str(person.get(":email")) for person in entry.get(":submitters") or ())
        yield Unmatched(place, f"The autograder marked no upload of {who[:200]}.")
    for upload in sorted(uploads.values(), key=lambda upload: upload.time):
        if student := owners.by_id(upload.student):
            upload.student = student.id
            yield upload.submission()
        else:
            yield Unmatched(place, owners.stranger(upload.student))
