"""Works out whose a file is: from the LMS's name for it, its folder, or the ID typed in it."""

import re
import unicodedata
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from grader.model.student import Student
from grader.store.record import Record

_CANVAS = re.compile(r"(\w*?)(_LATE)?_(\d+)_(?:\d+_.+\.\w+|text\.html|link\.html)")
_MOODLE = re.compile(r"(.*?)_(\d+)_assignsubmission_.*")
_DATED = re.compile(r"20\d\d_[01]?\d_[0-3]?\d(\D.*)?")
_SEPARATOR = re.compile(r"[-_ ]+")


class Claim(NamedTuple):
    """Whose a file is, or else why nobody's."""

    student: Student | None
    note: str = ""
    late: bool = False


class Uploader(NamedTuple):
    platform: str
    name: str
    number: str
    late: bool = False


def uploader_of(parts: tuple[str, ...]) -> Uploader | None:
    """Only the outermost name counts, since the student chooses those within it."""
    for part in parts:
        part = unicodedata.normalize("NFC", part)
        moodle, canvas = _MOODLE.fullmatch(part), _CANVAS.fullmatch(part)
        if moodle and not (canvas and canvas.end(3) < moodle.end(2)):
            return Uploader("moodle", moodle[1], moodle[2])
        if canvas and not _DATED.fullmatch(part, canvas.start(3)):
            return Uploader("canvas", canvas[1], canvas[3], bool(canvas[2]))
    return None


class Owners:
    def __init__(self, record: Record) -> None:
        self.record = record

    def of_file(self, parts: tuple[str, ...], typed: str) -> Claim:
        """`typed` is the ID on the file's `student:` line."""
        named = self.by_id(typed)
        stem = parts[-1].rpartition(".")[0] or parts[-1]
        if uploader := uploader_of(parts):
            return self._of_upload(uploader, typed, named)._replace(late=uploader.late)
        if folder := self.of_folder(parts):
            # A folder may only seem to be someone's: section-b, or an assistant's on the roster.
            is_home = stem.lower().startswith("answers") or folder in map(self.by_id, parts[:-1])
            if named and named != folder and (named == self.by_id(stem) or not is_home):
                return Claim(named, f"It lies in the folder of {folder.id}.")
            return _vouched(folder, typed, named, "The folder is that of")
        if named:
            other = self.by_id(stem)
            clash = other and other != named
            return Claim(named, f"It is named {stem}, but says student: {typed}." * bool(clash))
        if owner := self._in_name(stem):
            return _vouched(owner, typed, named, "It is named after")
        if typed:
            return Claim(None, self.stranger(typed))
        return Claim(None, "It names no student. Add a line such as student: s001.")

    def of_folder(self, parts: tuple[str, ...]) -> Student | None:
        for folder in parts[:-1]:
            if owner := self._in_name(folder.removesuffix(".zip")):
                return owner
        return None

    def by_id(self, text: str) -> Student | None:
        text = unicodedata.normalize("NFC", text.strip())
        found = self.record.people.matching(text) if text else []
        if len(found) > 1:
            # An LMS's own number for one student may be the university's number for another.
            found = [s for s in found if text not in map(s.identifiers.get, ("canvas", "moodle"))]
        elif not found and text:
            found = self._loose.get(_loosely(text), [])
        return found[0] if len(found) == 1 else None

    def by_name(self, name: str) -> list[Student]:
        return self._names.get(_letters(name), [])

    def stranger(self, text: str) -> str:
        if len(self.record.people.matching(text)) > 1:
            return f"{text[:80]} could be several students. Type the ID as the roster has it."
        return f"{text[:80]} is not on the roster. Mend the ID, or add the student with generate."

    def _of_upload(self, uploader: Uploader, typed: str, named: Student | None) -> Claim:
        platform, lms = uploader.platform, uploader.platform.title()
        found = self.record.people.matching(uploader.number)
        found = [s for s in found if s.identifiers.get(platform) == uploader.number]
        # Canvas's numbers last, so a stranger to them is a stranger. Moodle's are per assignment.
        numbered = not found and platform == "canvas" and self._has_canvas_numbers
        if not found and not numbered:
            found = self.by_name(uploader.name)
        if len(found) == 1:
            return _vouched(found[0], typed, named, f"{lms} says it is from")
        who = f"{lms}'s uploader, {uploader.name} ({uploader.number}),"
        if numbered or named is None:
            says = f" The file says student: {typed[:80]}." * bool(typed)
            return Claim(None, f"{who} matches no one student on the roster.{says}")
        return Claim(named, f"{who} could not be matched, so the file's own ID is taken on trust.")

    def _in_name(self, name: str) -> Student | None:
        """The student in `jdoe`, or at the end of `cs540-hw3-jdoe`, but not 3 in `week-3`."""
        tails = [name[gap.end() :] for gap in _SEPARATOR.finditer(name)]
        for text in [name, *(tail for tail in tails if len(tail) > 4 or not tail.isdigit())]:
            found = self.record.people.matching(text)
            if len(found) == 1:
                return found[0]
            if re.search(r"-[0-9a-f]{8}$", text) and text in self._folders:
                return self._folders[text]
        return None

    @cached_property
    def _students(self) -> list[Student]:
        return self.record.people.all()

    @cached_property
    def _folders(self) -> dict[str, Student]:
        return {student.folder: student for student in self._students}

    @cached_property
    def _has_canvas_numbers(self) -> bool:
        return all("canvas" in student.identifiers for student in self._students)

    @cached_property
    def _loose(self) -> dict[str, list[Student]]:
        """By number without its leading zeros, which spreadsheets remove."""
        found = defaultdict(list)
        for student in self._students:
            numbers = {student.id, student.identifiers.get("number", "")}
            for number in {_loosely(text) for text in numbers if text.isdigit()}:
                found[number].append(student)
        return found

    @cached_property
    def _names(self) -> dict[str, list[Student]]:
        """By name, with the surname before or after, whichever of its words that is."""
        found = defaultdict(list)
        for student in self._students:
            words = student.name.split()
            for name in {_letters("".join(words[i:] + words[:i])) for i in range(len(words))}:
                found[name].append(student)
        return found


def _vouched(owner: Student, typed: str, named: Student | None, evidence: str) -> Claim:
    if not typed or named == owner:
        return Claim(owner)
    clash = f"{evidence} {owner.id}, but it says student: {typed[:80]}."
    return Claim(owner, f"{clash} It is marked against the variant of {owner.id}.")


def _loosely(number: str) -> str:
    return re.sub(r"^[#']?0*(\d+?)(?:[.,]0+)?$", r"\1", number)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))
