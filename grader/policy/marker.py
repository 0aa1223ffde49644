"""What policy needs to be told about answers. It never marks any itself."""

from collections.abc import Hashable
from typing import Protocol

from grader.model.grade import Attempt, PartGrade


class Marker(Protocol):
    """For one student's papers, by number."""

    def reading(self, paper: int, label: str, text: str) -> Hashable:
        """Equal for two spellings of one answer."""

    def marks(self, attempt: Attempt) -> list[PartGrade]:
        """Before any override, dropped part or penalty."""

    def full_marks(self, paper: int) -> float: ...

    def wrong_key(self, attempt: Attempt) -> str:
        """How today's solver contradicts a key that the attempt is marked by, if it does."""
