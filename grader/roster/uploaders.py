"""Reads who handed a file in from the name that an LMS gave it in a download."""

import re
import unicodedata
from typing import NamedTuple

_CANVAS = re.compile(r"(\w*?)(_LATE)?_(\d+)_(?:\d+_.+|text\.html|link\.html)")
_CANVAS_ANONYMOUS = re.compile(r"(LATE_)?anon_([A-Za-z0-9]{5})_(?:\d+_.+|text\.html|link\.html)")
_DATED = re.compile(r"20\d\d_[01]?\d_[0-3]?\d(\D.*)?")
_MOODLE = re.compile(r"(.*?)_(\d+)_assignsubmission_.*")
# The word "attempt" may be translated. The name of the download itself ends at the time.
_BLACKBOARD = re.compile(
    r"(.+?_.+?)_([^\W\d_]+)_(\d{4}-\d\d-\d\d)-(\d\d-\d\d-\d\d)(_.+|\.txt|(?<=_attempt_.{19}))"
)
_BRIGHTSPACE = re.compile(r"(\d+)-\d+ ?- (.+?) ?- ((?:(?! - ).)*\b20\d\d\b.*?)(?: - .+|\.zip)?")
# A file's name cannot hold a colon.
_BARE_CLOCK = re.compile(r" (\d\d?)_?(\d\d)( ?[AP]\.? ?M\.?)?$", re.IGNORECASE)
_MAX_NAME = 400


class Uploader(NamedTuple):
    """`number` is the platform's own for them. `time` is as the platform wrote it."""

    platform: str
    name: str
    number: str
    late: bool = False
    time: str = ""
    # Blackboard's note of an attempt, which holds whatever was typed into its box.
    is_receipt: bool = False


def uploaders_of(parts: tuple[str, ...]) -> list[Uploader]:
    """The readings of the outermost name that an LMS gave, since the student chooses the rest.

    There are two only for a name such as hw_3_123_attempt_…, which may be Canvas's or Blackboard's.
    """
    for part in parts:
        found = sorted(_readings(unicodedata.normalize("NFC", part[:_MAX_NAME])))
        if found:
            first, *others = (uploader for _, uploader in found)
            unsure = first.platform == "canvas" and first.name
            return [first, *(u for u in others if unsure and u.platform == "blackboard")]
    return []


def uploader_in(source: str) -> Uploader | None:
    """For a stored submission's path."""
    return next(iter(uploaders_of(tuple(re.split(r"[/\\]", source)))), None)


def _readings(name: str) -> list[tuple[int, Uploader]]:
    """Each with the place where the platform's own mark ends."""
    found = []
    if m := _CANVAS_ANONYMOUS.fullmatch(name):
        found.append((0, Uploader("canvas", "", f"anon_{m[2]}", bool(m[1]))))
    if (m := _CANVAS.fullmatch(name)) and not _DATED.fullmatch(name, m.start(3)):
        found.append((m.end(3), Uploader("canvas", m[1], m[3], bool(m[2]))))
    if m := _MOODLE.fullmatch(name):
        found.append((m.end(2), Uploader("moodle", m[1], m[2])))
    if m := _BLACKBOARD.fullmatch(name):
        time = f"{m[3]} {m[4].replace('-', ':')}"
        found.append((m.end(2), Uploader("blackboard", "", m[1], False, time, m[5] == ".txt")))
    if m := _BRIGHTSPACE.fullmatch(name):
        time = _BARE_CLOCK.sub(r" \1:\2\3", m[3])
        found.append((m.end(1), Uploader("brightspace", m[2], m[1], False, time)))
    return found
