"""How the review queue's cases about a paper are settled."""

from grader.errors import InputError
from grader.model.events import Decision, Submission
from grader.model.printed import UNREAD
from grader.paper import confirming, submitting
from grader.store.record import Record

_READ = ("read", "These boxes say this, as in 2a.0: -0.59; 3a: 7", "BOXES")
_STUDENT = ("student", "It is this student's", "ID")
# By kind of hold: each choice's name, meaning and value.
CHOICES = {
    "box": [("confirm", "Every reading that is listed is right", ""), _READ],
    "page": [("blank", "Count the page as blank, until it is scanned", ""), _READ],
    "identity": [_STUDENT, ("refuse", "Do not count it", "")],
}


def settle(record: Record, submission: Submission, name: str, value: str, reason: str) -> Decision:
    paper = submission.printing
    if name == "student":
        return confirming.identify(record, paper, value, reason)
    if name == "read":
        return confirming.transcribe(record, paper, dict(confirming.read_listed(value)), reason)
    state = record.printings.state(paper)
    if name == "blank":
        absent = [box for box, verdict in state.boxes.items() if verdict.doubt == submitting.ABSENT]
        return confirming.transcribe(record, paper, dict.fromkeys(absent, ""), reason, unseen=True)
    read = {box: v.text for box, v in submitting.waiting(state).items() if v.text != UNREAD}
    if not read:
        raise InputError(f"The boxes of {paper} that are left have no reading. Use read=BOXES.")
    return confirming.transcribe(record, paper, read, reason)


def follow(record: Record, event: object) -> None:
    """Call it after any decision, which may withdraw a paper or undo what was said of one."""
    while target := getattr(event, "decision", 0) or getattr(event, "submission", 0):
        event = record.ledger.get(target)
    if paper := getattr(event, "printing", ""):
        submitting.update(record, paper)
