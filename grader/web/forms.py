"""Takes answers from a form, and says how each is read. Only kinds come here, never keys.

Beside a part's answer, a form sends `was-LABEL`: the text that the page last knew to be saved.
That tells what was typed on this page from what has been saved elsewhere since.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from markupsafe import Markup

from grader.answers.kinds import Kind
from grader.answers.unreadable import MAX_ANSWER_LENGTH, Unreadable
from grader.errors import ExerciseError
from grader.render.markup import HTML

# A save must stay cheap, so it reads only so much. A whole sheet's answers are far shorter.
_PREVIEWED_CHARACTERS = 4_000
_NOT_PREVIEWED = Markup("Saved. Load the page again to see how it is read.")


class Reading(NamedTuple):
    html: Markup
    is_unreadable: bool = False


class Edits(NamedTuple):
    """`stale` are the parts of which the page showed an older text than is saved."""

    changed: dict[str, str]
    stale: list[str]
    too_long: list[str]

    @property
    def problem(self) -> str:
        said = f"An answer may have {MAX_ANSWER_LENGTH:,} characters. Too long to be saved:"
        return f"{said} {', '.join(self.too_long)}." if self.too_long else ""


def answers_in(form: Mapping[str, str], labels: Iterable[str]) -> dict[str, str]:
    """Blank ones are left out."""
    return {label: text for label in labels if (text := _text(form, label))}


def edits_in(
    form: Mapping[str, str], labels: Iterable[str], saved: Mapping[str, str], *, pressed: bool
) -> Edits:
    """`pressed` is for a whole form that the student has just sent: what they changed in it wins.

    Otherwise it is a save in the background, which may have waited for hours. That changes only
    the parts that it names, and none that has been saved from elsewhere meanwhile.
    """
    edits = Edits({}, [], [])
    for label in labels:
        text, was, now = _text(form, label), _text(form, f"was-{label}"), saved.get(label, "")
        is_known = f"was-{label}" in form
        is_behind = is_known and was != now
        is_edit = not (is_known and text == was) if pressed else label in form and not is_behind
        if is_edit and len(text) > MAX_ANSWER_LENGTH:
            edits.too_long.append(label)
        elif is_edit and text != now:
            edits.changed[label] = text
        elif is_behind and not is_edit:
            edits.stale.append(label)
    return edits


def saved_parts(
    form: Mapping[str, str], kinds: Mapping[str, Kind], saved: Mapping[str, str], edits: Edits
) -> dict[str, dict[str, Any]]:
    """The reply to a save: each part that it named, or that the page is behind on."""
    parts: dict[str, dict[str, Any]] = {}
    left = _PREVIEWED_CHARACTERS
    for label, kind in kinds.items():
        text = saved.get(label, "")
        if label in edits.too_long:
            parts[label] = {"text": text, "reading": _problem(edits.problem), "refused": True}
        elif label in form or label in edits.stale:
            stored = label in form and _text(form, label) == text
            left -= len(text)
            reading = _NOT_PREVIEWED if text and left < 0 else _reading(kind, text).html
            parts[label] = {"text": text, "reading": reading, "stored": stored}
    return parts


def readings(answers: Mapping[str, str], kinds: Mapping[str, Kind]) -> dict[str, Reading]:
    return {label: _reading(kind, answers.get(label, "")) for label, kind in kinds.items()}


def unreadable(shown: Mapping[str, Reading]) -> list[str]:
    return [label for label, reading in shown.items() if reading.is_unreadable]


def _text(form: Mapping[str, str], name: str) -> str:
    """Browsers send a line break as CR LF."""
    return form.get(name, "").replace("\r\n", "\n").strip()


@lru_cache(maxsize=2048)
def _reading(kind: Kind, text: str) -> Reading:
    if not text:
        return Reading(Markup())
    try:
        entries = kind.read(text)
    except Unreadable as error:
        return Reading(_problem(f"Cannot be read. {error}"), is_unreadable=True)
    try:
        shown = Markup(HTML.maths(kind.latex(entries, echo=True)))
    except ExerciseError:
        shown = Markup.escape(kind.echo(entries))
    return Reading(Markup('Read as <span class="as">{}</span>').format(shown))


def _problem(text: str) -> Markup:
    return Markup('<span class="problem">{}</span>').format(text)
