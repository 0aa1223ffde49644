"""One student's events, less those that were undone."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from typing import TypeVar, cast

from grader.model.events import (
    Assignment,
    Disclosure,
    Event,
    Extension,
    Reissue,
    Release,
    Replacement,
    Submission,
    Undo,
    Withdrawal,
)
from grader.model.quiz import Quiz

E = TypeVar("E", bound=Event)


class History:
    """`events` are the student's and the whole class's, in the ledger's order."""

    def __init__(self, quiz: Quiz, events: Sequence[Event]) -> None:
        self.quiz, self.events = quiz, events
        self.undone: set[int] = set()
        self._by_type: defaultdict[type, list[Event]] = defaultdict(list)
        for event in reversed(events):  # an undo can itself be undone
            if isinstance(event, Undo) and event.id not in self.undone:
                self.undone.add(event.decision)
        for event in events:
            if event.id not in self.undone:
                self._by_type[type(event)].append(event)

    def of(self, kind: type[E]) -> list[E]:
        """The events of one kind that are in force, oldest first."""
        return cast(list[E], self._by_type[kind])

    @cached_property
    def withdrawn(self) -> set[int]:
        undone = [e for e in self.events if isinstance(e, Assignment) and e.id in self.undone]
        return {event.submission for event in self.of(Withdrawal)} | {e.submission for e in undone}

    @cached_property
    def replaced(self) -> set[int]:
        return {event.submission for event in self.of(Replacement)}

    @cached_property
    def submissions(self) -> list[Submission]:
        """Those that are neither withdrawn nor replaced."""
        gone = self.withdrawn | self.replaced
        return [s for s in self.of(Submission) if s.id not in gone]

    @property
    def paper(self) -> int:
        return self.paper_at(None)

    def paper_at(self, time: datetime | None) -> int:
        """The paper that the student had at `time`, or has now."""
        issued = [e.paper for e in self.of(Reissue) if time is None or e.recorded <= time]
        return max(issued, default=1)

    @cached_property
    def extension(self) -> datetime | None:
        return next((e.due for e in reversed(self.of(Extension)) if e.due), None)

    @cached_property
    def deadline(self) -> datetime | None:
        """The later of the quiz's and the student's own, on the quiz's clock."""
        dates = [self.quiz.localize(due) for due in (self.quiz.due, self.extension) if due]
        return max(dates, default=None)

    @property
    def attempt_limit(self) -> int | None:
        limit = self.quiz.policy.attempt_limit
        return limit and limit + sum(event.attempts for event in self.of(Extension))

    def released_at(self, paper: int) -> datetime | None:
        """When the release reaches a paper: at once, or when a running extension ends."""
        if not self.of(Release):
            return None
        reissues = [event for event in self.of(Reissue) if event.paper == paper]
        start = max([self.of(Release)[0], *reissues], key=lambda event: event.id)
        reached = start.recorded
        for event in self.of(Extension):
            if event.due and (event.id < start.id or event.recorded < reached):
                due = max(self.quiz.localize(time) for time in (event.due, self.quiz.due) if time)
                reached = max(start.recorded, event.recorded, due)
        return reached

    def disclosed_at(self, paper: int) -> datetime | None:
        """When a page with the paper's keys first went out."""
        return next((event.recorded for event in self.of(Disclosure) if event.paper == paper), None)

    def exposed_at(self, paper: int) -> datetime | None:
        """From when the student could have seen the paper's keys."""
        return min(filter(None, (self.released_at(paper), self.disclosed_at(paper))), default=None)
