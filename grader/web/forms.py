"""Takes answers from a form, and says how each is read. Only kinds come here, never keys."""

from collections.abc import Iterable, Mapping

from markupsafe import Markup

from grader.answers.kinds import Kind
from grader.answers.unreadable import Unreadable
from grader.errors import ExerciseError
from grader.render.markup import HTML

_PROBLEM = '<span class="problem">Cannot be read. '


def answers_in(form: Mapping[str, str], labels: Iterable[str]) -> dict[str, str]:
    """Blank ones are left out. Browsers send a line break as CR LF."""
    typed = {label: form.get(label, "").replace("\r\n", "\n").strip() for label in labels}
    return {label: text for label, text in typed.items() if text}


def readings(answers: Mapping[str, str], kinds: Mapping[str, Kind]) -> dict[str, Markup]:
    return {label: _reading(kind, answers.get(label, "")) for label, kind in kinds.items()}


def unreadable(shown: Mapping[str, Markup]) -> list[str]:
    return [label for label, reading in shown.items() if reading.startswith(_PROBLEM)]


def _reading(kind: Kind, text: str) -> Markup:
    if not text:
        return Markup()
    try:
        entries = kind.read(text)
    except Unreadable as error:
        return Markup(_PROBLEM + "{}</span>").format(error)
    try:
        shown = Markup(HTML.maths(kind.latex(entries, echo=True)))
    except ExerciseError:
        shown = Markup.escape(kind.echo(entries))
    return Markup('Read as <span class="as">{}</span>').format(shown)
